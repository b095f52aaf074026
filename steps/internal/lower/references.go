package lower

import (
	"slices"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
)

// maxReferences bounds the references that one name may hold.
const maxReferences = 10_000

// reference is one that retain has taken, and that has not been given back.
type reference struct {
	*command.Reference
	taker taker
}

// taker is one thread of one threads step, or with zeros, the main thread.
type taker struct {
	step   *threading
	thread int
}

func (s *Step) taker() taker { return taker{s.threading, s.threadNumber()} }

// Subject is what a name stands for, if OpenCL counts references to that. v is the name.
func (s *Step) Subject(d *Definition, v plan.Value) command.Subject {
	if d.Object == nil {
		return command.Subject{Queue: d.Queue, Op: d.Op, Program: d.Program}
	}
	if d.Object.Kind != command.Buffer && d.Object.Kind != command.Image {
		s.Refuse(v, "%s is %s, and this needs a buffer, an image, a queue, an event or a program", v, d.Object.Kind)
	}
	return command.Subject{Object: d.Object}
}

// Retain takes one more reference to what a name stands for. It lasts until it is released, or until the name ends.
func (s *Step) Retain(d *Definition, v plan.Value) {
	action := command.Retain{Reference: &command.Reference{To: s.Subject(d, v)}}
	if len(d.references) >= maxReferences {
		s.RefuseStep("%s would have more than %d references; release some", v, maxReferences)
	}
	s.Emit(command.Row{Call: action.Call()}, action)
	if !s.failed {
		d.references = append(d.references, reference{action.Reference, s.taker()})
	}
}

// IsRetained reports whether the name holds more than one reference.
func (d *Definition) IsRetained() bool { return len(d.references) > 0 }

// MayReleaseReference reports whether the name holds a spare reference that is this thread's to give back.
// A thread cannot count on another's, which may not have been taken yet.
func (s *Step) MayReleaseReference(d *Definition) bool {
	return d.IsRetained() && (!s.OnThread() || d.references[len(d.references)-1].taker == s.taker())
}

// ReleaseReference gives back the name's newest reference.
func (s *Step) ReleaseReference(d *Definition) {
	last := len(d.references) - 1
	action := command.ReleaseReference{Reference: d.references[last].Reference}
	s.Emit(command.Row{Call: action.Call()}, action)
	if !s.failed {
		d.references = d.references[:last]
	}
}

// releaseReferences gives back those that the plan has left, as their name ends or moves on.
func (s *Step) releaseReferences(d *Definition) {
	for _, r := range slices.Backward(d.references) {
		s.Emit(command.Row{}, command.ReleaseReference{Reference: r.Reference})
	}
	d.references = nil
}
