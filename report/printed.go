package report

import (
	"slices"
	"strings"
)

// printed shows the start of what the case's kernels printed.
func (l layout) printed(c *Case) {
	const mostLines, longestLine = 12, 200
	if c.Printed == "" {
		return
	}
	l.paragraph("Printed:")
	if l.Log {
		l.code(c.Printed)
		return
	}
	lines := strings.Split(strings.TrimSuffix(c.Printed, "\n"), "\n")
	shown := slices.Clone(lines[:min(len(lines), mostLines)])
	for i, line := range shown {
		if len(line) > longestLine {
			shown[i] = truncate(line, longestLine)
		}
	}
	l.code(strings.Join(shown, "\n"))
	if more := len(lines) - len(shown); more > 0 {
		l.paragraph(plural(more, "more line") + " left out; the JSON has all.")
	}
}
