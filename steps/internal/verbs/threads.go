package verbs

import (
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var threads = lower.Verb{
	Verb: syntax.Verb{
		Name: "threads",
		Summary: "Runs each list of steps on its own OS thread. They start together, once all earlier commands are complete, and each waits for its own " +
			"commands before it ends. No thread may use memory that another writes. See [Threads](threads.md).",
		Operand: &syntax.Arg{Doc: "A list of lists of steps.", Role: syntax.Steps, IsLists: true},
	},
	Lower: lowerThreads,
}

func lowerThreads(s *lower.Step) {
	if s.InOverlap() {
		s.RefuseStep("an overlap cannot hold threads")
	}
	if s.OnThread() {
		s.RefuseStep("a thread cannot start threads")
	}
	if !s.Awaited || s.Blocking {
		s.RefuseStep("threads are waited for, so they take no sync")
	}
	if !s.Failed() {
		s.Threads()
	}
}
