package verbs

import (
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var retain = lower.Verb{
	Verb: syntax.Verb{
		Name:    "retain",
		Summary: "Takes one more reference, which needs one more `release`. The name lasts until the last of them. See [Lifetime](lifetime.md).",
		Operand: &syntax.Arg{Doc: "The name of a buffer, an image, a queue, an event or a program.", Role: syntax.Uses},
	},
	Lower: lowerRetain,
}

func lowerRetain(s *lower.Step) {
	v := s.OperandName()
	d := s.LookUpAny(v)
	if s.IsHandedOver(d) {
		s.Refuse(v, "a callback releases %s already", v)
	}
	if !s.Failed() {
		s.Retain(d, v)
	}
}
