package generate

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/edit"
)

// mappable picks an object and one of the accesses, if its flags allow that.
func (b *builder) mappable(accesses ...string) (*object, string) {
	access := pick(b, accesses...)
	reads := access == "read" || access == "read-write"
	writes := access != "read"
	return b.find(writes, func(o *object) bool {
		return !o.onHost() && o.usm != "device" && (o.kind != svm || !b.isMapped(o)) && (!reads || o.hostReads()) && (!writes || o.hostWrites())
	}), access
}

func (b *builder) isMapped(o *object) bool {
	return slices.ContainsFunc(b.objects, func(m *object) bool { return m.kind == mapping && m.parent == o })
}

func (b *builder) mapWrite() {
	if o, access := b.mappable("write", "write", "read-write", "write-invalidate"); o != nil {
		b.enqueue("map-write", o.where("to", b.part(o)).With("access", edit.Text(access)).With("data", b.data(o)), true, writing(o))
	}
}

func (b *builder) mapRead() {
	if o, how := b.mappable("read", "read", "read-write"); o != nil {
		b.enqueue("map-read", o.where("from", b.part(o)).With("access", edit.Text(how)), true, access{o, how != "read" || o.usm != ""})
	}
}

func (b *builder) holdMapping() { b.newMapping("read", "write", "read-write", "write-invalidate") }

// newMapping maps part of an object, for later steps to use as host memory. It is nil if no object suits.
func (b *builder) newMapping(accesses ...string) *object {
	o, how := b.mappable(accesses...)
	if o == nil {
		return nil
	}
	at := b.part(o)
	m := b.newObject("view", mapping, 1)
	m.extent = at.region
	m.imageKind = o.imageKind
	m.parent = o
	m.access = how
	m.misalign = o.misalign + at.origin[0]
	args := o.where("object", at).With("as", edit.Text(m.name)).With("access", edit.Text(how))
	b.wait([]*op{b.enqueue("map", args, true, access{o, how != "read" || o.usm != ""})})
	b.objects = append(b.objects, m)
	if how == "write-invalidate" {
		b.onHost("write", m.named("to"), writing(m))
	} else if b.chance(50) {
		b.onHost("read", m.named("from"), reading(m))
	}
	return m
}

func (b *builder) unmapOne() {
	if m := b.find(false, func(o *object) bool { return o.kind == mapping }); m != nil {
		b.unmap(m)
	}
}

func (b *builder) unmap(m *object) {
	b.forget(m)
	b.enqueue("unmap", edit.Text(m.name), false, access{m, true}, access{m.parent, m.access != "read" || m.parent.usm != ""})
	if m.access != "read" {
		m.parent.unchecked = m.parent
	}
}
