package steps

import "github.com/clplan/clplan/steps/internal/command"

var unmap = verb{
	name:    "unmap",
	summary: "Ends a mapping. While a user event holds the unmap back, the CPU may go on using it. One that is left is unmapped, untimed, when its name is released.",
	operand: "The mapping's name.",
	lower: func(s *step) {
		mapping := s.object(s.args, command.Mapping)
		if mapping == nil {
			return
		}
		switch s.unmap(mapping); {
		case s.refused:
		case s.failed:
			s.doubt(s.args)
			fallthrough
		case !s.model.Gated(s.lastOp):
			delete(s.defined, name{objectName, mapping.Name})
		default:
			held := s.defined[name{objectName, mapping.Name}]
			held.unmap = s.lastOp
			s.heldUnmaps = append(s.heldUnmaps, held)
		}
	},
}

func (s *step) unmap(mapping *command.Object) {
	u := command.Unmap{Op: s.newOp(false), Mapping: mapping}
	row := command.Row{Call: u.Call(), MayNotMove: true}
	if mapping.Access.Writes() {
		row.Bytes = mapping.Size()
	}
	s.submit(row, u.Op, u)
}
