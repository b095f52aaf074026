package verbs

import (
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var release = lower.Verb{
	Verb: syntax.Verb{
		Name:    "release",
		Summary: "Releases an object, a queue, an event or a program at once, even if commands on it are pending, where OpenCL allows that. After `retain`, it gives back one reference. Whatever is left is released when its loop or the case ends.",
		Operand: &syntax.Arg{Doc: "The name of an object, a queue, an event or a program.", Role: syntax.Uses},
	},
	Lower: lowerRelease,
}

func lowerRelease(s *lower.Step) {
	v := s.OperandName()
	d := s.LookUpAny(v)
	isSpare := s.MayReleaseReference(d)
	if !isSpare {
		s.RequireOwnName(d, v)
	}
	if s.InOverlap() {
		s.RefuseStep("an overlap cannot hold a release")
	}
	// What has been waited for is checked first, while its memory is there.
	s.AwaitWaitList()
	if s.Failed() {
		return
	}
	switch {
	case s.IsHandedOver(d):
		s.Refuse(v, "a callback releases %s already", v)
	case isSpare && (d.Op != nil || !s.Model.HasBlockedCommands()):
		s.ReleaseReference(d)
		return
	case d.Op != nil && s.Model.NeedsSetting(d.Op):
		s.Refuse(v, "%s has not been set, so whatever waits for it would wait for ever", v)
	case d.Op != nil:
		// Its event is released with its name, once it is complete.
	case d.Object != nil && d.Object.Kind == command.Mapping:
		s.Refuse(v, "%s is a mapping; end it with unmap", v)
	case s.Model.HasBlockedCommands() && (d.Object == nil || d.Object.Kind != command.Host):
		s.RefuseStep("a release is undefined while a command waits for an unset user event; set that first")
	case d.Program != nil:
		s.ReleaseProgram(command.Row{Call: "clReleaseProgram"}, d.Program)
	case d.Object == nil:
		s.Emit(command.Row{Call: "clReleaseCommandQueue"}, command.ReleaseQueue{Queue: d.Queue})
	default:
		if err := s.Model.JudgeRelease(d.Object); err != nil {
			s.RefuseState(err)
		}
		r := command.Release{Object: d.Object}
		s.Emit(command.Row{Call: r.Call()}, r)
	}
	s.Undefine(d)
}
