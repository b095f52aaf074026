package command

import (
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// Peer is a place that a check compares with, and whose bytes clplan does not know.
type Peer struct {
	At    Place
	Queue *Queue
	// Modelled is what the shadow holds there.
	Modelled shadow.Content
	// Bytes stands for them in the want's content. It shows each band as that is read back.
	Bytes *data.Window
	// Poisons are for the checked place and for the peer. They differ, so that two dropped reads do not agree.
	Poisons [2]shadow.Content
}

// ToPoison is what to give Poison for the memory that the checked bytes are read into.
func (e *Expectation) ToPoison() shadow.Content {
	if e.Peer != nil {
		return e.Peer.Poisons[0]
	}
	return e.Want.ToPoison()
}

// IsStretch reports whether the place is one unbroken run of bytes, with no pixels.
func (p Place) IsStretch() bool {
	return !p.Object.HasPixels() && !p.Rect && p.Region[1]*p.Region[2] == 1
}

// LinesUpWith reports whether two places of one size can be cut into the same bands.
func (p Place) LinesUpWith(other Place) bool {
	return p.IsStretch() || other.IsStretch() || p.Region == other.Region && p.Object.Unit() == other.Object.Unit()
}

// BandLike is the part of this place that matches a band of another, which starts offset bytes into that one.
func (p Place) BandLike(other, band Place, offset int64) Place {
	if band.Size() == p.Size() {
		return p
	}
	if p.IsStretch() {
		return p.Object.Stretch(p.Origin[0]+offset, band.Size())
	}
	part := p
	if span := p.Span(); !p.Object.HasPixels() {
		part.Pitch = [2]int64{span.Pitch, span.SlicePitch} // derived ones would shrink with the region
		part.Layered = false
	}
	scale := [3]int64{other.Object.Unit() / p.Object.Unit(), 1, 1}
	for axis := range scale {
		part.Origin[axis] += (band.Origin[axis] - other.Origin[axis]) * scale[axis]
		part.Region[axis] = band.Region[axis] * scale[axis]
	}
	return part
}
