package steps

import "github.com/clplan/clplan/steps/internal/command"

const queueOperand = "A queue's name, or `default`."

var flush = verb{
	name:    "flush",
	summary: "`clFlush`.",
	operand: queueOperand,
	lower:   func(s *step) { s.emit(command.Row{Call: "clFlush"}, command.Flush{Queue: s.operandQueue()}) },
}

func (s *step) operandQueue() *command.Queue {
	if !s.args.IsNull() {
		s.named = s.namedQueue(s.args)
	}
	return s.queue()
}
