package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/clplan/clplan/internal/lazy"
)

func axisNames(c *Case) []string {
	return mapSlice(c.Axes, func(axis Param) string { return axis.Name })
}

// overview is one line for each of a plan's cases, or for those that went wrong if there are very many.
func (l layout) overview(cases []Case) {
	// Ratios suit cases that are ways of doing one thing, not a thousand unrelated ones.
	compare := len(l.Swept) > 0 || len(cases) <= maxInFull
	if l.hasCaseList && l.onlyChecks(cases) {
		l.showStatusCounts(cases)
		l.notes(skipNotes(cases))
		return
	}
	listed := cases
	leftOut := ""
	if !l.listsAll(len(cases)) {
		l.showStatusCounts(cases)
		listed, leftOut = worstItems(cases, l.limits.rows, func(c Case) int { return c.severity() })
		compare = false
	}
	notes := skipNotes(cases)
	if balancedApart(cases) {
		compare = false
		notes = append(notes, balancedApartNote)
	}
	if len(listed) > 0 && l.onlyChecks(cases) {
		l.table(untimedOverview(listed))
	} else if len(listed) > 0 {
		g, about := overviewTable(listed, compare)
		l.table(g)
		notes = append(notes, about...)
	}
	if leftOut != "" {
		notes = append(notes, leftOut)
	}
	l.notes(notes)
	if len(l.Swept) > 0 && leftOut == "" {
		l.sweep(cases)
	}
}

func overviewTable(cases []Case, compare bool) (g grid, notes []string) {
	rated := slices.ContainsFunc(cases, func(c Case) bool { return c.overallRate() > 0 })
	g.columns = append(axisColumns(&cases[0]), column{title: "result", noWrap: true}, column{title: "checks", number: true}, column{title: "loop", number: true})
	speed := (*Case).loopsPerNS
	if rated {
		g.columns = append(g.columns, column{title: "GB/s", number: true})
		speed = (*Case).comparableRate
		notes = append(notes, "GB/s is bytes over time for all the loop's OpenCL calls that have a rate.")
	}
	if compare {
		g.columns = append(g.columns, column{title: "ratio", number: true})
		notes = append(notes, fmt.Sprintf("The ratio is each case's speed against the first's, if both have %d samples or more.", minRatioSamples))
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
	if slices.ContainsFunc(slices.Concat(g.rows...), func(cell string) bool { return noisyFigure.MatchString(cell) }) {
		notes = append(notes, noiseNote)
	}
	if slices.ContainsFunc(cases, func(c Case) bool { return c.Disturbed }) {
		notes = append(notes, disturbedNote)
	}
	return notes
}

var noisyFigure = lazy.NewRegexp(`~[*<?]*\d`)

// maxAxisColumns is how many axes fit beside the figures.
const maxAxisColumns = 8

func axisColumns(c *Case) []column {
	if len(c.Axes) == 0 || len(c.Axes) > maxAxisColumns {
		return []column{{title: "case"}}
	}
	return mapSlice(c.Axes, func(axis Param) column { return column{title: axis.Name} })
}

func axisCells(c *Case) []string {
	if len(c.Axes) == 0 || len(c.Axes) > maxAxisColumns {
		return []string{c.ID}
	}
	return mapSlice(c.Axes, func(axis Param) string { return axis.Value })
}

func sharedParams(cases []Case) []Param {
	return slices.DeleteFunc(slices.Clone(cases[0].Params), func(p Param) bool {
		return slices.ContainsFunc(cases, func(c Case) bool { return !slices.Contains(c.Params, p) })
	})
}

func skipNotes(cases []Case) []string {
	const maxReasons = 5
	var skipped []string
	for _, c := range cases {
		if c.Status == Skip {
			skipped = append(skipped, c.Reason)
		}
	}
	reasons := groupBy(skipped, func(reason *string) string { return *reason })
	slices.SortStableFunc(reasons, func(a, b []string) int { return len(b) - len(a) })
	var notes []string
	for _, same := range reasons[:min(len(reasons), maxReasons)] {
		notes = append(notes, fmt.Sprintf("Skipped %s: %s.", plural(len(same), "case"), same[0]))
	}
	if len(reasons) > maxReasons {
		notes = append(notes, fmt.Sprintf("%d more reasons for skipping are in the JSON.", len(reasons)-maxReasons))
	}
	return notes
}

func ratio(speed, first float64) string {
	if speed == 0 || first == 0 {
		return none
	}
	return fmt.Sprintf("%.2fx", speed/first)
}

// markedLoop is the median loop, with a mark if it is not the time of the loop's own work.
func (c *Case) markedLoop() string {
	return noiseMark(c.loopSamples()) + textIf(c.loopTimeMisleads(), "?") + showMedian(c.loopSamples())
}

func markedLoopNotes(cases []Case) []string {
	if slices.ContainsFunc(cases, func(c Case) bool { return c.loopTimeMisleads() }) {
		return []string{"? The loop's time is not that of its work, so it gives no rate or ratio; --case says why."}
	}
	return nil
}

func (c *Case) overallMark() string {
	return textIf(slices.ContainsFunc(c.deviceRows(), func(r Row) bool { return r.Caveat != "" }), "*")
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
	g := grid{columns: slices.Concat([]column{{title: "step"}, {title: "call", noWrap: true}}, axisColumns(&cases[0]),
		[]column{{title: "median", number: true}, {title: "GB/s", number: true}, {title: "ratio", number: true}})}
	for _, wanted := range calls {
		lead := []string{wanted.step, wanted.call}
		first := 0.0
		for i := range cases {
			c := &cases[i]
			at := slices.IndexFunc(c.Rows, func(r Row) bool { return wanted == call{r.name(), r.Call} })
			if at < 0 {
				continue
			}
			r := c.Rows[at]
			speed := c.rate(r)
			if len(r.HostNS) < minRatioSamples {
				speed = 0
			}
			if i == 0 {
				first = speed
			}
			g.add(false, slices.Concat(lead, axisCells(c), []string{markedMedian(r.HostNS), c.markedRate(r), ratio(speed, first)})...)
			lead = []string{"", ""}
		}
	}
	l.table(g)
	l.notes(timingNotes(nil, g))
}
