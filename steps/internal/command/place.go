package command

import (
	"fmt"
	"iter"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// Place is part of an object.
type Place struct {
	Object *Object
	device.Box
	// Layered is set on memory without pixels whose rows are the layers of a 1D array.
	Layered bool
}

// Size is the place's size in bytes.
func (p Place) Size() int64 { return p.Region[0] * p.Region[1] * p.Region[2] * p.Object.Unit() }

// Shaped is memory without pixels, from offset on, cut into the same rows and slices as this place.
func (p Place) Shaped(memory *Object, offset int64, pitch [2]int64) Place {
	region := [3]int64{p.Region[0] * p.Object.Unit(), p.Region[1], p.Region[2]}
	return Place{memory, device.Box{Origin: [3]int64{offset}, Region: region, Pitch: pitch, Rect: p.Rect}, p.Object.HasLayers()}
}

// Span is the place in its object's bytes. Those of a mapping count as tightly packed.
func (p Place) Span() shadow.Span { return p.SpanAt(p.Object.Pitch) }

// SpanAt is the place if the object's pixels lie at the given pitches.
func (p Place) SpanAt(pitch [2]int64) shadow.Span {
	o := p.Object
	row, slice := strides(p.Pitch, p.Region[0], p.Region[1], p.Layered)
	if o.HasPixels() {
		row, slice = strides(pitch, o.Extent[0]*o.Unit(), o.Extent[1], o.HasLayers())
	}
	return shadow.Span{
		Offset: p.Origin[2]*slice + p.Origin[1]*row + p.Origin[0]*o.Unit(),
		Width:  p.Region[0] * o.Unit(), Rows: p.Region[1], Pitch: row, Slices: p.Region[2], SlicePitch: slice,
	}
}

// Underlying is the part of an object that a place in a mapping shows. Any other place is returned as it is.
func (p Place) Underlying() Place {
	if p.Object.Kind == Mapping {
		of := p.Object.Of
		for axis := range p.Origin {
			p.Origin[axis] += of.Origin[axis]
		}
		p.Object = of.Object
	}
	return p
}

// Stored is the allocation that holds the place, and the place in its bytes.
func (p Place) Stored() (*Object, shadow.Span) {
	p = p.Underlying()
	root, offset := p.Object.Root()
	span := p.Span()
	span.Offset += offset
	return root, span
}

// Overlaps reports whether two places share a byte, through whichever views.
func (p Place) Overlaps(other Place) bool {
	root, span := p.Stored()
	otherRoot, otherSpan := other.Stored()
	return root == otherRoot && span.Overlaps(otherSpan)
}

// AlignedTo reports whether the place's first byte is sure to lie at a multiple of n, or of the largest power of two in it.
func (p Place) AlignedTo(n int64) bool {
	root, span := p.Stored()
	start := span.Offset + root.Misalign
	if root.Flags.Any(device.UseHostPtr) && root.Backing != nil {
		start += root.Backing.Misalign
	}
	return start%(n&-n) == 0
}

// Bands cuts the place into parts of at most size bytes, each with its packed offset.
func (p Place) Bands(size int64) iter.Seq2[int64, Place] {
	if span := p.Span(); p.Rect && p.Size() > size {
		p.Pitch = [2]int64{span.Pitch, span.SlicePitch} // derived ones would shrink with the region
	}
	var step [3]int64
	room := size / p.Object.Unit()
	for axis := range step {
		step[axis] = min(max(room, 1), p.Region[axis])
		room /= p.Region[axis]
	}
	return func(yield func(int64, Place) bool) {
		var offset int64
		for z := int64(0); z < p.Region[2]; z += step[2] {
			for y := int64(0); y < p.Region[1]; y += step[1] {
				for x := int64(0); x < p.Region[0]; x += step[0] {
					band := p
					for axis, done := range [3]int64{x, y, z} {
						band.Origin[axis] = p.Origin[axis] + done
						band.Region[axis] = min(step[axis], p.Region[axis]-done)
					}
					if !yield(offset, band) {
						return
					}
					offset += band.Size()
				}
			}
		}
	}
}

// Coordinates are those of the pixel, or else the byte, that lies offset bytes into the place.
func (p Place) Coordinates(offset int64) []int64 {
	if !p.Object.HasPixels() {
		return []int64{p.Span().At(offset)}
	}
	index := offset / p.Object.Unit()
	line := index / p.Region[0]
	all := []int64{p.Origin[0] + index%p.Region[0], p.Origin[1] + line%p.Region[1], p.Origin[2] + line/p.Region[1]}
	return all[:max(p.Object.Type.Dimensions(), 2)]
}

// Locate gives Coordinates as text, such as "pixel (3, 4)".
func (p Place) Locate(offset int64) string {
	at := p.Coordinates(offset)
	switch len(at) {
	case 1:
		return fmt.Sprintf("byte %d", at[0])
	case 2:
		return fmt.Sprintf("pixel (%d, %d)", at[0], at[1])
	default:
		return fmt.Sprintf("pixel (%d, %d, %d)", at[0], at[1], at[2])
	}
}
