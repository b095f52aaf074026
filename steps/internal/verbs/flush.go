package verbs

import (
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var queueOperand = &syntax.Arg{Doc: "A queue's name, or `default`.", Role: syntax.NamesQueue}

var flush = lower.Verb{
	Verb: syntax.Verb{
		Name:    "flush",
		Summary: "`clFlush`.",
		Operand: queueOperand,
	},
	Lower: lowerFlush,
}

func lowerFlush(s *lower.Step) {
	s.Emit(command.Row{Call: "clFlush"}, command.Flush{Queue: s.Queue()})
}
