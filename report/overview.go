package report

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func axisNames(c *Case) []string {
	names := make([]string, len(c.Axes))
	for i, axis := range c.Axes {
		names[i] = axis.Name
	}
	return names
}

// overview is one line for each of a plan's cases, or for those that went wrong if there are very many.
func (l layout) overview(cases []Case) {
	// Ratios suit cases that are ways of doing one thing, not a thousand unrelated ones.
	compare := len(l.Swept) > 0 || len(cases) <= mostInFull
	listed, leftOut := cases, ""
	if !l.listsAll(len(cases)) {
		l.census(cases)
		listed, leftOut = shortlist(cases, l.room.rows, func(c Case) int { return c.gravity() })
		compare = false
	}
	notes := skipNotes(cases)
	if len(listed) > 0 {
		g, about := overviewTable(listed, compare)
		l.table(g)
		notes = append(notes, about...)
	}
	if leftOut != "" {
		notes = append(notes, leftOut)
	}
	if len(notes) > 0 {
		l.notes(notes)
	}
	if len(l.Swept) > 0 && leftOut == "" {
		l.sweep(cases)
	}
}

func overviewTable(cases []Case, compare bool) (g grid, notes []string) {
	rated := slices.ContainsFunc(cases, func(c Case) bool { return c.overallRate() > 0 })
	g.columns = append(axisColumns(&cases[0]), column{title: "result", rigid: true}, column{title: "checks", number: true}, column{title: "loop", number: true})
	speed := (*Case).loopsPerNS
	if rated {
		g.columns, speed = append(g.columns, column{title: "GB/s", number: true}), (*Case).comparableRate
		notes = append(notes, "GB/s is bytes over time for all the loop's OpenCL calls that have a rate.")
	}
	if compare {
		g.columns = append(g.columns, column{title: "ratio", number: true})
		notes = append(notes, fmt.Sprintf("The ratio is each case's speed against the first's, if both have %d samples or more.", fewestForRatio))
	}
	for i := range cases {
		c := &cases[i]
		cells := append(axisCells(c), c.showStatus(), strconv.Itoa(c.Checks), c.markedLoop())
		if rated {
			cells = append(cells, c.overallMark()+showRate(c.overallRate()))
		}
		if compare {
			cells = append(cells, ratio(speed(c), speed(&cases[0])))
		}
		g.add(c.Alarming(), cells...)
	}
	if slices.ContainsFunc(cases, func(c Case) bool { return c.overallMark() != "" }) {
		notes = append(notes, "* Some of these rates come with a caveat, such as repeated passes; --case shows it.")
	}
	return g, slices.Concat(notes, markedLoopNotes(cases), timingNotes(cases, g))
}

// timingNotes says why a table's times may be off.
func timingNotes(cases []Case, g grid) (notes []string) {
	if slices.ContainsFunc(slices.Concat(g.rows...), func(cell string) bool { return shakyFigure.MatchString(cell) }) {
		notes = append(notes, shakyNote)
	}
	if slices.ContainsFunc(cases, func(c Case) bool { return c.Disturbed }) {
		notes = append(notes, disturbedNote)
	}
	return notes
}

var shakyFigure = regexp.MustCompile(`~[*<?]*\d`)

// mostAxisColumns is how many axes fit beside the figures.
const mostAxisColumns = 8

func axisColumns(c *Case) []column {
	if len(c.Axes) == 0 || len(c.Axes) > mostAxisColumns {
		return []column{{title: "case"}}
	}
	var columns []column
	for _, name := range axisNames(c) {
		columns = append(columns, column{title: name})
	}
	return columns
}

func axisCells(c *Case) []string {
	if len(c.Axes) == 0 || len(c.Axes) > mostAxisColumns {
		return []string{c.ID}
	}
	var cells []string
	for _, axis := range c.Axes {
		cells = append(cells, axis.Value)
	}
	return cells
}

func sharedParams(cases []Case) []Param {
	return slices.DeleteFunc(slices.Clone(cases[0].Params), func(p Param) bool {
		return slices.ContainsFunc(cases, func(c Case) bool { return !slices.Contains(c.Params, p) })
	})
}

func skipNotes(cases []Case) []string {
	const mostReasons = 5
	var reasons []string
	counts := map[string]int{}
	for _, c := range cases {
		if c.Status == Skip {
			if counts[c.Reason]++; counts[c.Reason] == 1 {
				reasons = append(reasons, c.Reason)
			}
		}
	}
	slices.SortStableFunc(reasons, func(a, b string) int { return counts[b] - counts[a] })
	var notes []string
	for _, reason := range reasons[:min(len(reasons), mostReasons)] {
		notes = append(notes, fmt.Sprintf("Skipped %s: %s.", plural(counts[reason], "case"), reason))
	}
	if len(reasons) > mostReasons {
		notes = append(notes, fmt.Sprintf("%d more reasons for skipping are in the JSON.", len(reasons)-mostReasons))
	}
	return notes
}

func ratio(speed, first float64) string {
	if speed == 0 || first == 0 {
		return none
	}
	return fmt.Sprintf("%.2fx", speed/first)
}

// fewestForRatio is the fewest samples whose median one odd sample cannot decide.
const fewestForRatio = 3

// loopRow is empty if the case has none.
func (c *Case) loopRow() Row {
	if at := slices.IndexFunc(c.Rows, func(r Row) bool { return r.Call == "loop" }); at >= 0 {
		return c.Rows[at]
	}
	return Row{}
}

func (c *Case) loopSamples() []int64 { return c.loopRow().HostNS }

// markedLoop is the median loop, with a mark if it is not the time of the loop's own work.
func (c *Case) markedLoop() string {
	if c.unrankable() {
		return shakyMark(c.loopSamples()) + "?" + showMedian(c.loopSamples())
	}
	return markedMedian(c.loopSamples())
}

func markedLoopNotes(cases []Case) []string {
	if slices.ContainsFunc(cases, func(c Case) bool { return c.unrankable() }) {
		return []string{"? The loop's time is not that of its work, so it gives no rate or ratio; --case says why."}
	}
	return nil
}

// loopsPerNS is the speed of a loop, or 0 if it bears no comparing.
func (c *Case) loopsPerNS() float64 {
	loop := median(c.loopSamples())
	if !c.rightData() || c.unrankable() || loop == 0 || len(c.loopSamples()) < fewestForRatio {
		return 0
	}
	return 1 / loop
}

// comparableRate is the overall rate, or 0 if it rests on too few samples for a ratio.
func (c *Case) comparableRate() float64 {
	if slices.ContainsFunc(c.deviceRows(), func(r Row) bool { return len(r.HostNS) < fewestForRatio }) {
		return 0
	}
	return c.overallRate()
}

// deviceRows are the OpenCL calls that have a rate. Where calls overlap, their times do not add up.
func (c *Case) deviceRows() []Row {
	if slices.ContainsFunc(c.Rows, func(r Row) bool { return r.Call == "overlap" }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.Rows), func(r Row) bool { return c.rate(r) == 0 || !strings.HasPrefix(r.Call, "cl") })
}

func (c *Case) overallRate() float64 {
	var bytes, ns float64
	for _, r := range c.deviceRows() {
		samples := float64(len(r.HostNS))
		bytes, ns = bytes+samples*float64(r.Bytes), ns+samples*median(r.HostNS)
	}
	return bytes / max(ns, 1)
}

func (c *Case) overallMark() string {
	if slices.ContainsFunc(c.deviceRows(), func(r Row) bool { return r.Caveat != "" }) {
		return "*"
	}
	return ""
}

// sweep compares the cases call by call, unless the overview has done just that.
func (l layout) sweep(cases []Case) {
	type call struct{ step, call string }
	var calls []call
	for i := range cases {
		for _, r := range orderedRows(&cases[i]) {
			if c := (call{r.name(), r.Call}); cases[i].rate(r) > 0 && !slices.Contains(calls, c) {
				calls = append(calls, c)
			}
		}
	}
	if len(calls) == 0 || len(calls) == 1 && cases[0].overallRate() > 0 {
		return
	}
	g := grid{columns: slices.Concat([]column{{title: "step"}, {title: "call", rigid: true}}, axisColumns(&cases[0]),
		[]column{{title: "median", number: true}, {title: "GB/s", number: true}, {title: "ratio", number: true}})}
	for _, wanted := range calls {
		lead, first := []string{wanted.step, wanted.call}, 0.0
		for i := range cases {
			c := &cases[i]
			at := slices.IndexFunc(c.Rows, func(r Row) bool { return wanted == call{r.name(), r.Call} })
			if at < 0 {
				continue
			}
			r := c.Rows[at]
			speed := c.rate(r)
			if len(r.HostNS) < fewestForRatio {
				speed = 0
			}
			if i == 0 {
				first = speed
			}
			g.add(false, slices.Concat(lead, axisCells(c), []string{markedMedian(r.HostNS), c.markedRate(r), ratio(speed, first)})...)
			lead = []string{"", ""}
		}
	}
	if l.table(g); len(timingNotes(nil, g)) > 0 {
		l.notes(timingNotes(nil, g))
	}
}
