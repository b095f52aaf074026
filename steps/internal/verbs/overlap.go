package verbs

import (
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var overlap = lower.Verb{
	Verb: syntax.Verb{
		Name:    "overlap",
		Summary: "Enqueues some steps, runs others meanwhile, and waits for both. The report says how much time the overlap saved.",
		Args: []syntax.Arg{
			{Name: "device", Role: syntax.Steps, Doc: "Steps to enqueue. Their `sync` is `none` unless they say otherwise.", Required: true},
			{Name: "host", Role: syntax.Steps, Doc: "Steps to run meanwhile."},
			{Name: "serial", Role: syntax.Option, Doc: "With `true`, `host` runs after `device` is complete, for comparison."},
		},
	},
	Lower: lowerOverlap,
}

func lowerOverlap(s *lower.Step) {
	serial := s.Bool(s.Expand(s.Arg("serial")), false)
	if s.InOverlap() {
		s.RefuseStep("an overlap cannot hold another")
	}
	if !s.Awaited || s.Blocking {
		s.RefuseStep("an overlap waits for its steps, so it takes no sync")
	}
	if !s.Failed() {
		s.Overlap("device", "host", serial)
	}
}
