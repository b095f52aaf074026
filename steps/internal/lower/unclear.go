package lower

import (
	"cmp"
	"fmt"

	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// unclearUses remembers what a case has done on which the specification can be read both ways.
// docs/drivers.md lists those things.
type unclearUses struct {
	// unclearBytes has a store for each allocation that an unclear command's data has reached.
	unclearBytes map[*command.Object]*shadow.Store
}

// unclearSource stands in a store for bytes that an unclear command wrote. Other bytes have no source there.
type unclearSource struct {
	data.Source
	reason string
}

// noteUnclear sees each command before the model does. It marks a step that does something
// unclear, and a step that checks bytes which came from one.
func (s *Step) noteUnclear(c command.Command) {
	if c.Attempt != nil && c.Attempt.Invalid {
		return
	}
	switch a := c.Action.(type) {
	case command.Transfer:
		notePadding(c.Step, a.From, a.To)
		s.followTransfer(c, a)
	case command.Launch:
		s.followLaunch(c.Step, a)
	case command.Check:
		notePadding(c.Step, a.At)
		c.Step.Unclear = cmp.Or(c.Step.Unclear, s.unclearReasonAt(a.At))
	case command.Store:
		notePadding(c.Step, a.To)
		s.markUnclear(a.To, "")
	case command.Fill:
		s.markUnclear(a.To, "")
	case command.Allocate:
		if o := a.Object; o.Backing != nil && c.Attempt == nil {
			s.copyUnclear(o.Whole().Shaped(o.Backing, 0, o.Pitch), o.Whole())
		}
	case command.Release:
		// A buffer's views may outlive it.
		if a.Object.Kind != command.Buffer {
			delete(s.unclearBytes, a.Object)
		}
	}
}

// notePadding marks a step with a rectangle whose last row or slice has padding that lies past the end of its buffer.
// A driver may refuse that, but one that takes it must move the right bytes.
func notePadding(origin *command.Step, places ...command.Place) {
	for _, at := range places {
		if lacksLastPadding(at) {
			origin.UnclearRefusal = fmt.Sprintf("the %s on line %d has a rectangle whose last padding lies past the end of its buffer, "+
				"which may count as out of bounds", origin.Verb, origin.Pos.Line)
		}
	}
}

func lacksLastPadding(at command.Place) bool {
	span := at.Span()
	return at.Rect && at.Object.Kind == command.Buffer && span.Offset+span.Slices*span.SlicePitch > at.Object.Size()
}

func (s *Step) followTransfer(c command.Command, t command.Transfer) {
	what := s.unclearTransfer(t)
	if what != "" {
		what = fmt.Sprintf("the %s on line %d %s", c.Step.Verb, c.Step.Pos.Line, what)
		c.Step.Unclear = what
	}
	if c.Attempt != nil && !c.Attempt.Accepted {
		return
	}
	span := t.To.Span()
	switch {
	case what == "":
		s.copyUnclear(t.From, t.To)
	case t.To.Layered:
		// By the other reading, the layers land in the gaps.
		s.markUnclear(t.To.Object.Stretch(span.Offset, span.End()-span.Offset), what)
	default:
		s.markUnclear(t.To, what)
	}
}

// unclearTransfer says what a transfer does that is unclear, or nothing.
func (s *Step) unclearTransfer(t command.Transfer) string {
	from := t.From.Object
	to := t.To.Object
	switch {
	case from.Kind == command.Image && to.Kind == command.Image && from.HasLayers() != to.HasLayers() && t.From.Region[1] > 1:
		return "matches the layers of a 1D array with the rows of another type of image, which no rule provides for"
	case from.Kind == command.Image && hasTwoLayerPitches(t.To), to.Kind == command.Image && hasTwoLayerPitches(t.From):
		return "gives a 1D array unequal row and slice pitches, and drivers differ on which one parts its layers"
	case from.OnHost() && !to.OnHost() && s.Model.BeingFilled(t.From):
		return "takes host memory that a pending read is to fill, which may not be used until that read is complete"
	}
	return ""
}

func hasTwoLayerPitches(host command.Place) bool {
	row := cmp.Or(host.Pitch[0], host.Region[0])
	return host.Layered && host.Region[1] > 1 && host.Pitch[1] != 0 && host.Pitch[1] != row
}

// followLaunch takes all that a kernel writes to depend on all that it reads.
func (u *unclearUses) followLaunch(origin *command.Step, l command.Launch) {
	reason := ""
	for _, at := range l.Reads {
		reason = cmp.Or(reason, u.unclearReasonAt(at))
	}
	if l.Bundled {
		origin.Unclear = cmp.Or(origin.Unclear, reason)
	}
	for _, effect := range l.Writes {
		u.markUnclear(effect.At, reason)
	}
}

// unclearReasonAt is the reason of the place's first unclear byte, or nothing.
func (u *unclearUses) unclearReasonAt(at command.Place) string {
	for _, run := range u.unclearContent(at) {
		if source, isUnclear := run.Source.(unclearSource); isUnclear {
			return source.reason
		}
	}
	return ""
}

// unclearContent is nil if nothing in the place's allocation is unclear.
func (u *unclearUses) unclearContent(at command.Place) shadow.Content {
	root, span := at.Stored()
	store := u.unclearBytes[root]
	if store == nil {
		return nil
	}
	content, _ := store.Read(span) // too many pieces to follow count as clear
	return content
}

// markUnclear notes why a place's new bytes are unclear, or with no reason, that they are clear.
func (u *unclearUses) markUnclear(at command.Place, reason string) {
	root, _ := at.Stored()
	if reason != "" {
		u.storeUnclear(at, shadow.Of(unclearSource{Zeros, reason}, at.Size()))
	} else if u.unclearBytes[root] != nil {
		u.storeUnclear(at, shadow.Of(nil, at.Size()))
	}
}

func (u *unclearUses) copyUnclear(from, to command.Place) {
	if u.unclearReasonAt(from) == "" {
		u.markUnclear(to, "")
	} else {
		u.storeUnclear(to, u.unclearContent(from))
	}
}

func (u *unclearUses) storeUnclear(at command.Place, content shadow.Content) {
	if u.unclearBytes == nil {
		u.unclearBytes = map[*command.Object]*shadow.Store{}
	}
	root, span := at.Stored()
	if u.unclearBytes[root] == nil {
		u.unclearBytes[root] = shadow.NewStore(root.Footprint())
	}
	if u.unclearBytes[root].Write(span, content) != nil {
		delete(u.unclearBytes, root) // too many pieces to follow
	}
}
