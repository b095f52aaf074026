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

func (c *Case) contends() bool {
	return c.rightData() && c.Ranking != nil && median(c.loopSamples()) > 0 && !c.unrankable()
}

// unrankable reports whether a case passed, but its loop's time is not that of the work to be ranked.
func (c *Case) unrankable() bool { return c.rightData() && c.loopRow().NoRate != "" }

// deliveredRate is what the loop delivers in GB/s, or 0.
func (c *Case) deliveredRate() float64 {
	if !c.contends() {
		return 0
	}
	return float64(c.Ranking.Bytes) / median(c.loopSamples())
}

// work is what a contender's time is divided by, so that rivals of unequal sizes rank as their rates do.
func (c *Case) work() float64 { return float64(max(c.Ranking.Bytes, 1)) }

func (c *Case) cost() float64 { return median(c.loopSamples()) / c.work() }

// beats needs a lead that neither the spreads nor chance explain, and that is worth having.
func (c *Case) beats(rival *Case) bool {
	const leastLead, alpha = 1.1, 0.05
	own, theirs := c.loopSamples(), rival.loopSamples()
	return rival.cost() > leastLead*c.cost() &&
		rival.cost()-margin(theirs)/rival.work() > c.cost()+margin(own)/c.work() &&
		chance(own, rival.work()/c.work(), theirs) < alpha
}

// judge names the fastest of rivals, and returns it if there is a clear one.
func judge(rivals []Case, axis int) (winner *Case, verdict string) {
	field := slices.DeleteFunc(slices.Clone(rivals), func(c Case) bool { return !c.contends() })
	switch {
	case slices.ContainsFunc(rivals, func(c Case) bool { return c.unrankable() }):
		return nil, "not ranked"
	case len(field) == 0:
		return nil, none
	case len(field) == 1:
		return nil, "only " + field[0].Axes[axis].Value
	case slices.ContainsFunc(field, func(c Case) bool { return c.Disturbed }):
		return nil, "disturbed"
	case slices.ContainsFunc(field, func(c Case) bool { return len(c.loopSamples()) < fewestSamples }):
		return nil, "too few loops"
	}
	slices.SortStableFunc(field, func(a, b Case) int { return cmp.Compare(a.cost(), b.cost()) })
	leaders := []string{field[0].Axes[axis].Value}
	for i := 1; i < len(field); i++ {
		if !field[0].beats(&field[i]) {
			leaders = append(leaders, field[i].Axes[axis].Value)
		}
	}
	switch {
	case len(leaders) == 1:
		return &field[0], fmt.Sprintf("%s, %.2fx", leaders[0], field[1].cost()/field[0].cost())
	case len(leaders) == len(field):
		return nil, "tie"
	}
	return nil, "tie: " + strings.Join(leaders, ", ")
}

func (c *Case) showStanding() string {
	var text string
	switch {
	case c.unrankable():
		text = none
	case !c.contends():
		return c.showStatus()
	case c.Ranking.Bytes > 0:
		text = shakyMark(c.loopSamples()) + caveatMark(c.loopRow()) + showSmallRate(c.deliveredRate())
	default:
		text = shakyMark(c.loopSamples()) + caveatMark(c.loopRow()) + showMedian(c.loopSamples())
	}
	if c.Status == Slow {
		text = c.showStatus() + " " + text
	}
	return text
}

// showSmallRate keeps two digits of any rate, since rivals must be told apart.
func showSmallRate(rate float64) string {
	if rate < 0.1 && rate >= 1e-4 {
		return fmt.Sprintf("%#.2g", rate)
	}
	return showRate(rate)
}

// ranking shows rivals side by side, and reports whether the cases are rivals.
func (l layout) ranking(cases []Case) bool {
	axis := rankedAxis(cases)
	if axis < 0 {
		return false
	}
	if l.where != "" {
		l.heading(cases[0].Plan + l.where)
	}
	g := grid{best: map[int]int{}}
	for _, other := range cases[0].otherAxes(axis) {
		g.columns = append(g.columns, column{title: other.Name, rigid: true})
	}
	lead := len(g.columns)
	var values []string
	for _, same := range gather(cases, func(c *Case) string { return c.Axes[axis].Value }) {
		values = append(values, same[0].Axes[axis].Value)
		g.columns = append(g.columns, column{title: same[0].Axes[axis].Value, number: true})
	}
	g.columns = append(g.columns, column{title: "fastest"})
	contests := gather(cases, func(c *Case) string { return fmt.Sprintf("%q", c.otherAxes(axis)) })
	for row, rivals := range contests[:min(len(contests), l.room.rows)] {
		cells := make([]string, len(g.columns))
		for i, other := range rivals[0].otherAxes(axis) {
			cells[i] = other.Value
		}
		place := func(c *Case) int { return lead + slices.Index(values, c.Axes[axis].Value) }
		for i := range rivals {
			cells[place(&rivals[i])] = rivals[i].showStanding()
		}
		winner, verdict := judge(rivals, axis)
		if cells[len(cells)-1] = verdict; winner != nil {
			g.best[row], cells[place(winner)] = place(winner), "["+cells[place(winner)]+"]"
		}
		g.add(slices.ContainsFunc(rivals, func(c Case) bool { return c.Alarming() }), cells...)
	}
	l.table(g)
	l.notes(rankingNotes(cases, g, cases[0].Axes[axis].Name, len(contests)))
	return true
}

func rankingNotes(cases []Case, g grid, axis string, contests int) []string {
	notes := []string{"Each " + axis + "'s median loop."}
	if slices.ContainsFunc(cases, func(c Case) bool { return c.deliveredRate() > 0 }) {
		notes[0] = "GB/s by " + axis + ": the bytes delivered, over the median of the whole loop."
	}
	notes = append(notes, "[ ] marks the fastest, named with its lead over the next. In a tie, the samples show no clear lead.")
	if more := contests - len(g.rows); more > 0 {
		notes = append(notes, plural(more, "more row")+" left out. The formats html, csv and json list them.")
	}
	return slices.Concat(notes, loopNotes(cases, rankedAxis(cases)), timingNotes(cases, g), skipNotes(cases))
}

// loopNotes say why a rival is not ranked, and what to bear in mind about one that is.
func loopNotes(cases []Case, axis int) (notes []string) {
	for i := range cases {
		c := &cases[i]
		rival := c.Axes[axis].Name + "=" + c.Axes[axis].Value
		if c.unrankable() {
			notes = appendNew(notes, "No rate for the loop of "+rival+": "+c.loopRow().NoRate+".")
		} else if c.contends() && c.loopRow().Caveat != "" {
			notes = appendNew(notes, "* In the loop of "+rival+", "+c.loopRow().Caveat+".")
		}
	}
	return notes
}
