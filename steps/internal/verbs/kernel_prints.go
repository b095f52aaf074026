package verbs

import (
	"fmt"
	"strings"

	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
)

// submitOwnLaunch is Submit, with what a kernel that may print needs around it.
func submitOwnLaunch(s *lower.Step, row command.Row, l command.Launch) {
	want := readPrints(s, l)
	if want == nil && !mayHold(l.Kernel, "printf") {
		s.Submit(row, l.Op, l)
		return
	}
	s.StartPrinting(want)
	s.Submit(row, l.Op, l)
	s.EndPrinting(l.Op, want)
}

func readPrints(s *lower.Step, l command.Launch) *command.Prints {
	if !s.Has("prints") {
		return nil
	}
	s.RefuseUnused("prints", !s.ExpectedToFail(), "a launch that is refused prints nothing")
	text := s.Text(s.Arg("prints"))
	if strings.Contains(text, "\x00") {
		s.Refuse(s.Arg("prints"), "prints may not hold a NUL character")
	}
	if most := s.Device().Properties.Numbers["printf_buffer_size"]; int64(len(text)) > most {
		s.SkipCase(fmt.Sprintf("the kernel is to print %d bytes, and the device has room for %d", len(text), most))
	}
	alone := l.Range.Global == [3]int64{1, 1, 1} && !mayHold(l.Kernel, "enqueue_kernel")
	return &command.Prints{Text: text, AnyOrder: !alone, Op: l.Op}
}
