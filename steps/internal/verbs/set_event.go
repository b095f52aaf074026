package verbs

import (
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var setEvent = lower.Verb{
	Verb: syntax.Verb{
		Name:    "set-event",
		Summary: "Completes a user event, or [fails it](events.md#failing-a-user-event).",
		Operand: &syntax.Arg{Doc: "Its name, or a mapping with these keys.", Role: syntax.Uses},
		Args: []syntax.Arg{
			{Name: "name", Role: syntax.Uses, Required: true, Doc: "The user event."},
			{Name: "status", Role: syntax.Option, Doc: "`COMPLETE` (default), a negative number, or an error such as `OUT_OF_RESOURCES`. What the commands behind a failed event would write becomes unknown."},
		},
	},
	Lower: lowerSetEvent,
}

func lowerSetEvent(s *lower.Step) {
	op, status := readSetEvent(s)
	if status < command.Complete && (s.InOverlap() || s.OnThread()) {
		s.RefuseStep("a user event cannot be failed inside an overlap or on a thread")
	}
	if !s.Failed() {
		s.SetEvent(command.Row{Call: "clSetUserEventStatus"}, op, status)
	}
}

func readSetEvent(s *lower.Step) (op *command.Op, status int32) {
	v := s.OperandName()
	op = s.Event(v)
	status = s.EventStatus(s.Arg("status"))
	switch {
	case op == nil:
	case op.Queue != nil:
		s.Refuse(v, "%s is a step's id, and only an event from create-event can be set", v)
	case s.Model.IsSetByCallback(op):
		s.Refuse(v, "a callback sets %s", v)
	case status > command.Complete:
		s.RefuseAs(command.BadStatus, s.Arg("status"), "a user event can only be set to COMPLETE or to a negative number")
	}
	return op, status
}
