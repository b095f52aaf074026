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
	// An overlap puts off its checks until it ends.
	if s.overlapping == nil {
		s.EmitReady()
		s.printers = slices.DeleteFunc(s.printers, func(p printer) bool { return s.Model.Complete(p.op) })
	}
	at := slices.IndexFunc(s.printers, func(p printer) bool { return p.checked || want != nil })
	if at >= 0 {
		s.RefuseStep("the kernel of line %d may be printing too, so prints could not tell the two apart; wait for it first", s.printers[at].line)
	}
	if want != nil {
		s.CountCheck()
		s.Emit(command.Row{}, command.StartPrinting{})
	}
}

// EndPrinting follows the Submit.
func (s *Step) EndPrinting(op *command.Op, want *command.Prints) {
	if s.failed {
		return
	}
	s.printers = append(s.printers, printer{op, s.Origin.Pos.Line, want != nil})
	s.EmitAfter(op, command.Row{}, command.EndPrinting{Want: want})
}
