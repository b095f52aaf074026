package report

import (
	"fmt"
	"slices"
	"strings"
)

// sideBySide has a column for each device: in one table for the plans that only check, and in one for each of the others.
func (l layout) sideBySide() {
	plans := groupBy(matchCases(l.targets), func(u *caseByTarget) string { return fmt.Sprintf("%q", append(axisNames(u.first()), u.first().Plan)) })
	if l.limits.failuresFirst {
		slices.SortStableFunc(plans, func(a, b []caseByTarget) int { return worst(allOf(b)).severity() - worst(allOf(a)).severity() })
	}
	var checked []caseByTarget
	for _, matched := range plans {
		if l.onlyChecks(allOf(matched)) {
			checked = append(checked, matched...)
		}
	}
	if len(checked) > 0 && !l.hasCaseList {
		l.deviceGrid(checked)
	}
	for _, matched := range unexpectedFirst(plans, allOf) {
		all := allOf(matched)
		switch {
		case l.onlyChecks(all):
		case len(matched) <= maxInFull && !l.limits.failuresFirst:
			for _, u := range matched {
				l.showHeading(u.first().ID, u.present())
				l.showTableWithNotes(l.callsByDevice(u), []caseByTarget{u}, u.callNotes())
			}
		default:
			l.showHeading(all[0].Plan, all)
			l.casesByDevice(matched)
		}
		for column, t := range l.targets {
			on := l
			own := columnOf(matched, column)
			on.deviceSuffix = " on " + t.title()
			if len(own) > 0 {
				on.ranking(own)
				on.drawCases(own, true)
				on.failures(own)
			}
		}
	}
}

func (l layout) deviceColumns() (columns []column) {
	// More names than this would not fit across a page, and the header gives each letter's.
	const maxNamed, namesWidth = 4, 36
	for _, t := range l.targets {
		title := t.letter
		if len(l.targets) <= maxNamed {
			title = truncate(t.title(), namesWidth/len(l.targets))
		}
		columns = append(columns, column{title: title, number: true})
	}
	return columns
}

// cells has one for each device.
func (u caseByTarget) cells(show func(*Case) string) []string {
	return mapSlice(u, func(c *Case) string {
		if c == nil {
			return ""
		}
		return show(c)
	})
}

// callKey includes the size, so that times on one line are for the same work.
type callKey struct {
	name, call string
	bytes      int64
}

func (r Row) key() callKey { return callKey{r.name(), r.Call, r.Bytes} }

func (l layout) callsByDevice(u caseByTarget) grid {
	g := grid{columns: append([]column{{title: "step"}, {title: "call", noWrap: true}, {title: "bytes", number: true}}, l.deviceColumns()...)}
	g.add(u.alarming(), append([]string{"result", "", ""}, u.cells((*Case).showStatus)...)...)
	var all Case
	for _, c := range u.present() {
		all.Rows = append(all.Rows, c.Rows...)
	}
	calls := groupBy(orderedRows(&all), (*Row).key)
	previous := ""
	for _, same := range calls[:min(len(calls), l.limits.rows)] {
		key := same[0].key()
		lead := []string{key.name, key.call, showBytes(key.bytes)}
		if key.name == previous {
			lead[0] = ""
		}
		previous = key.name
		g.add(false, append(lead, u.cells(func(c *Case) string {
			at := slices.IndexFunc(c.Rows, func(r Row) bool { return r.key() == key })
			switch {
			case at < 0:
				return ""
			case !c.hasRightData():
				return none
			case c.rate(c.Rows[at]) > 0:
				return noiseMark(c.Rows[at].HostNS) + c.markedRate(c.Rows[at]) + " GB/s"
			}
			return markedMedian(c.Rows[at].HostNS)
		})...)...)
	}
	if more := len(calls) - l.limits.rows; more > 0 {
		g.add(false, append([]string{"", fmt.Sprintf("(%d more in the JSON)", more), ""}, make([]string, len(u))...)...)
	}
	return g
}

// callNotes say why a cell has a time and no rate, and what to bear in mind about a rate.
func (u caseByTarget) callNotes() (notes []string) {
	for _, c := range u.present() {
		// What an overlap hid is one device's figure, and would be taken for all.
		rows := slices.DeleteFunc(orderedRows(&c), func(r Row) bool { return r.Call == "overlap" })
		for _, note := range rowNotes(&c, rows) {
			if note != noiseNote && note != disturbedNote {
				notes = appendNew(notes, note)
			}
		}
	}
	return notes
}

func (l layout) casesByDevice(matched []caseByTarget) {
	g := grid{columns: append(axisColumns(matched[0].first()), l.deviceColumns()...)}
	listed := matched
	notes := []string{"A time is the median loop of a case that passed."}
	if !l.listsAll(len(matched)) {
		var pairs []Param
		for column, t := range l.targets {
			own := columnOf(matched, column)
			if _, parts := countStatuses(own); len(own) > 0 {
				pairs = append(pairs, Param{"On " + t.letter, plural(len(own), "case") + ": " + strings.Join(parts, ", ")})
			}
		}
		l.fields(pairs)
		var leftOut string
		listed, leftOut = worstItems(matched, l.limits.rows, caseByTarget.severity)
		if len(listed) == 0 {
			notes = nil
		}
		notes = append(notes, leftOut)
	}
	for _, u := range listed {
		g.add(u.alarming(), append(axisCells(u.first()), u.cells(func(c *Case) string {
			if c.hasRightData() && len(c.loopSamples()) > 0 {
				return c.showStatus() + " " + c.markedLoop()
			}
			return c.showStatus()
		})...)...)
	}
	l.showTableWithNotes(g, matched, append(notes, markedLoopNotes(allOf(listed))...))
}

// showTableWithNotes shows a table, and what could make its columns unlike each other.
func (l layout) showTableWithNotes(g grid, matched []caseByTarget, notes []string) {
	var all []Case
	var different []string
	gaps := false
	for _, u := range matched {
		cases := u.present()
		all = append(all, cases...)
		gaps = gaps || len(cases) < len(u)
		for i := range cases {
			for _, difference := range l.differences(&cases[0], l.Results, &cases[i]) {
				different = appendNew(different, difference.Name)
			}
		}
	}
	if len(g.rows) > 0 {
		l.table(g)
	}
	if len(different) > 0 {
		notes = append(notes, "The columns differ in "+strings.Join(different, ", ")+".")
	}
	if gaps {
		notes = append(notes, "An empty cell is a case that was not run there.")
	}
	l.notes(slices.Concat(notes, skipNotes(all), timingNotes(all, g)))
}

// differences lists what makes one of the cases another job than a case of other results.
func (r *Results) differences(c *Case, others *Results, other *Case) (different []Param) {
	for _, p := range c.Params {
		if at := slices.IndexFunc(other.Params, func(o Param) bool { return o.Name == p.Name }); at >= 0 && other.Params[at] != p {
			different = append(different, Param{p.Name, "was " + truncate(p.Value, 40) + " and is " + truncate(other.Params[at].Value, 40)})
		}
	}
	a := r.sourceOf(c)
	b := others.sourceOf(other)
	if a.Text != b.Text && a.Text != "" && b.Text != "" && a.plainText() != b.plainText() {
		different = append(different, Param{"the plan's text", "changed"})
	}
	return different
}

func (r *Results) sourceOf(c *Case) Source {
	for _, s := range r.runs()[c.Run].Plans {
		if s.Name == c.Plan {
			return s
		}
	}
	return Source{}
}
