package verbs

import (
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var timestamps = lower.Verb{
	Verb: syntax.Verb{
		Name:    "timestamps",
		Summary: "Waits for some steps, and checks their [profiling times](events.md#timestamps): queued, submit, start and end are in order for each, and each ends no later than the next.",
		Operand: &syntax.Arg{Doc: "A list of ids.", Role: syntax.NamesEvents},
	},
	Lower: lowerTimestamps,
}

func lowerTimestamps(s *lower.Step) {
	ids := lower.Flatten(s.Args)
	check := command.CheckTimestamps{Ops: s.Events(s.Args)}
	if len(ids) == 0 {
		s.RefuseStep("timestamps needs the ids of one or more steps")
	}
	if s.InOverlap() {
		s.RefuseStep("an overlap cannot hold timestamps")
	}
	for i := 0; i < len(ids) && !s.Failed(); i++ {
		check.Names = append(check.Names, ids[i].String())
		requireTimestamps(s, ids[i], check.Ops[i])
		if i > 0 && !s.Failed() && !s.IsInvalidCall() {
			requireOrder(s, ids[i-1], ids[i], check.Ops[i-1], check.Ops[i])
		}
	}
	if s.Failed() {
		return
	}
	// A step that expects an error may ask about an event that is sure to have no times yet.
	if !s.ExpectedToFail() || !s.Model.BlockedByUserEvent(check.Ops[0]) {
		s.AwaitOps(check.Ops)
	}
	s.Emit(command.Row{Call: "clGetEventProfilingInfo"}, check)
	if s.ExpectedCodes == nil {
		s.CountCheck()
	}
}

func requireTimestamps(s *lower.Step, id plan.Value, op *command.Op) {
	switch {
	case op.Queue == nil:
		s.RefuseAs(command.WrongSubject, id, "%s is a user event, which has no timestamps", id)
	case op.Fate != command.Completes:
		s.Refuse(id, "%s lies behind a failed event, so it need have no timestamps", id)
	case !op.Queue.Profiling:
		s.SkipUnlessExpected("profiling is off on the queue " + op.Queue.Name)
	case !s.Devices[op.Queue.Device].Profiles():
		s.SkipUnlessExpected("the device has no profiling")
	}
}

func requireOrder(s *lower.Step, firstID, secondID plan.Value, first, second *command.Op) {
	if first.Queue.Device != second.Queue.Device {
		s.Refuse(secondID, "%s and %s ran on different devices, whose clocks need not agree", firstID, secondID)
	} else if !s.Model.EndsBefore(first, second) {
		s.Refuse(secondID, "nothing makes %s end before %s; order them with wait-for or wait, and give an id to each step that lies between them", firstID, secondID)
	}
}
