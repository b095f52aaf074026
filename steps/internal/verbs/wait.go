package verbs

import (
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var wait = lower.Verb{
	Verb: syntax.Verb{
		Name:    "wait",
		Summary: "`clWaitForEvents`.",
		Operand: &syntax.Arg{Doc: "A list of ids.", Role: syntax.NamesEvents},
	},
	Lower: lowerWait,
}

func lowerWait(s *lower.Step) {
	ops := s.Events(s.Args)
	if len(ops) == 0 {
		s.RefuseStep("wait needs the ids of one or more steps")
	}
	s.Emit(command.Row{Call: "clWaitForEvents"}, command.Wait{Ops: ops})
	s.FollowFailedWait(ops)
}
