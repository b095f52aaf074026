package report

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Render writes the comparison as a table, markdown or jira.
func (c *Comparison) Render(w io.Writer, format string, options Options) error {
	switch format {
	case "table":
		var out bytes.Buffer
		p, rows := &textPage{&out, options.Color}, terminalRoom.rows
		if options.Log {
			rows = unlimitedRoom.rows
		}
		c.body(p, rows)
		p.verdict(c.summary())
		return writeText(w, out.String())
	case "markdown", "jira":
		p := newTicketPage(format, c.before, c.after)
		p.verdict(c.summary())
		c.body(p, terminalRoom.rows)
		p.resume("The rest is left out, to fit a ticket.", p.most)
		return writeText(w, p.out.String())
	}
	return fmt.Errorf("a comparison has no format %q; choose from table, markdown, jira", format)
}

func (c *Comparison) summary() (Status, string) {
	failing, tested := c.newlyFailing(), c.count(slower, suspect, faster, unchanged)
	text := plural(failing, "case") + " newly failing; no times were compared"
	if tested > 0 {
		text = fmt.Sprintf("%s newly failing; %d of %s slower by over %.4g%%", plural(failing, "case"), c.count(slower), plural(tested, "row"), 100*c.threshold)
	}
	stillFailing, gone := 0, 0
	c.eachCase(func(p *casePair) {
		if len(p.after) == 0 {
			gone++
		} else if worst(p.after).Alarming() && !p.newlyFails() {
			stillFailing++
		}
	})
	for _, more := range []struct {
		n    int
		what string
	}{
		{c.count(suspect), "in doubt"}, {c.count(faster), "faster"}, {c.count(tooFew), "with too few samples"},
		{c.count(unlike), "not alike"}, {stillFailing, "still failing"}, {gone, "only in old"},
	} {
		if more.n > 0 {
			text += fmt.Sprintf(", %d %s", more.n, more.what)
		}
	}
	if c.Regressed() {
		return Fail, text
	}
	return Pass, text
}

func (c *Comparison) body(p page, rows int) {
	for _, pair := range c.pairs {
		if len(c.pairs) > 1 {
			p.heading("On " + slices.Concat(pair.after, pair.before)[0].device.Name)
			p.paragraph("")
		}
		showVerdicts(p, pair.cases, rows)
		c.showTimes(p, pair.cases, rows)
		c.showEnvironment(p, pair)
		showOneSided(p, pair.cases, rows)
	}
	if missing := slices.Concat(c.before.Missing, c.after.Missing); len(missing) > 0 {
		p.notes(missing)
	}
}

// section shows the first rows of a table that has any.
func section(p page, title string, g grid, most int, notes ...string) {
	if len(g.rows) > most {
		notes = append(notes, plural(len(g.rows)-most, "more line")+" left out; the table has all with --log.")
		g.rows = g.rows[:most]
	}
	if len(g.rows)+len(notes) > 0 {
		p.heading(title)
	}
	if len(g.rows) > 0 {
		p.table(g)
	}
	if len(notes) > 0 {
		p.notes(notes)
	}
}

func showVerdicts(p page, cases []casePair, most int) {
	g := grid{columns: []column{{title: "case"}, {title: "old", rigid: true}, {title: "new", rigid: true}, {title: "why"}}}
	for _, alarming := range []bool{true, false} {
		for _, c := range cases {
			if !c.verdictChanged() || c.newlyFails() != alarming {
				continue
			}
			before, now := none, worst(c.after)
			if len(c.before) > 0 {
				before = worst(c.before).showStatus()
			}
			why := now.Reason
			if len(now.Findings) > 0 {
				why = now.Findings[0].headline()
			}
			g.add(alarming, c.id, before, now.showStatus(), clip(why, 120))
		}
	}
	section(p, "Changed verdicts", g, most)
}

func (c *Comparison) showTimes(p page, cases []casePair, most int) {
	type line struct {
		id string
		rowChange
	}
	var all []line
	var notes []string
	for _, pair := range cases {
		for _, r := range pair.rows {
			all = append(all, line{pair.id, r})
		}
	}
	has := func(o outcome) bool { return slices.ContainsFunc(all, func(l line) bool { return l.outcome == o }) }
	if has(suspect) {
		notes = append(notes, fmt.Sprintf("slower? A busy machine could explain it. To be sure, compare folders of %d runs each.", enoughRuns))
	}
	if has(tooFew) {
		loops := fewestSamples
		for leastChance(loops, loops) >= 0.05/float64(len(all)+c.tests) {
			loops++
		}
		notes = append(notes, fmt.Sprintf("Some rows have too few samples to test; run both sides with --loops %d or more.", loops))
	}
	for _, same := range gather(cases, func(c *casePair) string { return c.notTimed }) {
		if same[0].notTimed != "" {
			notes = append(notes, fmt.Sprintf("No times are compared for %s that %s, such as %s.", plural(len(same), "case"), same[0].notTimed, same[0].id))
		}
	}
	if len(all) > most {
		order := []outcome{slower, suspect, faster, unlike, unchanged, tooFew}
		slices.SortStableFunc(all, func(a, b line) int { return slices.Index(order, a.outcome) - slices.Index(order, b.outcome) })
		notes = append(notes, plural(len(all)-most, "more row")+" left out, the least changed; the table has all with --log.")
		all = all[:most]
	}
	for _, same := range gather(all, func(l *line) string { return l.id }) {
		g := grid{columns: []column{
			{title: "step"}, {title: "call", rigid: true}, {title: "old", number: true}, {title: "new", number: true},
			{title: "change", number: true}, {title: "p", number: true}, {title: "verdict"},
		}}
		for _, l := range same {
			g.add(l.outcome == slower, l.cells()...)
		}
		section(p, "Times of "+same[0].id, g, most)
	}
	if len(notes) > 0 {
		p.notes(notes)
	}
}

func (r rowChange) cells() []string {
	change, p, verdict := none, none, string(r.outcome)
	if r.outcome == unlike {
		verdict += ": " + r.why
	} else if min(len(r.before.HostNS), len(r.after.HostNS)) >= fewestForRatio {
		change = fmt.Sprintf("%+.0f%%", 100*(median(r.after.HostNS)/median(r.before.HostNS)-1))
	}
	if r.outcome != unlike && r.outcome != tooFew {
		if p = fmt.Sprintf("%.3f", r.p); r.p < 0.001 {
			p = "<0.001"
		}
	}
	return []string{cmp.Or(r.before.name(), r.after.name()), cmp.Or(r.before.Call, r.after.Call), showMedian(r.before.HostNS), showMedian(r.after.HostNS), change, p, verdict}
}

// facts are what may differ between two sides, always in the same order.
func (s side) facts() []Param {
	d := s[0].device
	ofRuns := func(fact func(Results) string) string {
		var values []string
		for _, t := range s {
			for _, run := range t.runs {
				values = appendNew(values, fact(run))
			}
		}
		return strings.Join(values, "; ")
	}
	return []Param{
		{"device", d.Name}, {"driver", d.Driver}, {"OpenCL", d.Version}, {"platform", d.Platform + ", " + d.PlatformVersion},
		{"host", ofRuns(func(r Results) string { return r.Host.describe() })},
		{"clplan", ofRuns(func(r Results) string { return r.Version })},
		{"seed", ofRuns(func(r Results) string { return fmt.Sprint(r.Seed) })},
		{"settings", ofRuns(func(r Results) string { return commandLine(r.settings()) })},
	}
}

func (c *Comparison) showEnvironment(p page, pair devicePair) {
	if pair.before == nil || pair.after == nil {
		return
	}
	g := grid{columns: []column{{title: "what", rigid: true}, {title: "old"}, {title: "new"}}}
	before, after := pair.before.facts(), pair.after.facts()
	for i := range before {
		if before[i] != after[i] {
			g.add(false, before[i].Name, cmp.Or(before[i].Value, none), cmp.Or(after[i].Value, none))
		}
	}
	var notes []string
	for _, both := range pair.cases {
		if !both.onBothSides() {
			continue
		}
		for _, difference := range c.before.differences(&both.before[0], c.after, &both.after[0]) {
			if len(notes) < 10 {
				notes = appendNew(notes, fmt.Sprintf("In %s, %s %s.", both.after[0].Plan, difference.Name, difference.Value))
			}
		}
	}
	if len(g.rows) == 0 {
		notes = append(notes, fmt.Sprintf("The same on both sides: %s, driver %s, and the host, clplan and settings.", before[0].Value, before[1].Value))
	} else if before[0] == after[0] {
		notes = append(notes, "Both ran on "+before[0].Value+".")
	}
	section(p, "Environment", g, len(g.rows), notes...)
}

func showOneSided(p page, cases []casePair, most int) {
	g := grid{columns: []column{{title: "case"}, {title: "only in"}, {title: "result"}}}
	for _, c := range cases {
		if len(c.after) == 0 {
			g.add(false, c.id, "old", worst(c.before).showStatus())
		} else if len(c.before) == 0 {
			g.add(c.newlyFails(), c.id, "new", worst(c.after).showStatus())
		}
	}
	section(p, "Cases on one side only", g, most)
}
