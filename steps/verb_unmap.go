package steps

import "github.com/clplan/clplan/steps/internal/command"

var unmap = verb{
	name:    "unmap",
	summary: "Ends a mapping. One that is left is unmapped, untimed, when its name is released.",
	operand: "The mapping's name.",
	lower: func(s *step) {
		if mapping := s.object(s.args, command.Mapping); mapping != nil {
			if s.unmap(mapping); s.failed {
				s.doubt(s.args)
			}
			delete(s.defined, name{objectName, mapping.Name})
		}
	},
}

func (s *step) unmap(mapping *command.Object) {
	row := command.Row{Call: "clEnqueueUnmapMemObject", MayNotMove: true}
	if mapping.Access.Writes() {
		row.Bytes = mapping.Size()
	}
	op := s.newOp()
	s.submit(row, op, command.Unmap{Op: op, Mapping: mapping})
}
