package steps

import "github.com/clplan/clplan/steps/internal/command"

var read = verb{
	name:    "read",
	summary: "`clEnqueueRead*` into clplan's own memory, poisoned first, then a check. From host memory or a mapping, just the check.",
	args:    withWhere("from", "The object.", wantArg),
	lower: func(s *step) {
		from := s.place("from")
		if s.failed {
			return
		}
		if from.Object.OnHost() {
			s.checkOnHost(from)
			return
		}
		want, staging := s.want(from), s.scratch(command.Host, from.Size())
		s.prepare(command.Poison{Object: staging, Want: want.Content})
		row := s.transfer(from, staging.Whole())
		s.afterwards(s.lastOp, row, command.Check{At: staging.Whole(), Want: want})
		s.release(staging)
	},
}
