package generate

import (
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/edit"
)

// usmKinds lists the kinds of USM that the device has.
func (g *Generator) usmKinds() (kinds []string) {
	capabilities := [][2]string{
		{"host", "host_mem_capabilities_intel"},
		{"device", "device_mem_capabilities_intel"},
		{"shared", "single_device_shared_mem_capabilities_intel"},
	}
	for _, kind := range capabilities {
		if g.Device.Has("cl_intel_unified_shared_memory") && g.Device.Properties.Numbers[kind[1]]&1 != 0 {
			kinds = append(kinds, kind[0])
		}
	}
	return kinds
}

func (b *builder) createUSM() {
	if kinds := b.usmKinds(); len(kinds) > 0 {
		b.addPointer(pick(b, kinds...), b.linearSize(), edit.Pattern)
	}
}

// addPointer adds USM of a kind, or without one, coarse-grained SVM.
func (b *builder) addPointer(usm string, size int64, data edit.Node) *object {
	stem := "svm"
	var kind edit.Node
	if usm != "" {
		stem = "usm"
		kind = edit.Text(usm)
	}
	o := b.newObject(stem, svm, size)
	o.usm = usm
	b.add(edit.Map("create-"+stem, o.named("name").With("size", edit.Int(size)).With("kind", kind).With("data", data)))
	b.objects = append(b.objects, o)
	return o
}

const followSource = `typedef struct { global uint *at; } pointer;
kernel void follow(global const pointer *table, global const uint *from, uint entry) {
    table[entry].at[get_global_id(0)] = from[get_global_id(0)];
}
`

// followPointers has a kernel copy from a pointer into the middle of one allocation, to a pointer that it finds in a table.
func (b *builder) followPointers() {
	var kinds []string
	if b.allows("create-usm") {
		kinds = b.usmKinds()
	}
	if b.allows("create-svm") && b.Device.SharesMemory(device.ReadWrite) && (kinds == nil || b.chance(50)) {
		kinds = []string{""}
	}
	if kinds == nil || b.Device.Properties.Numbers["address_bits"] != 64 || b.Device.Properties.Numbers["max_work_group_size"] < itemsInGroup {
		return
	}
	count := itemsInGroup * b.length(20)
	fromStart := b.between(0, 40)
	toStart := b.between(0, 40)
	from := b.addPointer(pick(b, kinds...), 4*(fromStart+count), uintRamp(toStart, 1))
	// The kernel's part is wrong at first, and then continues the ramp of what lies before it.
	to := b.addPointer(pick(b, kinds...), 4*(toStart+count), uintRamp(fromStart, 1))
	b.enqueue("write", to.named("to").With("offset", edit.Int(4*toStart)), true, writing(to))
	to.unchecked = nil

	entries := slices.Repeat([]edit.Node{from.named("object")}, b.IntN(3))
	entry := int64(len(entries))
	entries = append(entries, to.named("object").With("offset", edit.Int(4*toStart)))
	// The table is not among the plan's objects, since a copy of its bytes would carry the pointers along.
	table := edit.Text(b.newName("table"))
	verb := "create-buffer"
	if to.usm == "" && b.chance(50) {
		verb = "create-svm"
	}
	b.add(edit.Map(verb, edit.Map("name", table).With("size", edit.Int(8*(entry+1))).With("data", edit.Map("pointers", edit.List(entries...)))))

	args := edit.List(table, from.named("object").With("offset", edit.Int(4*fromStart)), uintArg(entry))
	step := edit.Map("source", edit.Text(followSource)).With("args", args).With("indirect", edit.Texts(to.name)).
		With("writes", edit.Texts(to.name)).With("global", edit.Int(count)).With("local", edit.Int(itemsInGroup))
	b.enqueue("kernel", step, false, reading(from), writing(to))
	b.verify(to, to.named("object").With("want", uintRamp(fromStart, 1)))
}
