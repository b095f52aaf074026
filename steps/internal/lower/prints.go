package lower

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/command"
)

// printer is a launch that may print.
type printer struct {
	op      *command.Op
	line    int
	checked bool
}

// StartPrinting comes before the Submit of a launch that may print. want is nil if its output is not checked.
// All kernels print to one stream, so a launch that is checked needs that to itself.
func (s *Step) StartPrinting(want *command.Prints) {
	if want != nil && s.OnThread() {
		s.RefuseStep("prints does not work on a thread, since all threads print to one stream")
	}
	// A launch that is checked is alone in the list.
	needsStream := want != nil || len(s.printers) > 0 && s.printers[0].checked
	if needsStream || len(s.printers) > 2*s.Model.Pending() {
		s.EmitReady()
		s.printers = slices.DeleteFunc(s.printers, s.hasFinishedPrinting)
	}
	if needsStream && len(s.printers) > 0 {
		s.RefuseStep("the kernel of line %d may be printing too, so prints could not tell the two apart; wait for it first", s.printers[0].line)
	}
	if want != nil {
		s.CountCheck()
		s.Emit(command.Row{}, command.StartPrinting{})
	}
}

// hasFinishedPrinting is false until the launch's check is made, which an overlap puts off until its end.
func (s *Step) hasFinishedPrinting(p printer) bool {
	putOff := s.overlapping != nil && (s.blocked[p.op] != nil || slices.Contains(s.overlapping.ops, p.op))
	return s.Model.Complete(p.op) && (!p.checked || !putOff)
}

// EndPrinting follows the Submit.
func (s *Step) EndPrinting(op *command.Op, want *command.Prints) {
	if s.failed {
		return
	}
	s.printers = append(s.printers, printer{op, s.Origin.Pos.Line, want != nil})
	s.EmitAfter(op, command.Row{}, command.EndPrinting{Want: want})
}
