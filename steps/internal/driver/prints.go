package driver

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/command"
)

func (e *Engine) startPrinting() error {
	if e.Stdout == nil {
		return &command.Skip{Reason: "prints needs a session whose Stdout is set"}
	}
	flushCStreams()
	info, err := e.Stdout.Stat()
	if err != nil {
		return err
	}
	e.printedBefore = info.Size()
	return nil
}

func (e *Engine) endPrinting(want *command.Prints) error {
	// What lies in a buffer of the C library would be lost in a crash.
	flushCStreams()
	if !want.IsDue() {
		return nil
	}
	// Anything beyond the wanted length is wrong anyway, and a little of it is enough to show.
	const mostSurplus = 64 << 10
	printed, err := io.ReadAll(io.NewSectionReader(e.Stdout, e.printedBefore, int64(len(want.Text))+mostSurplus))
	if err != nil {
		return err
	}
	got := strings.ReplaceAll(string(printed), lineEnding, "\n")
	difference := describePrinted(*want, got)
	e.rowOfCall(e.current, "printf").Check(e.current.Step, difference == "", func() report.Finding {
		finding := report.Finding{Message: difference, Log: strings.ToValidUTF8(got[:min(len(got), 2000)], "?")}
		if want.AnyOrder && slices.Equal(slices.Sorted(slices.Values([]byte(got))), slices.Sorted(slices.Values([]byte(want.Text)))) {
			finding.Unclear = "the characters are the right ones, and work-items may mix their output even within a line"
		}
		return finding
	})
	return nil
}

// describePrinted says how the output differs from what is wanted, or is empty.
func describePrinted(want command.Prints, got string) string {
	wanted := slices.Collect(strings.Lines(want.Text))
	printed := slices.Collect(strings.Lines(got))
	missing := linesNotIn(wanted, printed)
	surplus := linesNotIn(printed, wanted)
	switch {
	case missing != nil && got == "":
		return fmt.Sprintf("the kernel printed nothing, and should print %s", showLines(missing))
	case missing != nil && surplus != nil:
		return fmt.Sprintf("the kernel printed %s in place of %s", showLines(surplus), showLines(missing))
	case missing != nil:
		return fmt.Sprintf("the kernel did not print %s", showLines(missing))
	case surplus != nil:
		return fmt.Sprintf("the kernel also printed %s", showLines(surplus))
	case !want.AnyOrder && got != want.Text:
		return "the kernel's only work-item printed its lines in the wrong order"
	}
	return ""
}

// linesNotIn counts equal lines, so that one which is printed twice shows.
func linesNotIn(lines, others []string) (left []string) {
	count := map[string]int{}
	for _, line := range others {
		count[line]++
	}
	for _, line := range lines {
		count[line]--
		if count[line] < 0 {
			left = append(left, line)
		}
	}
	return left
}

func showLines(lines []string) string {
	if len(lines) == 1 {
		return fmt.Sprintf("%.200q", lines[0])
	}
	return fmt.Sprintf("%.200q (and %d more)", lines[0], len(lines)-1)
}
