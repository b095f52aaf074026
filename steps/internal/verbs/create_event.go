package verbs

import (
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var createEvent = lower.Verb{
	Verb: syntax.Verb{
		Name:    "create-event",
		Summary: "Creates a user event, for `wait-for`. If the plan never sets it, clplan does when its name is released.",
		Operand: &syntax.Arg{Doc: "Its name.", Role: syntax.Makes, Kind: syntax.Event},
	},
	Lower: lowerCreateEvent,
}

func lowerCreateEvent(s *lower.Step) {
	id := s.NewName(lower.EventName, s.OperandName())
	op := &command.Op{}
	s.Emit(command.Row{Call: "clCreateUserEvent"}, command.CreateEvent{Op: op})
	s.DefineEvent(id, op)
}
