package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const disturbedNote = "Timings are disturbed: other cases were running at the same time."

// detail shows one case in full.
func (l layout) detail(c *Case) {
	l.markExample(c)
	l.showHeading(c.ID+l.deviceSuffix, []Case{*c})
	if rows := orderedRows(c); len(rows) > 0 && !l.showsTimes(c) {
		l.untimedCalls(c, rows)
	} else if len(rows) > 0 {
		l.table(callTable(c, rows))
		l.notes(append(answerNotes(rows), rowNotes(c, rows)...))
		l.drawCalls(c, rows)
		if l.Log {
			l.samples(rows)
		}
	}
	l.printed(c)
	l.findings(c)
	l.verdict(c.Status, c.ID+l.deviceSuffix+c.outcome())
	l.paragraph("")
}

// outcome follows a case's id in its verdict.
func (c *Case) outcome() string {
	text := ""
	switch {
	case c.Status == Pass:
		text = ", " + showChecks(c.Checks)
	case c.Status == Fail && c.Failures > 0:
		text = fmt.Sprintf(", %d of %s failed", c.Failures, plural(c.Checks, "check"))
	case c.Status == Slow:
		text = ", " + showChecks(c.Checks) + ", too slow for its budget"
	case len(c.Findings) == 0:
		text = ": " + c.Reason
	}
	return text + c.showQualifiers()
}

func orderedRows(c *Case) []Row {
	place := func(r Row) int {
		if r.Call == "loop" {
			return 2
		}
		return slices.Index([]string{"setup", "steps", "", "teardown"}, r.Section)
	}
	return slices.SortedStableFunc(slices.Values(slices.Concat(c.Rows, c.Untimed)), func(a, b Row) int {
		return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(a.Step, b.Step))
	})
}

// name is a step's label, after its number if it is in the loop.
func (r Row) name() string {
	if r.Section != "steps" || r.Call == "loop" {
		return r.Label
	}
	return strconv.Itoa(r.Step) + " " + r.Label
}

func callTable(c *Case, rows []Row) grid {
	// A step whose size or label changes each time would otherwise fill pages.
	const maxRowsPerStep = 12
	g := grid{columns: []column{
		{title: "step"}, {title: "call", noWrap: true}, {title: "bytes", number: true}, {title: "median", number: true},
		{title: "spread", number: true}, {title: "GB/s", number: true}, {title: "device", number: true}, {title: "check", noWrap: true},
	}}
	for _, step := range groupAdjacent(rows, func(r *Row) string { return fmt.Sprint(r.Section, r.Step, r.Call == "loop") }) {
		previous := ""
		omitted := 0
		for i, r := range step {
			if i >= maxRowsPerStep && r.Failures == 0 {
				omitted++
				continue
			}
			name := r.name()
			if name == previous {
				name = ""
			}
			previous = r.name()
			g.add(r.Failures > 0 && c.Alarming(), name, r.Call, showBytes(r.Bytes), markedMedian(r.HostNS), spread(r.HostNS), c.markedRate(r), showMedian(r.DeviceNS), showCheck(r))
		}
		if omitted > 0 {
			g.add(false, "", fmt.Sprintf("(%d more in the JSON)", omitted), "", "", "", "", "", "")
		}
	}
	return g
}

func (c *Case) markedRate(r Row) string {
	if c.rate(r) == 0 {
		return none
	}
	return caveatMark(r) + showRate(c.rate(r))
}

// caveatMark goes before a figure that comes with a caveat.
func caveatMark(r Row) string { return textIf(r.Caveat != "", "*") }

func showCheck(r Row) string {
	switch {
	case r.Failures > 0:
		return fmt.Sprintf("FAIL %d/%d", r.Failures, r.Checks)
	case r.Checks > 0:
		return "ok"
	}
	return ""
}

// answerNotes says what the queries gave.
func answerNotes(rows []Row) []string {
	var notes []string
	for _, r := range rows {
		if r.Answers != nil {
			notes = append(notes, r.name()+": "+strings.Join(r.Answers, ", then "))
		}
	}
	return notes
}

func rowNotes(c *Case, rows []Row) []string {
	var texts []string
	steps := map[string][]string{}
	note := func(r Row, text string) {
		if r.Call == "loop" {
			texts = append(texts, strings.Replace(text, "%s", "the whole loop", 1))
			return
		}
		if steps[text] == nil {
			texts = append(texts, text)
		}
		steps[text] = slices.Compact(append(steps[text], strconv.Itoa(r.Step)))
	}
	for _, r := range rows {
		if !c.hasRightData() || len(r.HostNS) == 0 {
			continue
		}
		if r.Call == "overlap" {
			note(r, describeOverlap(r))
		}
		switch {
		case r.NoRate != "":
			note(r, "No rate in %s: "+r.NoRate+".")
		case r.Caveat != "" && c.rate(r) > 0:
			note(r, "* In %s, "+r.Caveat+".")
		case r.Caveat != "":
			note(r, "In %s, "+r.Caveat+".")
		}
	}
	for i, text := range texts {
		noun := "step" + textIf(len(steps[text]) > 1, "s") + " "
		texts[i] = strings.Replace(text, "%s", noun+strings.Join(steps[text], ", "), 1)
	}
	if slices.ContainsFunc(rows, func(r Row) bool { return isNoisy(r.HostNS) }) {
		texts = append(texts, noiseNote)
	}
	if !c.hasRightData() && slices.ContainsFunc(rows, func(r Row) bool { return len(r.HostNS) > 0 }) {
		texts = append(texts, "No rates: in a case that did not pass, a call may not have moved its data.")
	}
	if c.Disturbed {
		texts = append(texts, disturbedNote)
	}
	return texts
}

func describeOverlap(r Row) string {
	if len(r.Overlap) == 0 {
		return "In %s, there are no credible device times to tell what the overlap hid."
	}
	of := func(field func(OverlapSample) int64) float64 { return median(mapSlice(r.Overlap, field)) }
	text := "In %s, device " + showTime(of(func(s OverlapSample) int64 { return s.DeviceNS }))
	if host := of(func(s OverlapSample) int64 { return s.HostNS }); host > 0 {
		text += " and host " + showTime(host)
	}
	text += " took " + showMedian(r.HostNS)
	hidden := of(func(s OverlapSample) int64 { return s.HiddenNS })
	hideable := of(func(s OverlapSample) int64 { return s.HideableNS })
	if hidden == 0 {
		text += ": overlap hid nothing"
	} else {
		text += fmt.Sprintf(": overlap hid %s, %.0f%% of what it could", showTime(hidden), 100*hidden/hideable)
	}
	if concurrent := of(func(s OverlapSample) int64 { return s.ConcurrentNS }); concurrent > 0 {
		text += "; by the device's clock, queues ran together for " + showTime(concurrent)
	}
	return text + "."
}

func (l layout) samples(rows []Row) {
	var log strings.Builder
	list := func(clock string, samples []int64) {
		for line := range slices.Chunk(samples, 8) {
			fmt.Fprintf(&log, "  %-6s", clock)
			for _, ns := range line {
				fmt.Fprintf(&log, " %10.3f", float64(ns)/1000)
			}
			log.WriteByte('\n')
			clock = ""
		}
	}
	for _, r := range rows {
		if len(r.HostNS) > 0 {
			fmt.Fprintf(&log, "%s, %s, in us\n", oneLine(r.name()), r.Call)
			list("host", r.HostNS)
			list("device", r.DeviceNS)
		}
	}
	l.code(log.String())
}
