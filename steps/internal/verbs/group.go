package verbs

import (
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var group = lower.Verb{
	Verb: syntax.Verb{
		Name:    "group",
		Summary: "Puts several steps under one `repeat`, `if`, `queue`, `sync` or `label`. Names made inside end with each repeat. A step with no `repeat` of its own sees the group's `i`.",
		Operand: &syntax.Arg{Doc: "A list of steps.", Role: syntax.Steps},
	},
	Lower: lowerGroup,
}

func lowerGroup(s *lower.Step) {
	if s.Blocking {
		s.RefuseStep("only some calls have a blocking flag, so give sync: blocking to the steps themselves")
	}
	if !s.Failed() {
		s.Group()
	}
}
