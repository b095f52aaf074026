package report

import (
	"slices"
	"strconv"
	"strings"
)

// showsTimes is false for a case that only checks data, unless the command line asks for times.
func (l layout) showsTimes(c *Case) bool {
	run := l.runs()[c.Run]
	switch {
	case l.Log || len(run.Swept) > 0 || slices.Contains(run.Command, "--loops"):
		return true
	case c.Warmup > 0 || c.Ranking != nil || c.Status == Slow:
		return true
	case strings.HasPrefix(l.sourceOf(c).File, "bundled/"):
		return false // every bundled plan that times has a warm-up; the others loop to catch a race
	}
	onlyTimes := c.Status == Pass && c.Checks == 0
	return onlyTimes || c.Loops > 1 || slices.ContainsFunc(c.Rows, func(r Row) bool { return len(r.HostNS) > 1 || r.Call == "overlap" })
}

// onlyChecks reports whether none of the cases shows its times.
func (l layout) onlyChecks(cases []Case) bool {
	for i := range cases {
		if l.showsTimes(&cases[i]) {
			return false
		}
	}
	return true
}

// untimedCalls is a case's table of calls, without the columns of times.
func (l layout) untimedCalls(c *Case, rows []Row) {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return r.Call == "loop" })
	l.table(callTable(c, rows).only("step", "call", "bytes", "check"))
	l.notes(answerNotes(rows))
}

// only keeps the columns with these titles.
func (g grid) only(titles ...string) grid {
	kept := grid{alarming: g.alarming, rows: make([][]string, len(g.rows))}
	for i, c := range g.columns {
		if !slices.Contains(titles, c.title) {
			continue
		}
		kept.columns = append(kept.columns, c)
		for r, row := range g.rows {
			kept.rows[r] = append(kept.rows[r], row[i])
		}
	}
	return kept
}

// untimedOverview has a line for each case.
func untimedOverview(cases []Case) grid {
	g := grid{columns: append(axisColumns(&cases[0]), column{title: "result", noWrap: true}, column{title: "checks", number: true})}
	for i := range cases {
		c := &cases[i]
		g.add(c.Alarming(), append(axisCells(c), c.showStatus(), strconv.Itoa(c.Checks))...)
	}
	return g
}

// listPlans gives one line to each of many plans that only check.
func (l layout) listPlans(plans [][]Case) {
	g := grid{columns: []column{{title: "plan"}, {title: "cases"}, {title: "checks", number: true}}}
	var skipped []Case
	for _, cases := range plans {
		checks := 0
		for _, c := range cases {
			checks += c.Checks
			if c.Status == Skip {
				skipped = append(skipped, c)
			}
		}
		_, counts := countStatuses(cases)
		g.add(worst(cases).Alarming(), cases[0].Plan, strings.Join(counts, ", "), strconv.Itoa(checks))
	}
	if len(plans) > 0 {
		l.table(g)
		l.notes(skipNotes(skipped))
	}
}
