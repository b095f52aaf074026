package report

import (
	"cmp"
	"encoding/csv"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
)

// specialInID would be read as a wildcard, an escape or a comment, or by a spreadsheet as a formula.
var specialInID = lazy.NewRegexp(`[*\\]|^[#=+@",;-]`)

// baseline lists the cases that did not pass, by id, so that two baselines are easy to compare.
func (l layout) baseline(w io.Writer) error {
	lines := []string{"# Known results, for clplan run --baseline. A line is ID,STATUS,HOW."}
	for _, t := range l.targets {
		lines = appendNew(lines, oneLine("# "+t.device.Name+", driver "+t.device.Driver))
	}
	if !l.isComplete() {
		lines = append(lines, "# The results were incomplete, so cases may be missing.")
	}
	if l.Baseline != nil {
		lines = append(lines, mapSlice(l.Baseline.Kept, oneLine)...)
	}
	var entries []string
	wildcards := l.keptWildcards()
	for _, runs := range groupBy(l.Cases, func(c *Case) string { return baselineID(c.ID) }) {
		if entry := cmp.Or(baselineEntryFor(runs), exceptionFor(runs, wildcards)); entry != "" {
			entries = append(entries, entry)
		}
	}
	slices.Sort(entries)
	return writeText(w, strings.Join(append(lines, entries...), "\n"))
}

// keptWildcards are the patterns of the flaky and omit lines that a new baseline repeats.
func (l layout) keptWildcards() (patterns []*regexp.Regexp) {
	if l.Baseline == nil {
		return nil
	}
	for _, line := range l.Baseline.Kept {
		entry, _, err := parseBaselineLine(line)
		if err == nil && entry.pattern != nil {
			patterns = append(patterns, entry.pattern)
		}
	}
	return patterns
}

// exceptionFor is the line that keeps a passing case in the gate. It is empty unless the old baseline excepted the case from a wildcard.
func exceptionFor(runs []Case, wildcards []*regexp.Regexp) string {
	id := baselineID(runs[0].ID)
	matches := func(pattern *regexp.Regexp) bool { return pattern.MatchString(id) }
	isExcused := func(c Case) bool { return c.Expected == anyOutcome || c.Expected == omitted }
	if slices.ContainsFunc(runs, isExcused) || !slices.ContainsFunc(wildcards, matches) {
		return ""
	}
	return baselineLine(escapeID(id), Pass, nil)
}

func escapeID(id string) string { return specialInID.ReplaceAllString(baselineID(id), `\$0`) }

// baselineEntryFor is the line that allows each run of a case. It is empty if they need none.
func baselineEntryFor(runs []Case) string {
	needsLine := func(c Case) bool {
		return c.Status != Pass && !c.Tolerated && c.Expected != anyOutcome && c.Expected != omitted
	}
	if !slices.ContainsFunc(runs, needsLine) {
		return ""
	}
	first := &runs[0]
	id := escapeID(first.ID)
	var outcomes []string
	for _, c := range runs {
		for _, outcome := range append([]string{showOutcome(c.Status, c.failureModes())}, c.Retries...) {
			outcomes = appendNew(outcomes, oneLine(outcome))
		}
	}
	statusOf := func(outcome *string) string {
		status, _, _ := strings.Cut(*outcome, " ")
		return status
	}
	seen := " # seen: " + strings.Join(outcomes, " / ")
	switch {
	case len(outcomes) == 1:
		return baselineLine(id, first.Status, first.failureModes())
	case len(groupBy(outcomes, statusOf)) == 1:
		return baselineLine(id, first.Status, nil) + seen
	}
	return baselineLine(id, anyOutcome, nil) + seen
}

func baselineLine(id string, status Status, modes []failureMode) string {
	fields := []string{id, string(status)}
	if len(modes) > 0 {
		fields = append(fields, oneLine(showModes(modes)))
	}
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{fields}) // fails only if the builder does
	return strings.TrimSuffix(line.String(), "\n")
}
