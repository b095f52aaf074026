package steps

import "github.com/clplan/clplan/steps/internal/command"

var finish = verb{
	name:    "finish",
	summary: "`clFinish`.",
	operand: queueOperand,
	lower:   func(s *step) { s.emit(command.Row{Call: "clFinish"}, command.Finish{Queue: s.operandQueue()}) },
}
