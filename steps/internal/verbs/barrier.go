package verbs

import (
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var barrier = lower.Verb{
	Verb: syntax.Verb{
		Name:    "barrier",
		Summary: "`clEnqueueBarrierWithWaitList`: later commands wait for those in `wait-for`, or without it for all earlier ones. Like any step, it is waited for unless it has `sync: none`.",
		Operand: queueOperand,
	},
	Lower: lowerBarrier,
}

func lowerBarrier(s *lower.Step) {
	op := s.NewOp(false)
	s.Submit(command.Row{Call: "clEnqueueBarrierWithWaitList"}, op, command.Barrier{Op: op})
}
