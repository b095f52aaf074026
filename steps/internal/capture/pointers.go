package capture

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
)

var usmKinds = map[string]string{"clHostMemAllocINTEL": "host", "clDeviceMemAllocINTEL": "device", "clSharedMemAllocINTEL": "shared"}

func (c *converter) allocate(k *call) {
	o := &object{thing: thing{kind: "svm"}, extent: [3]uint64{k.word("size"), 1, 1}, unit: 1, address: k.result()}
	o.flags = device.MemFlags(k.word("flags"))
	kind, isUSM := usmKinds[k.kind]
	if isUSM {
		o.kind = "usm"
	}
	s := c.add(k, "create-"+o.kind).define("name", &o.thing).set("size", sizeText(k.word("size")))
	if isUSM {
		s.set("kind", kind)
	}
	setFlags(s, o.flags)
	s.cleared = true
	if k.has("properties") {
		c.notes.add(k.kind, s, "a plan cannot say its properties, so the replay's memory lacks them")
	}
	if o.address != 0 {
		c.allocations = append(c.allocations, o)
	}
}

// allocationAt finds the allocation that a pointer lies in. For any other pointer it is an unknown object.
func (c *converter) allocationAt(pointer uint64) *object {
	at := slices.IndexFunc(c.allocations, func(o *object) bool { return pointer-o.address < o.extent[0] })
	if at < 0 {
		return c.object(0)
	}
	return c.allocations[at]
}

// forget ends an allocation's part in the log.
func (c *converter) forget(pointer uint64) *object {
	o := c.allocationAt(pointer)
	c.checkShared(o)
	c.allocations = slices.DeleteFunc(c.allocations, func(other *object) bool { return other == o })
	return o
}

func (c *converter) free(k *call) {
	if k.word("pointer") != 0 {
		o := c.forget(k.word("pointer"))
		c.add(k, "release").of(&o.thing).ends = &o.thing
	}
}

func (c *converter) enqueueFree(k *call) {
	for _, pointer := range k.list("pointers") {
		c.forget(pointer)
	}
	c.notes.add(k.kind, c.enqueueMarker(k), "a plan cannot say this; a marker takes its place, and the memory lasts until the replay ends")
}

func (c *converter) memcpy(k *call) {
	from := c.allocationAt(k.word("from"))
	to := c.allocationAt(k.word("to"))
	size := k.word("size")
	switch {
	case from.address != 0 && to.address != 0:
		s := c.enqueue(k, "copy").setName("from", &from.thing).setName("to", &to.thing)
		s.setNumber("from-offset", k.word("from")-from.address).setNumber("to-offset", k.word("to")-to.address).set("size", sizeText(size))
		passOnType(from, to)
	case from.address != 0:
		setStretch(c.enqueue(k, "read").setName("from", &from.thing), from, k.word("from")-from.address, size)
		c.expectResult(k, from, k.word("to"), size)
	case to.address != 0:
		setStretch(c.enqueue(k, "write").setName("to", &to.thing), to, k.word("to")-to.address, size)
		c.takeSource(k, to, k.word("from"))
	default:
		c.notes.add(k.kind, c.enqueueMarker(k), "it copies between two places in the program's own memory, so a marker takes its place")
	}
}

func (c *converter) fillPointer(k *call) {
	o := c.allocationAt(k.word("to"))
	s := c.enqueue(k, "fill").setName("to", &o.thing)
	setStretch(s, o, k.word("to")-o.address, k.word("size"))
	pattern := c.files.bytes(k.blob("pattern"))
	if k.has("value") {
		pattern = []byte{byte(k.word("value"))}
	}
	s.set("data", hexText(pattern))
}

func (c *converter) migratePointers(k *call) {
	sizes := slices.Concat(k.list("sizes"), k.list("size"))
	var things []*thing
	for i, pointer := range slices.Concat(k.list("pointers"), k.list("pointer")) {
		o := c.allocationAt(pointer)
		if i < len(sizes) && sizes[i] != 0 && sizes[i] != o.extent[0] {
			c.notes.add(k.kind, c.enqueueMarker(k), "a plan cannot migrate a part of an allocation, so a marker takes its place")
			return
		}
		things = append(things, &o.thing)
	}
	c.enqueueMigration(k, things)
}

// seeShared follows an allocation that the host may read and write with no call.
func (c *converter) seeShared(e entry) {
	o := c.allocationAt(e.word("handle"))
	content := e.blob("data")
	if e.kind == "settled" {
		o.unchecked = content != "" && content != o.known
		o.known = content
		return
	}
	c.checkShared(o)
	if content != "" && content != o.known {
		s := c.addOwn("write").setName("to", &o.thing)
		s.call = "a write to shared memory"
		c.setData(s, o, content)
	}
	o.known = content
}

// checkShared wants what the program could read from a shared allocation. It comes at the allocation's next use,
// since only then is the program sure to have waited.
func (c *converter) checkShared(o *object) {
	if o.unchecked && !o.holdsAddresses {
		c.addCheck("verify", o, o.known).setName("object", &o.thing)
	}
	o.unchecked = false
}

// setData gives a step its data. Addresses in that would mean nothing to the replay, unless they make a plain table.
func (c *converter) setData(s *step, o *object, content blob) {
	const mostSearched, longestTable = 16 << 20, 4096
	s.object = o
	s.content = content
	if len(c.allocations) == 0 || o.isImage() || c.files.size(content) > mostSearched {
		return
	}
	bytes := c.files.bytes(content)
	var targets []*thing
	var items []string
	lowest := slices.MinFunc(c.allocations, func(a, b *object) int { return cmp.Compare(a.address, b.address) }).address
	for at := 0; at+8 <= len(bytes) && len(targets) <= longestTable; at += 8 {
		pointer := binary.LittleEndian.Uint64(bytes[at:])
		// Most other data is far from any address, which spares the search.
		if pointer != 0 && (pointer < lowest || pointer>>57 != lowest>>57) {
			continue
		}
		var item parameter
		c.setPointer(&item, pointer)
		if pointer != 0 && item.object.address == 0 {
			continue
		}
		if item.object != nil {
			targets = append(targets, &item.object.thing)
		}
		if len(items) < longestTable {
			items = append(items, item.argument)
		}
	}
	switch {
	case targets == nil:
	case 8*len(items) == len(bytes):
		s.content = ""
		s.set("data", "{pointers: ["+strings.Join(items, ", ")+"]}", targets...)
	default:
		o.holdsAddresses = true
	}
}
