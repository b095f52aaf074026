package steps

import "github.com/clplan/clplan/steps/internal/command"

var write = verb{
	name:    "write",
	summary: "`clEnqueueWrite*` from clplan's own memory. To host memory or a mapping, the CPU writes.",
	args:    withWhere("to", "The object.", dataArg),
	lower: func(s *step) {
		to := s.place("to")
		content := s.data(s.arg("data"), to)
		if s.failed {
			return
		}
		if to.Object.OnHost() {
			s.writeOnHost(to, content)
			return
		}
		s.proveWrite(to, content)
		staging := s.scratch(command.Host, to.Size())
		s.prepare(command.Store{To: staging.Whole(), Data: content})
		s.transfer(staging.Whole(), to)
		s.release(staging)
	},
}
