package steps

import "github.com/clplan/clplan/steps/internal/command"

var wait = verb{
	name:    "wait",
	summary: "`clWaitForEvents`.",
	operand: "A list of ids.",
	lower: func(s *step) {
		ops := s.events(s.args)
		if len(ops) == 0 {
			s.refuseStep("wait needs the ids of one or more steps")
		}
		s.emit(command.Row{Call: "clWaitForEvents"}, command.Wait{Ops: ops})
	},
}
