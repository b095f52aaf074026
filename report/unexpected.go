package report

import (
	"slices"
	"strings"
)

func isUnexpected(c Case) bool { return c.Unexpected != "" }

// isExpected reports whether a baseline lists the case, and allows what happened.
func (c *Case) isExpected() bool { return c.Expected != "" && c.Expected != Pass && c.Unexpected == "" }

// unexpected opens a report with what differs from the baseline, and the cases whose retries disagreed.
func (l layout) unexpected() {
	surprises := grid{columns: []column{{title: "case"}, {title: "result", noWrap: true}, {title: "why"}}}
	flaky := grid{columns: []column{{title: "case"}, {title: "first run"}, {title: "alone"}}}
	for _, t := range l.targets {
		on := textIf(len(l.targets) > 1, " on "+t.letter)
		cases, _ := mostSevereFirst(t.cases, len(t.cases), func(c Case) bool { return isUnexpected(c) || c.Flaky }, func(c Case) int { return c.severity() })
		for _, c := range cases {
			if isUnexpected(c) {
				surprises.add(true, c.ID+on, strings.ToUpper(string(c.Status)), truncate(c.Unexpected, 300))
			}
			if c.Flaky {
				flaky.add(c.Alarming(), c.ID+on, showOutcome(c.Status, c.failureModes()), strings.Join(c.Retries, ", "))
			}
		}
	}
	section(l.page, "Unexpected results", surprises, l.limits.rows)
	section(l.page, "Flaky cases", flaky, l.limits.rows)
	if l.Baseline == nil {
		return
	}
	unmatched := l.Baseline.Unmatched
	if more := len(unmatched) - l.limits.rows; more > 0 {
		unmatched = append(slices.Clone(unmatched[:l.limits.rows]), plural(more, "more line")+" left out; the JSON has all.")
	}
	section(l.page, "Unmatched lines of the baseline", grid{}, 0, unmatched...)
}

// unexpectedFirst moves the groups that have an unexpected case to the front.
func unexpectedFirst[Group any](groups []Group, casesOf func(Group) []Case) []Group {
	var front, back []Group
	for _, group := range groups {
		if slices.ContainsFunc(casesOf(group), isUnexpected) {
			front = append(front, group)
		} else {
			back = append(back, group)
		}
	}
	return append(front, back...)
}
