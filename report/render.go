package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"
)

// Options adjust a rendering.
type Options struct {
	// Color is for a terminal, and applies to the table.
	Color bool
	// Log adds every sample to the formats that otherwise show medians.
	Log bool
	// Quiet leaves only the summary of the table.
	Quiet bool
}

// Formats lists the formats that report on every case.
func Formats() []string {
	return []string{"table", "markdown", "jira", "json", "junit", "csv", "bench", "html"}
}

// Render writes the results in one of Formats, or as a "baseline" for ReadBaseline.
func Render(w io.Writer, results *Results, format string, options Options) error {
	if format == "json" {
		return writeJSON(w, results)
	}
	l := layout{Results: results, Options: options, targets: results.targets()}
	l.causes = groupByCause(l.targets)
	switch format {
	case "table":
		return writeText(w, l.terminal())
	case "markdown", "jira":
		return writeText(w, l.ticket(format))
	case "junit":
		return l.junit(w)
	case "csv":
		return l.csv(w)
	case "bench":
		return l.bench(w)
	case "html":
		return l.html(w)
	case "baseline":
		return l.baseline(w)
	}
	return fmt.Errorf("unknown format %q; choose from %s", format, strings.Join(Formats(), ", "))
}

func writeText(w io.Writer, text string) error {
	if _, err := io.WriteString(w, strings.TrimRight(text, "\n")); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// terminal ends with the verdict, since the last line is the one that stays on the screen.
func (l layout) terminal() string {
	const verdictLines, quietRows = 2, 10
	var out bytes.Buffer
	l.page = &textPage{&out, l.Color}
	l.limits = terminalLimits.unless(l.Log)
	summaryLines := screenLines - verdictLines
	if l.Quiet {
		l.limits.rows = quietRows
		l.unexpected()
		l.deviceLines()
		summaryLines -= bytes.Count(out.Bytes(), []byte("\n"))
	} else {
		l.unexpected()
		l.environment()
		l.showRepeatCommands()
		l.body()
	}
	if l.Quiet || l.hasManyCases() {
		out.WriteString(l.terminalSummary(summaryLines))
	}
	if l.Quiet || !l.isSingleCase() {
		l.verdict(l.summary())
	}
	return out.String()
}
