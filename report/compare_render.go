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
		p := &textPage{&out, options.Color}
		c.body(p, terminalLimits.unless(options.Log).rows)
		p.verdict(c.summary())
		return writeText(w, out.String())
	case "markdown", "jira":
		p := newTicketPage(format, c.before, c.after)
		p.verdict(c.summary())
		c.body(p, terminalLimits.rows)
		p.resume("The rest is left out, to fit a ticket.")
		return writeText(w, p.out.String())
	}
	return fmt.Errorf("a comparison has no format %q; choose from table, markdown, jira", format)
}

func (c *Comparison) summary() (Status, string) {
	failing := plural(c.countCases(newlyFailing), "case") + " " + string(newlyFailing)
	for _, other := range []setback{failingWorse, failingOtherwise, newlySkipped, missingFromNew} {
		if n := c.countCases(other); n > 0 {
			failing += fmt.Sprintf(", %d %s", n, other)
		}
	}
	tested := c.count(slower, maybeSlower, faster, unchanged)
	text := failing + "; no times were compared"
	if tested > 0 {
		text = fmt.Sprintf("%s; %d of %s slower by over %.4g%%", failing, c.count(slower), plural(tested, "row"), 100*c.threshold)
	}
	stillFailing := countFunc(c.cases, func(p *casePair) bool { return len(p.after) > 0 && worst(p.after).Alarming() && !p.isWorse() })
	for _, more := range []struct {
		n    int
		what string
	}{
		{c.count(maybeSlower), "in doubt"}, {c.count(faster), "faster"}, {c.count(tooFew), "with too few samples"},
		{c.count(notCompared), "not alike"}, {stillFailing, "still failing"},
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
	p.notes(slices.Concat(c.before.Missing, c.after.Missing))
}

// section shows the first rows of a table that has any.
func section(p page, title string, g grid, limit int, notes ...string) {
	if len(g.rows) > limit {
		notes = append(notes, plural(len(g.rows)-limit, "more line")+" left out; the table has all with --log.")
		g.rows = g.rows[:limit]
	}
	if len(g.rows)+len(notes) > 0 {
		p.heading(title)
	}
	if len(g.rows) > 0 {
		p.table(g)
	}
	p.notes(notes)
}

func showVerdicts(p page, cases []*casePair, limit int) {
	g := grid{columns: []column{{title: "case"}, {title: "old", noWrap: true}, {title: "new", noWrap: true}, {title: "why"}}}
	for _, alarming := range []bool{true, false} {
		for _, c := range cases {
			if !c.verdictChanged() || c.isWorse() != alarming {
				continue
			}
			before := none
			now := worst(c.after)
			if len(c.before) > 0 {
				before = worst(c.before).showStatus()
			}
			why := now.Reason
			if len(now.Findings) > 0 {
				why = now.Findings[0].headline()
			}
			why = truncate(why, 120)
			if c.setback() == failingOtherwise {
				now = &c.after[slices.IndexFunc(c.after, c.failsInNewWay)]
				why = fmt.Sprintf("now %s; it was %s", showModes(now.failureModes()), showModes(worst(c.before).failureModes()))
			}
			if c.setback() == newlySkipped {
				now = &c.after[slices.IndexFunc(c.after, func(run Case) bool { return run.Status == Skip })]
				why = truncate(now.Reason, 120)
			}
			g.add(alarming, c.id, before, now.showStatus(), why)
		}
	}
	section(p, "Changed verdicts", g, limit)
}

func (c *Comparison) showTimes(p page, cases []*casePair, limit int) {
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
	if has(maybeSlower) {
		notes = append(notes, fmt.Sprintf("slower? A busy machine could explain it. To be sure, compare folders of %d runs each.", enoughRuns))
	}
	if has(tooFew) {
		loops := minTestSamples
		for smallestP(loops, loops) >= 0.05/float64(len(all)+c.tests) {
			loops++
		}
		notes = append(notes, fmt.Sprintf("Some rows have too few samples to test; run both sides with --loops %d or more.", loops))
	}
	for _, same := range groupBy(cases, func(c **casePair) string { return (*c).notTimed }) {
		if same[0].notTimed != "" {
			notes = append(notes, fmt.Sprintf("No times are compared for %s that %s, such as %s.", plural(len(same), "case"), same[0].notTimed, same[0].id))
		}
	}
	if len(all) > limit {
		order := []outcome{slower, maybeSlower, faster, notCompared, unchanged, tooFew}
		slices.SortStableFunc(all, func(a, b line) int { return slices.Index(order, a.outcome) - slices.Index(order, b.outcome) })
		notes = append(notes, plural(len(all)-limit, "more row")+" left out, the least changed; the table has all with --log.")
		all = all[:limit]
	}
	for _, same := range groupBy(all, func(l *line) string { return l.id }) {
		g := grid{columns: []column{
			{title: "step"}, {title: "call", noWrap: true}, {title: "old", number: true}, {title: "new", number: true},
			{title: "change", number: true}, {title: "p", number: true}, {title: "verdict"},
		}}
		for _, l := range same {
			g.add(l.outcome == slower, l.cells()...)
		}
		section(p, "Times of "+same[0].id, g, limit)
	}
	p.notes(notes)
}

func (r rowChange) cells() []string {
	change := none
	p := none
	verdict := string(r.outcome)
	if r.outcome == notCompared {
		verdict += ": " + r.why
	} else if min(len(r.before.HostNS), len(r.after.HostNS)) >= minRatioSamples {
		change = fmt.Sprintf("%+.0f%%", 100*(median(r.after.HostNS)/median(r.before.HostNS)-1))
	}
	if r.outcome != notCompared && r.outcome != tooFew {
		p = fmt.Sprintf("%.3f", r.p)
		if r.p < 0.001 {
			p = "<0.001"
		}
	}
	return []string{cmp.Or(r.before.name(), r.after.name()), cmp.Or(r.before.Call, r.after.Call), showMedian(r.before.HostNS), showMedian(r.after.HostNS), change, p, verdict}
}

// environment are what may differ between two sides, always in the same order.
func (s side) environment() []Param {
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
	g := grid{columns: []column{{title: "what", noWrap: true}, {title: "old"}, {title: "new"}}}
	before := pair.before.environment()
	after := pair.after.environment()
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

func showOneSided(p page, cases []*casePair, limit int) {
	g := grid{columns: []column{{title: "case"}, {title: "only in"}, {title: "result"}}}
	for _, c := range cases {
		if len(c.after) == 0 {
			g.add(true, c.id, "old", worst(c.before).showStatus())
		}
	}
	for _, c := range cases {
		if len(c.before) == 0 {
			g.add(c.isWorse(), c.id, "new", worst(c.after).showStatus())
		}
	}
	section(p, "Cases on one side only", g, limit)
}
