package verbs

import (
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var finish = lower.Verb{
	Verb: syntax.Verb{
		Name:    "finish",
		Summary: "`clFinish`.",
		Operand: queueOperand,
	},
	Lower: lowerFinish,
}

func lowerFinish(s *lower.Step) {
	s.Emit(command.Row{Call: "clFinish"}, command.Finish{Queue: s.Queue()})
}
