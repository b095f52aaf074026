package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"iter"
	"slices"
	"strconv"
	"strings"
)

//go:embed filter.js
var filterScript string

// rowsAtFirst is how many cases the browser lays out when the page opens, and how many more for each click.
const rowsAtFirst = 200

// htmlCause is an entry of the summary.
type htmlCause struct {
	Number                          int
	Status, Title, Example, Command string
	// Cases link to the rows of the list.
	Cases iter.Seq[htmlLink]
}

type htmlLink struct {
	Text string
	// Target is the number of a row or a cause, or 0 for no link.
	Target int
	Class  string
}

// htmlCaseList is every case, by device. Its rows are made as they are written, to save memory.
type htmlCaseList struct {
	Devices  []string
	Statuses []Status
	Rows     iter.Seq[htmlCaseRow]
	PageSize int
}

type htmlCaseRow struct {
	Number               int
	ID, Statuses, Reason string
	Cells                []htmlLink
	// Folded is set if several devices agree.
	Folded, Hidden bool
}

// Script is the filter of the list of cases.
func (p *htmlPage) Script() template.JS { return template.JS(filterScript) }

// ScriptHash lets the page's policy allow that script and no other.
func (p *htmlPage) ScriptHash() string {
	sum := sha256.Sum256([]byte(filterScript))
	return base64.StdEncoding.EncodeToString(sum[:])
}

// htmlSummary adds the causes, and the list of cases that they link to.
func (l layout) htmlSummary(p *htmlPage) {
	rows := bySeverity(matchCases(l.targets))
	rowOfFailure := map[*Case]int{}
	for i, u := range rows {
		for _, c := range u {
			if c != nil && c.wentWrong() {
				rowOfFailure[c] = i + 1
			}
		}
	}
	groups := l.summarized()
	if len(groups) > 0 {
		p.heading(summaryTitle)
	}
	for _, entry := range l.summaryEntries(groups) {
		p.add(htmlBlock{Cause: &htmlCause{
			Number: entry.number, Status: string(entry.status), Title: oneLine(entry.title), Example: oneLine(truncate(entry.example, 500)),
			Command: commandLine(entry.command), Cases: linksToRows(entry.cases, rowOfFailure),
		}})
	}
	p.heading("Cases")
	p.HasFilter = true
	p.add(htmlBlock{Cases: l.caseList(rows)})
	p.heading("The run")
}

// linksToRows has one link for a case that failed on several devices.
func linksToRows(cases []*Case, rowOf map[*Case]int) iter.Seq[htmlLink] {
	return func(yield func(htmlLink) bool) {
		linked := map[int]bool{}
		for _, c := range cases {
			row := rowOf[c]
			if !linked[row] && !yield(htmlLink{Text: oneLine(c.labelledID()), Target: row}) {
				return
			}
			linked[row] = true
		}
	}
}

func (l layout) caseList(rows []caseByTarget) *htmlCaseList {
	list := &htmlCaseList{Devices: []string{"result"}, PageSize: rowsAtFirst}
	if len(l.targets) > 1 {
		list.Devices = mapSlice(l.targets, func(t *target) string { return oneLine(truncate(t.title(), 24)) })
	}
	for _, status := range slices.Backward(statuses) {
		if slices.ContainsFunc(l.Cases, func(c Case) bool { return c.Status == status }) {
			list.Statuses = append(list.Statuses, status)
		}
	}
	list.Rows = func(yield func(htmlCaseRow) bool) {
		shown := 0
		for i, u := range rows {
			row := l.caseRow(u)
			row.Number = i + 1
			row.Hidden = row.Folded || shown == rowsAtFirst
			if !row.Hidden {
				shown++
			}
			if !yield(row) {
				return
			}
		}
	}
	return list
}

func (l layout) caseRow(u caseByTarget) htmlCaseRow {
	row := htmlCaseRow{ID: oneLine(u.first().labelledID()), Folded: len(u) > 1 && u.agrees()}
	for _, c := range u {
		if c == nil {
			row.Cells = append(row.Cells, htmlLink{})
			continue
		}
		cell := htmlLink{Text: c.showStatus(), Class: textIf(c.Alarming(), "alarming") + textIf(c.Status == Skip && !c.Alarming(), "skipped")}
		if c.wentWrong() && (!c.isExpected() || l.Log) {
			cell.Target = l.causes.byCause[c.cause()].number
		}
		row.Cells = append(row.Cells, cell)
	}
	present := u.present()
	row.Statuses = strings.Join(mapSlice(present, func(c Case) string { return string(c.Status) }), " ")
	skipped := slices.IndexFunc(present, func(c Case) bool { return c.Status == Skip })
	if gravest := worst(present); gravest.wentWrong() {
		row.Reason = gravest.decidingFinding().brief()
	} else if skipped >= 0 {
		row.Reason = present[skipped].Reason
	}
	row.Reason = oneLine(truncate(row.Reason, 200))
	return row
}

// markExample lets the summary link to the detail that follows.
func (l layout) markExample(c *Case) {
	p, isHTML := l.page.(*htmlPage)
	if !isHTML {
		return
	}
	if group := l.causes.exemplifiedBy(c); group != nil {
		p.add(htmlBlock{Anchor: "detail-" + strconv.Itoa(group.number)})
	}
}
