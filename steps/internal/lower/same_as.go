package lower

import (
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/pixel"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// sameAs is what another object should hold: at the same place if it is laid out alike, and otherwise in its
// first bytes or all its pixels. If the plan's own kernel wrote some of that, the object is also a peer.
func (s *Step) sameAs(v plan.Value, at command.Place) (shadow.Content, *command.Peer) {
	other := s.Object(v)
	if other == nil {
		return nil, nil
	}
	there := command.Place{Object: other, Box: at.Box}
	if other.Format != at.Object.Format || other.Size() == at.Size() && other.Extent != at.Object.Extent {
		there = other.Whole()
		if !other.HasPixels() {
			there.Region[0] = at.Size()
		}
	}
	s.RequireInside(there)
	if !s.failed && there.Size() != at.Size() {
		s.Refuse(v, "%s has %d bytes, but %d are being checked", other.Name, there.Size(), at.Size())
	}
	content := s.Content(there)
	if _, unknown := content.FirstUnknown(); !unknown {
		return content, nil
	}
	switch {
	case there.Overlaps(at):
		s.Refuse(v, "this would compare bytes of %s with themselves", other.Name)
	case !there.LinesUpWith(at):
		s.Refuse(v, "%s and %s have rows or pixels of different sizes; copy one of them to a buffer first", at.Object.Name, other.Name)
	case other.OnHost() && !there.IsStretch():
		s.Refuse(v, "%s has rows, and is on the host; name the object that they came from", other.Name)
	}
	peer := &command.Peer{At: there, Modelled: content, Bytes: &data.Window{}}
	if !other.OnHost() {
		peer.Queue = s.Queue()
	}
	for i := range peer.Poisons {
		peer.Poisons[i] = shadow.Of(s.FreshPattern(), at.Size())
	}
	return content, peer
}

// wantOfPeer is the peer's bytes, with the changes that are open to either side.
func (s *Step) wantOfPeer(at command.Place, peer *command.Peer, w check.Want, inKernel bool) shadow.Content {
	name := peer.At.Object.Name
	v := s.Arg("want").Field("same-as")
	if inKernel {
		s.Refuse(v, "the plan's own kernel wrote %s, so the host has to compare with it; use read or verify", name)
	} else if !s.Awaited || s.InOverlap() {
		s.Refuse(v, "the plan's own kernel wrote %s, so it is read back, which needs a step that waits and is in no overlap", name)
	}
	theirs := peer.At.Underlying().Object.Format.AllowChanges(peer.Modelled, false)
	if offset, found := w.FirstUndefined(); found {
		s.refuseUndefined(at, offset)
	}
	if offset, found := (check.Want{Content: theirs, Type: w.Type, Modelled: theirs}).FirstUndefined(); found {
		s.refuseUndefined(peer.At, offset)
	}
	content := shadow.Of(peer.Bytes, at.Size())
	content = s.allowChangesLike(content, w.Modelled, w.Type, 0)
	return s.allowChangesLike(content, theirs, w.Type, pixel.Reversed)
}
