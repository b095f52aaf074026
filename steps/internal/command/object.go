package command

import (
	"fmt"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// Kind is where an object lives.
type Kind int

// The kinds of objects.
const (
	Buffer Kind = iota
	Image
	Host
	Mapping
)

func (k Kind) String() string {
	return [...]string{"a buffer", "an image", "host memory", "a mapping"}[k]
}

// Object is memory that commands act on.
type Object struct {
	// Name is empty for clplan's own scratch memory, which may be reused.
	Name string
	Kind Kind
	// Extent is in pixels where there is a Format, and otherwise in bytes along the first axis.
	Extent [3]int64
	Format device.Format
	Flags  device.MemFlags
	// Backing is the host memory given with USE_HOST_PTR or COPY_HOST_PTR.
	Backing *Object

	// Host memory starts Misalign bytes past a multiple of Align.
	Align, Misalign int64
	Untouched       bool

	// A mapping shows the place Of.
	Of     Place
	Access device.MapFlags
}

// Scratch returns a nameless buffer or piece of host memory.
func Scratch(kind Kind, size int64) *Object { return &Object{Kind: kind, Extent: [3]int64{size, 1, 1}} }

// OnHost reports whether the CPU can touch the object directly.
func (o *Object) OnHost() bool { return o.Kind == Host || o.Kind == Mapping }

// HasPixels reports whether the object is an image or a mapping of one.
func (o *Object) HasPixels() bool { return o.Format != device.Format{} }

// Unit is the size in bytes of what Extent counts.
func (o *Object) Unit() int64 {
	if o.HasPixels() {
		return o.Format.PixelSize()
	}
	return 1
}

// Size is the object's size in bytes, tightly packed.
func (o *Object) Size() int64 { return o.Whole().Size() }

// Whole is all of the object.
func (o *Object) Whole() Place { return Place{o, device.Box{Region: o.Extent}} }

// Place is part of an object.
type Place struct {
	Object *Object
	device.Box
}

// Size is the place's size in bytes.
func (p Place) Size() int64 { return p.Region[0] * p.Region[1] * p.Region[2] * p.Object.Unit() }

// Span is the place in its object's tightly packed bytes.
func (p Place) Span() shadow.Span { return p.SpanAt(0) }

// SpanAt is the place in memory whose rows lie pitch apart, with 0 for tightly packed.
func (p Place) SpanAt(pitch int64) shadow.Span {
	unit := p.Object.Unit()
	if pitch == 0 {
		pitch = p.Object.Extent[0] * unit
	}
	return shadow.Span{Offset: p.Origin[1]*pitch + p.Origin[0]*unit, Width: p.Region[0] * unit, Rows: p.Region[1], Pitch: pitch}
}

// Underlying is the part of a buffer or an image that a place in a mapping
// shows. Any other place is its own.
func (p Place) Underlying() Place {
	if p.Object.Kind != Mapping {
		return p
	}
	of := p.Object.Of
	for axis := range p.Origin {
		p.Origin[axis] += of.Origin[axis]
	}
	return Place{of.Object, p.Box}
}

// Overlaps reports whether two places in one object share anything.
func (p Place) Overlaps(other Place) bool {
	for axis := range p.Origin {
		if p.Origin[axis] >= other.Origin[axis]+other.Region[axis] || other.Origin[axis] >= p.Origin[axis]+p.Region[axis] {
			return false
		}
	}
	return p.Object == other.Object
}

// AlignedTo reports whether the place's first byte is sure to lie at a multiple of n.
func (p Place) AlignedTo(n int64) bool {
	p = p.Underlying()
	start := p.Span().Offset + p.Object.Misalign
	if p.Object.Flags.Any(device.UseHostPtr) {
		start += p.Object.Backing.Misalign
	}
	return start%n == 0
}

// Locate names the pixel or byte of the object that lies offset bytes into the place.
func (p Place) Locate(offset int64) string {
	index := offset / p.Object.Unit()
	if !p.Object.HasPixels() {
		return fmt.Sprintf("byte %d", p.Origin[0]+index)
	}
	return fmt.Sprintf("pixel (%d, %d)", p.Origin[0]+index%p.Region[0], p.Origin[1]+index/p.Region[0])
}
