package verbs

import (
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var setEvent = lower.Verb{
	Verb: syntax.Verb{
		Name:    "set-event",
		Summary: "Completes a user event.",
		Operand: &syntax.Arg{Doc: "Its name.", Role: syntax.Uses},
	},
	Lower: lowerSetEvent,
}

func lowerSetEvent(s *lower.Step) {
	v := s.OperandName()
	op := s.Event(v)
	switch {
	case op == nil:
	case op.Queue != nil:
		s.Refuse(v, "%s is a step's id, and only an event from create-event can be set", v)
	default:
		s.SetEvent(command.Row{Call: "clSetUserEventStatus"}, op)
	}
}
