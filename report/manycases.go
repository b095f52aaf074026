package report

import (
	"fmt"
	"slices"
	"strings"
)

// listsAll reports whether so many cases each get a line. Those of a sweep were asked for one by one.
func (l layout) listsAll(cases int) bool {
	const sweepAllowance = 5
	return cases <= l.limits.rows || len(l.Swept) > 0 && cases/sweepAllowance <= l.limits.rows
}

// worstItems keeps the most severe of the items that went wrong, and says what it left out.
func worstItems[T any](items []T, limit int, severity func(T) int) (kept []T, leftOut string) {
	kept, wrong := mostSevereFirst(items, limit, func(item T) bool { return severity(item) > 0 }, severity)
	var parts []string
	if wrong > limit {
		parts = append(parts, fmt.Sprintf("%d more that did not pass", wrong-limit))
	}
	if fine := len(items) - wrong; fine > 0 {
		parts = append(parts, fmt.Sprintf("%d that passed or were skipped", fine))
	}
	return kept, "Cases left out: " + strings.Join(parts, ", and ") + ". The formats html, csv and json list them."
}

// showStatusCounts sums up very many cases. Counts along each axis show what those that did not pass have in common.
func (l layout) showStatusCounts(cases []Case) {
	const maxValues = 24
	verdict, parts := countStatuses(cases)
	pairs := []Param{{"Cases", fmt.Sprintf("%d: %s", len(cases), strings.Join(parts, ", "))}}
	var ran []*Case
	for i := range cases {
		if cases[i].Status != Skip {
			ran = append(ran, &cases[i])
		}
	}
	if verdict != Skip && slices.ContainsFunc(cases, func(c Case) bool { return c.Status != Pass }) {
		pairs = append(pairs, Param{"Passed", "of those that ran, along each axis:"})
		for i, name := range axisNames(&cases[0]) {
			var counts []string
			for _, alike := range groupBy(ran, func(c **Case) string { return (*c).Axes[i].Value }) {
				passed := countFunc(alike, func(c *Case) bool { return c.Status == Pass })
				counts = append(counts, fmt.Sprintf("%s %d/%d", alike[0].Axes[i].Value, passed, len(alike)))
			}
			if len(counts) > maxValues {
				counts = append(counts[:maxValues], fmt.Sprintf("and %d more", len(counts)-maxValues))
			}
			pairs = append(pairs, Param{"", name + ": " + strings.Join(counts, ", ")})
		}
	}
	l.fields(pairs)
}
