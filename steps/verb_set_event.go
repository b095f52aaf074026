package steps

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/command"
)

var setEvent = verb{
	name:    "set-event",
	summary: "Completes a user event.",
	operand: "Its name.",
	lower: func(s *step) {
		v := s.operandName()
		switch op := s.lookUp(eventName, v).op; {
		case op == nil:
		case op.Queue != nil:
			s.refuse(v, "%s is a step's id, and only an event from create-event can be set", v)
		default:
			s.setEvent(command.Row{Call: "clSetUserEventStatus"}, op)
		}
	},
}

// setEvent also ends the mappings whose unmap may now start.
func (s *step) setEvent(row command.Row, op *command.Op) {
	s.emit(row, command.SetEvent{Op: op})
	s.heldUnmaps = slices.DeleteFunc(s.heldUnmaps, func(d *definition) bool {
		if s.model.Gated(d.unmap) {
			return false
		}
		// The name may have ended with its loop, and been given again.
		if s.defined[d.name] == d {
			delete(s.defined, d.name)
		}
		return true
	})
}
