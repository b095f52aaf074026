package verbs

import (
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var unmap = lower.Verb{
	Verb: syntax.Verb{
		Name:    "unmap",
		Summary: "Ends a mapping. While a user event holds the unmap back, the CPU may go on using it. A mapping that the plan leaves open is unmapped, untimed, when its name is released.",
		Operand: &syntax.Arg{Doc: "The mapping's name.", Role: syntax.Uses},
	},
	Lower: lowerUnmap,
}

func lowerUnmap(s *lower.Step) {
	mapping := s.Object(s.Args, command.Mapping)
	if mapping == nil {
		return
	}
	s.RequireOwnName(s.LookUpAny(s.Args), s.Args)
	emitUnmap(s, mapping)
	s.UndefineMapping(mapping)
}

func emitUnmap(s *lower.Step, mapping *command.Object) {
	u := command.Unmap{Op: s.NewOp(false), Mapping: mapping}
	row := command.Row{Call: u.Call(), MayNotMove: true}
	if mapping.Access.Writes() {
		row.Bytes = mapping.Size()
	}
	adaptMapToUSM(s, mapping.Of.Object, u.Op, &row)
	s.Submit(row, u.Op, u)
}
