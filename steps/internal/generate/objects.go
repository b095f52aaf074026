package generate

import (
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/edit"
)

type kind int

const (
	buffer kind = iota
	image
	svm
	host
	mapping
)

type object struct {
	name string
	kind kind
	// extent counts pixels if there is a format, and otherwise bytes.
	extent [3]int64
	imageKind
	flags device.MemFlags
	// memory is shared with the object's views.
	*memory
	// parent is what a view lies in, or a mapping shows. backing is the plan's own host memory behind USE_HOST_PTR.
	parent, backing *object
	// misalign is how far the first byte lies past a well aligned address.
	misalign int64
	access   string // of a mapping
	usm      string // the kind, if this is USM
	// An object outlives the loop if the setup made it. Nothing has been put in an empty one.
	outlivesLoop, empty bool
}

type memory struct {
	uses []use
	// unchecked is the object through which it was written since it was last checked.
	unchecked *object
	// isShared is set while several threads may read it.
	isShared bool
}

func (o *object) hasPixels() bool { return o.format != device.Format{} }

func (o *object) onHost() bool { return o.kind == host || o.kind == mapping }

func (o *object) hostReads() bool { return !o.flags.Any(device.HostWriteOnly | device.HostNoAccess) }

func (o *object) hostWrites() bool { return !o.flags.Any(device.HostReadOnly | device.HostNoAccess) }

func (o *object) named(key string) edit.Node { return edit.Map(key, edit.Text(o.name)) }

// find picks an object that can be read, or written, just now. It is nil if there is none.
func (b *builder) find(writes bool, suits func(*object) bool) *object {
	found := slices.DeleteFunc(slices.Clone(b.objects), func(o *object) bool {
		mapped := slices.ContainsFunc(b.objects, func(m *object) bool {
			return m.kind == mapping && m.parent.memory == o.memory && (writes || m.access != "read" || o.usm != "")
		})
		return mapped || writes && (o.access == "read" || o.isShared) || !writes && o.empty || !suits(o)
	})
	if len(found) == 0 {
		return nil
	}
	// A command that follows a pending one tests the order between them.
	busy := slices.DeleteFunc(slices.Clone(found), func(o *object) bool { return len(b.conflicts(access{o, writes})) == 0 })
	if len(busy) > 0 && b.chance(60) {
		return pick(b, busy...)
	}
	return pick(b, found...)
}

func (b *builder) forget(o *object) {
	b.objects = slices.DeleteFunc(b.objects, func(other *object) bool { return other == o })
}

func (b *builder) newObject(stem string, k kind, size int64) *object {
	return &object{name: b.newName(stem), kind: k, extent: [3]int64{size, 1, 1}, memory: &memory{}, outlivesLoop: b.section == edit.Setup}
}

func (b *builder) linearSize() int64 {
	if b.isLong {
		return b.longSize()
	}
	if b.chance(2) && !b.hasKernels {
		return b.length(1<<20 + 1)
	}
	return pick(b, b.length(300), b.length(5000), b.between(1000, 20000), 64*b.between(1, 200))
}

const (
	kernelAccess = device.ReadWrite | device.ReadOnly | device.WriteOnly
	hostAccess   = device.HostReadOnly | device.HostWriteOnly | device.HostNoAccess
	hostPointer  = device.UseHostPtr | device.CopyHostPtr
)

// flagsFrom draws from each set of flags that among has.
func (b *builder) flagsFrom(among device.MemFlags) (flags device.MemFlags) {
	if b.chance(b.flagsPercent) {
		flags |= pick(b, device.UseHostPtr, device.UseHostPtr, device.CopyHostPtr, device.AllocHostPtr, device.AllocHostPtr|device.CopyHostPtr)
	}
	if b.chance(b.flagsPercent / 2) {
		flags |= pick(b, device.ReadWrite, device.ReadOnly, device.WriteOnly)
	}
	if b.chance(b.flagsPercent / 3) {
		flags |= pick(b, device.HostReadOnly, device.HostWriteOnly, device.HostNoAccess)
	}
	return flags & among
}

func flagList(flags device.MemFlags) edit.Node {
	var names []string
	for bit, name := range device.MemFlagNames() {
		if flags.Any(1 << bit) {
			names = append(names, name)
		}
	}
	return edit.Texts(names...)
}

// create adds an object that has memory of its own, with footprint bytes of aligned host memory if its flags take any.
func (b *builder) create(verb string, o *object, args edit.Node, footprint, alignment int64) {
	args = args.With("flags", flagList(o.flags))
	if o.flags.Any(hostPointer) && b.chance(40) {
		backing := b.hostMemory(footprint+b.padding(1), alignment, false)
		args = args.With("host", edit.Text(backing.name))
		if o.flags.Any(device.UseHostPtr) {
			o.backing = backing
			o.misalign = backing.misalign
		} else {
			b.objects = append(b.objects, backing)
		}
	} else {
		args = args.With("data", edit.Pattern)
	}
	b.add(edit.Map(verb, args))
	b.objects = append(b.objects, o)
}

// createView adds an object that lies in a buffer, and may narrow its flags.
func (b *builder) createView(verb string, o, parent *object, args edit.Node) {
	var given device.MemFlags
	for _, set := range []device.MemFlags{kernelAccess, hostAccess} {
		if !parent.flags.Any(set) {
			given |= b.flagsFrom(set)
		}
	}
	o.flags = parent.flags | given
	o.parent = parent
	o.memory = parent.memory
	b.add(edit.Map(verb, args.With("of", edit.Text(parent.name)).With("flags", flagList(given))))
	b.objects = append(b.objects, o)
}

func (b *builder) createBuffer() {
	o := b.newObject("buffer", buffer, b.linearSize())
	alignment := max(b.Device.Properties.Numbers["mem_base_addr_align"]/8, 1)
	if parent := b.find(true, func(p *object) bool { return p.kind == buffer && p.parent == nil }); parent != nil && b.chance(45) {
		offset := b.start((parent.extent[0]-1)/alignment+1, 1) * alignment
		o.extent[0] = pick(b, parent.extent[0]-offset, b.length(parent.extent[0]-offset))
		o.misalign = parent.misalign + offset
		b.createView("create-buffer", o, parent, o.named("name").With("offset", edit.Int(offset)).With("size", edit.Int(o.extent[0])))
		return
	}
	o.flags = b.flagsFrom(^device.MemFlags(0))
	b.create("create-buffer", o, o.named("name").With("size", edit.Int(o.extent[0])), o.extent[0], 1)
}

func (b *builder) createSVM() {
	o := b.newObject("svm", svm, b.linearSize())
	o.flags = b.flagsFrom(kernelAccess) | pick(b, 0, 0, device.SVMFineGrainBuffer, device.SVMFineGrainBuffer|device.SVMAtomics)
	if b.Device.SharesMemory(o.flags) {
		b.create("create-svm", o, o.named("name").With("size", edit.Int(o.extent[0])), 0, 1)
	}
}

func (b *builder) createHost() {
	b.objects = append(b.objects, b.hostMemory(b.linearSize(), 1, b.chance(25)))
}

func (b *builder) hostMemory(size, alignment int64, untouched bool) *object {
	o := b.newObject("host", host, size)
	args := o.named("name").With("size", edit.Int(size))
	if b.chance(60) {
		o.misalign = alignment * pick[int64](b, 1, 2, 3, 4, 15, 16, 100)
		args = args.With("misalign", edit.Int(o.misalign))
	}
	o.empty = untouched
	if untouched {
		b.add(edit.Map("create-host", args.With("touch", edit.Text("false"))))
	} else {
		b.add(edit.Map("create-host", args.With("data", edit.Pattern)))
	}
	return o
}

// release lets go of an object, perhaps while commands on it are pending, or of a queue.
func (b *builder) release() {
	if last := b.queues[len(b.queues)-1]; len(b.queues) > 1 && b.chance(20) && b.plan.Loops() == 1 {
		b.queues = b.queues[:len(b.queues)-1]
		b.add(edit.Map("release", edit.Text(last.name)))
		return
	}
	o := b.find(true, func(o *object) bool { return o.kind != mapping && b.mayRelease(o) })
	if o == nil || len(b.objects) < 2 {
		return
	}
	b.retire(o)
	b.add(edit.Map("release", edit.Text(o.name)))
}

func (b *builder) mayRelease(o *object) bool { return !o.outlivesLoop || b.plan.Loops() == 1 }

// retire checks an object for the last time, before its release.
func (b *builder) retire(o *object) {
	if o.unchecked != nil {
		b.verify(o.unchecked, edit.Node{})
	}
	if o.kind == host || o.kind == svm {
		b.wait(b.conflicts(writing(o)))
	}
	b.forget(o)
}
