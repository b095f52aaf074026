package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// rankedAxis is the index of the axis along which the cases are rivals, or -1.
func rankedAxis(cases []Case) int {
	for _, c := range cases {
		if c.Ranking != nil {
			return slices.Index(axisNames(&c), c.Ranking.Axis)
		}
	}
	return -1
}

// otherAxes leaves out the axes at the given indexes.
func (c *Case) otherAxes(without ...int) (axes []Param) {
	for i, axis := range c.Axes {
		if !slices.Contains(without, i) {
			axes = append(axes, axis)
		}
	}
	return axes
}

// deliveredBytes divides a case's time, so that cases of different sizes are ranked by their rates.
func (c *Case) deliveredBytes() float64 { return float64(max(c.Ranking.Bytes, 1)) }

func (c *Case) nsPerByte() float64 { return median(c.loopSamples()) / c.deliveredBytes() }

// isClearlyFaster needs a lead of 10% that is larger than the medians' errors and passes a rank test.
func (c *Case) isClearlyFaster(rival *Case) bool {
	const minLead, alpha = 1.1, 0.05
	own := c.loopSamples()
	theirs := rival.loopSamples()
	return rival.nsPerByte() > minLead*c.nsPerByte() &&
		rival.nsPerByte()-medianError(theirs)/rival.deliveredBytes() > c.nsPerByte()+medianError(own)/c.deliveredBytes() &&
		rankTestP(own, rival.deliveredBytes()/c.deliveredBytes(), theirs) < alpha
}

// pickFastest names the fastest of rivals, and returns it if there is a clear one.
func pickFastest(rivals []Case, axis int) (winner *Case, verdict string) {
	ranked := slices.DeleteFunc(slices.Clone(rivals), func(c Case) bool { return !c.canBeRanked() })
	switch {
	case slices.ContainsFunc(rivals, func(c Case) bool { return c.loopTimeMisleads() }) || balancedApart(ranked):
		return nil, "not ranked"
	case len(ranked) == 0:
		return nil, none
	case len(ranked) == 1:
		return nil, "only " + ranked[0].Axes[axis].Value
	case slices.ContainsFunc(ranked, func(c Case) bool { return c.Disturbed }):
		return nil, "disturbed"
	case slices.ContainsFunc(ranked, func(c Case) bool { return len(c.loopSamples()) < minTestSamples }):
		return nil, "too few loops"
	}
	slices.SortStableFunc(ranked, func(a, b Case) int { return cmp.Compare(a.nsPerByte(), b.nsPerByte()) })
	leaders := []string{ranked[0].Axes[axis].Value}
	for i := 1; i < len(ranked); i++ {
		if !ranked[0].isClearlyFaster(&ranked[i]) {
			leaders = append(leaders, ranked[i].Axes[axis].Value)
		}
	}
	switch {
	case len(leaders) == 1:
		return &ranked[0], fmt.Sprintf("%s, %.2fx", leaders[0], ranked[1].nsPerByte()/ranked[0].nsPerByte())
	case len(leaders) == len(ranked):
		return nil, "tie"
	}
	return nil, "tie: " + strings.Join(leaders, ", ")
}

func (c *Case) rankingCell() string {
	var text string
	switch {
	case c.loopTimeMisleads():
		text = none
	case !c.canBeRanked():
		return c.showStatus()
	case c.Ranking.Bytes > 0:
		text = noiseMark(c.loopSamples()) + caveatMark(c.loopRow()) + showSmallRate(c.deliveredRate())
	default:
		text = noiseMark(c.loopSamples()) + caveatMark(c.loopRow()) + showMedian(c.loopSamples())
	}
	if c.Status == Slow {
		text = c.showStatus() + " " + text
	}
	return text
}

// ranking shows rivals side by side, and reports whether the cases are rivals.
func (l layout) ranking(cases []Case) bool {
	axis := rankedAxis(cases)
	if axis < 0 {
		return false
	}
	if l.deviceSuffix != "" {
		l.heading(cases[0].Plan + l.deviceSuffix)
	}
	g := grid{best: map[int]int{}}
	for _, other := range cases[0].otherAxes(axis) {
		g.columns = append(g.columns, column{title: other.Name, noWrap: true})
	}
	lead := len(g.columns)
	var values []string
	for _, same := range groupBy(cases, func(c *Case) string { return c.Axes[axis].Value }) {
		values = append(values, same[0].Axes[axis].Value)
		g.columns = append(g.columns, column{title: same[0].Axes[axis].Value, number: true})
	}
	g.columns = append(g.columns, column{title: "fastest"})
	groups := groupBy(cases, func(c *Case) string { return fmt.Sprintf("%q", c.otherAxes(axis)) })
	for row, rivals := range groups[:min(len(groups), l.limits.rows)] {
		cells := make([]string, len(g.columns))
		for i, other := range rivals[0].otherAxes(axis) {
			cells[i] = other.Value
		}
		place := func(c *Case) int { return lead + slices.Index(values, c.Axes[axis].Value) }
		for i := range rivals {
			cells[place(&rivals[i])] = rivals[i].rankingCell()
		}
		winner, verdict := pickFastest(rivals, axis)
		cells[len(cells)-1] = verdict
		if winner != nil {
			g.best[row] = place(winner)
			cells[place(winner)] = "[" + cells[place(winner)] + "]"
		}
		g.add(slices.ContainsFunc(rivals, func(c Case) bool { return c.Alarming() }), cells...)
	}
	l.table(g)
	l.notes(rankingNotes(cases, g, cases[0].Axes[axis].Name, len(groups)))
	return true
}

func rankingNotes(cases []Case, g grid, axis string, groups int) []string {
	notes := []string{"Each " + axis + "'s median loop."}
	if slices.ContainsFunc(cases, func(c Case) bool { return c.deliveredRate() > 0 }) {
		notes[0] = "GB/s by " + axis + ": the bytes delivered, over the median of the whole loop."
	}
	notes = append(notes, "[ ] marks the fastest, named with its lead over the next. In a tie, the samples show no clear lead.")
	if more := groups - len(g.rows); more > 0 {
		notes = append(notes, plural(more, "more row")+" left out. The formats html, csv and json list them.")
	}
	return slices.Concat(notes, loopNotes(cases, rankedAxis(cases)), timingNotes(cases, g), skipNotes(cases))
}

// loopNotes say why a rival is not ranked, and what to bear in mind about one that is.
func loopNotes(cases []Case, axis int) (notes []string) {
	for i := range cases {
		c := &cases[i]
		rival := c.Axes[axis].Name + "=" + c.Axes[axis].Value
		if c.loopTimeMisleads() {
			notes = appendNew(notes, "No rate for the loop of "+rival+": "+c.loopRow().NoRate+".")
		} else if c.canBeRanked() && c.loopRow().Caveat != "" {
			notes = appendNew(notes, "* In the loop of "+rival+", "+c.loopRow().Caveat+".")
		}
	}
	return notes
}
