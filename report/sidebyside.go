package report

import (
	"fmt"
	"slices"
	"strings"
)

// sideBySide shows each plan as one table with a column for each device.
func (l layout) sideBySide() {
	plans := gather(lineUp(l.targets), func(u *lineup) string { return fmt.Sprintf("%q", append(axisNames(u.first()), u.first().Plan)) })
	if l.room.terse {
		slices.SortStableFunc(plans, func(a, b []lineup) int { return worst(allOf(b)).gravity() - worst(allOf(a)).gravity() })
	}
	for _, lineups := range plans {
		all := allOf(lineups)
		if len(lineups) <= mostInFull && !l.room.terse {
			for _, u := range lineups {
				l.introduce(u.first().ID, u.present())
				l.annotated(l.callsByDevice(u), []lineup{u}, u.callNotes())
			}
		} else {
			l.introduce(all[0].Plan, all)
			l.casesByDevice(lineups)
		}
		for column, t := range l.targets {
			on, own := l, columnOf(lineups, column)
			on.where, on.room.details = " on "+t.title(), max(l.room.details/len(l.targets), 1)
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
	const mostNamed, nameRoom = 4, 36
	for _, t := range l.targets {
		title := t.letter
		if len(l.targets) <= mostNamed {
			title = clip(t.title(), nameRoom/len(l.targets))
		}
		columns = append(columns, column{title: title, number: true})
	}
	return columns
}

// cells has one for each device.
func (u lineup) cells(show func(*Case) string) []string {
	cells := make([]string, len(u))
	for i, c := range u {
		if c != nil {
			cells[i] = show(c)
		}
	}
	return cells
}

// callKey includes the size, so that times on one line are for the same work.
type callKey struct {
	name, call string
	bytes      int64
}

func (r Row) key() callKey { return callKey{r.name(), r.Call, r.Bytes} }

func (l layout) callsByDevice(u lineup) grid {
	g := grid{columns: append([]column{{title: "step"}, {title: "call", rigid: true}, {title: "bytes", number: true}}, l.deviceColumns()...)}
	g.add(u.alarming(), append([]string{"result", "", ""}, u.cells((*Case).showStatus)...)...)
	var all Case
	for _, c := range u.present() {
		all.Rows = append(all.Rows, c.Rows...)
	}
	calls, previous := gather(orderedRows(&all), (*Row).key), ""
	for _, same := range calls[:min(len(calls), l.room.rows)] {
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
			case !c.rightData():
				return none
			case c.rate(c.Rows[at]) > 0:
				return shakyMark(c.Rows[at].HostNS) + c.markedRate(c.Rows[at]) + " GB/s"
			}
			return markedMedian(c.Rows[at].HostNS)
		})...)...)
	}
	if more := len(calls) - l.room.rows; more > 0 {
		g.add(false, append([]string{"", fmt.Sprintf("(%d more in the JSON)", more), ""}, make([]string, len(u))...)...)
	}
	return g
}

// callNotes say why a cell has a time and no rate, and what to bear in mind about a rate.
func (u lineup) callNotes() (notes []string) {
	for _, c := range u.present() {
		// What an overlap hid is one device's figure, and would be taken for all.
		rows := slices.DeleteFunc(orderedRows(&c), func(r Row) bool { return r.Call == "overlap" })
		for _, note := range rowNotes(&c, rows) {
			if note != shakyNote && note != disturbedNote {
				notes = appendNew(notes, note)
			}
		}
	}
	return notes
}

func (l layout) casesByDevice(lineups []lineup) {
	g := grid{columns: append(axisColumns(lineups[0].first()), l.deviceColumns()...)}
	listed, notes := lineups, []string{"A time is the median loop of a case that passed."}
	if !l.listsAll(len(lineups)) {
		var pairs []Param
		for column, t := range l.targets {
			own := columnOf(lineups, column)
			if _, parts := tally(own); len(own) > 0 {
				pairs = append(pairs, Param{"On " + t.letter, plural(len(own), "case") + ": " + strings.Join(parts, ", ")})
			}
		}
		l.fields(pairs)
		var leftOut string
		if listed, leftOut = shortlist(lineups, l.room.rows, lineup.gravity); len(listed) == 0 {
			notes = nil
		}
		notes = append(notes, leftOut)
	}
	for _, u := range listed {
		g.add(u.alarming(), append(axisCells(u.first()), u.cells(func(c *Case) string {
			if c.rightData() && len(c.loopSamples()) > 0 {
				return c.showStatus() + " " + c.markedLoop()
			}
			return c.showStatus()
		})...)...)
	}
	l.annotated(g, lineups, append(notes, markedLoopNotes(allOf(listed))...))
}

// annotated shows a table, and what could make its columns unlike each other.
func (l layout) annotated(g grid, lineups []lineup, notes []string) {
	var all []Case
	var unlike []string
	gaps := false
	for _, u := range lineups {
		cases := u.present()
		all, gaps = append(all, cases...), gaps || len(cases) < len(u)
		for i := range cases {
			for _, difference := range l.differences(&cases[0], l.Results, &cases[i]) {
				unlike = appendNew(unlike, difference.Name)
			}
		}
	}
	if len(g.rows) > 0 {
		l.table(g)
	}
	if len(unlike) > 0 {
		notes = append(notes, "The columns differ in "+strings.Join(unlike, ", ")+".")
	}
	if gaps {
		notes = append(notes, "An empty cell is a case that was not run there.")
	}
	if notes = slices.Concat(notes, skipNotes(all), timingNotes(all, g)); len(notes) > 0 {
		l.notes(notes)
	}
}

// differences lists what makes one of the cases another job than a case of other results.
func (r *Results) differences(c *Case, others *Results, other *Case) (unlike []Param) {
	for _, p := range c.Params {
		if at := slices.IndexFunc(other.Params, func(o Param) bool { return o.Name == p.Name }); at >= 0 && other.Params[at] != p {
			unlike = append(unlike, Param{p.Name, "was " + clip(p.Value, 40) + " and is " + clip(other.Params[at].Value, 40)})
		}
	}
	if a, b := r.sourceOf(c), others.sourceOf(other); a.Text != b.Text && a.Text != "" && b.Text != "" && a.plainText() != b.plainText() {
		unlike = append(unlike, Param{"the plan's text", "changed"})
	}
	return unlike
}

func (r *Results) sourceOf(c *Case) Source {
	for _, s := range r.runs()[c.Run].Plans {
		if s.Name == c.Plan {
			return s
		}
	}
	return Source{}
}
