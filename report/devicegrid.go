package report

import (
	"fmt"
	"slices"
	"strings"
)

// agrees reports whether the case ran on every device, with one result.
func (u caseByTarget) agrees() bool {
	return !slices.Contains(u, nil) && !slices.ContainsFunc(u, func(c *Case) bool { return c.showStatus() != u[0].showStatus() })
}

// bySeverity puts the rows with the gravest failures first.
func bySeverity(rows []caseByTarget) []caseByTarget {
	sorted, _ := mostSevereFirst(rows, len(rows), func(caseByTarget) bool { return true }, caseByTarget.severity)
	return sorted
}

// deviceGrid is the cases by the devices. The rows that agree are only counted.
func (l layout) deviceGrid(matched []caseByTarget) {
	var differing, agreeing []caseByTarget
	for _, u := range matched {
		if u.agrees() {
			agreeing = append(agreeing, u)
		} else {
			differing = append(differing, u)
		}
	}
	g := grid{columns: append([]column{{title: "case"}}, l.deviceColumns()...)}
	for _, u := range bySeverity(differing)[:min(len(differing), l.limits.rows)] {
		g.add(u.alarming(), append([]string{u.first().labelledID()}, u.cells((*Case).showStatus)...)...)
	}
	var notes []string
	if more := len(differing) - len(g.rows); more > 0 {
		notes = append(notes, fmt.Sprintf("Left out: %s on which the devices differ. The format html lists them.", plural(more, "more case")))
	}
	if len(agreeing) > 0 {
		_, counts := countStatuses(columnOf(agreeing, 0))
		notes = append(notes, fmt.Sprintf("The devices agree on %s: %s.", plural(len(agreeing), "case"), strings.Join(counts, ", ")))
	}
	l.heading("Cases by device")
	l.showTableWithNotes(g, matched, notes)
}

// labelledID is the id, and then any size that reads better as the plan wrote it.
func (c *Case) labelledID() string {
	sizes := showParams(c.sizedAxes())
	return c.ID + textIf(sizes != "", " ("+sizes+")")
}
