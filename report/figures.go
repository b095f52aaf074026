package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/report/internal/chart"
)

// figurePage is a page that can show figures.
type figurePage interface{ figure(chart.Figure) }

const (
	maxFigures = 12
	maxStrips  = 100
)

func (l layout) canDraw() bool {
	_, can := l.page.(figurePage)
	return can
}

func (l layout) draw(f chart.Figure, title, caption string) {
	f.Title = oneLine(title + l.deviceSuffix)
	f.Caption = caption
	l.page.(figurePage).figure(f)
}

// drawMap reports whether it drew where the errors lie.
func (l layout) drawMap(m *Mismatch) bool {
	if !l.canDraw() || len(m.Map) == 0 {
		return false
	}
	l.draw(chart.Region(m.Map), "Where the wrong "+m.Unit+" lie",
		fmt.Sprintf("The checked region from its top left, not to scale: %d of %d are wrong, %s.", m.Wrong, m.Total, oneLine(m.bounds())))
	return true
}

// drawCalls illustrates one case.
func (l layout) drawCalls(c *Case, rows []Row) {
	if !l.canDraw() {
		return
	}
	var strips []chart.Strip
	for _, r := range rows {
		strips = appendStrip(strips, r.name()+", "+r.Call, r.HostNS)
	}
	l.drawSpread(strips, "Spread of the samples")
	l.drawTimelines([]Case{*c})
}

// drawCases illustrates the cases of a plan. Those that were not shown in full get their share of that here.
func (l layout) drawCases(cases []Case, summarized bool) {
	if !l.canDraw() || l.onlyChecks(cases) {
		return
	}
	l.drawRates(cases)
	if !summarized {
		return
	}
	var strips []chart.Strip
	for _, c := range cases {
		if c.hasRightData() {
			strips = appendStrip(strips, cmp.Or(showParams(c.Axes), c.ID), c.loopSamples())
		}
	}
	l.drawSpread(strips, "Spread of each case's loops")
	l.drawTimelines(slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return c.Status != Pass }))
}

func appendStrip(strips []chart.Strip, name string, samples []int64) []chart.Strip {
	if len(samples) < 2 || median(samples) == 0 {
		return strips
	}
	return append(strips, chart.Strip{
		Name: oneLine(name), Figure: markedMedian(samples), Samples: slices.Sorted(slices.Values(samples)),
		Q1: quantile(samples, 0.25), Median: median(samples), Q3: quantile(samples, 0.75),
	})
}

func (l layout) drawSpread(strips []chart.Strip, title string) {
	caption := "Each dot is a time, against its own row's median. The box holds the middle half; a red dot lies beyond the edge."
	if len(strips) > maxStrips {
		caption += fmt.Sprintf(" These are the first %d of %d rows.", maxStrips, len(strips))
		strips = strips[:maxStrips]
	}
	if len(strips) > 0 {
		l.draw(chart.Spread(strips), title, caption)
	}
}

func (l layout) drawTimelines(cases []Case) {
	drawn := 0
	for _, c := range cases {
		for _, r := range c.Rows {
			if len(r.Timeline) == 0 || len(r.HostNS) == 0 {
				continue
			}
			drawn++
			if drawn > maxFigures {
				continue
			}
			var bars []chart.Bar
			for _, s := range r.Timeline {
				label := oneLine(s.Label) + ", " + showTime(float64(s.EndNS-s.StartNS))
				bars = append(bars, chart.Bar{Lane: oneLine(s.Lane), Label: label, Start: float64(s.StartNS), End: float64(s.EndNS)})
			}
			l.draw(chart.Timeline(bars, float64(r.HostNS[len(r.HostNS)-1]), showTime), "Timeline of "+c.ID+", step "+r.name(),
				"The last sample. A command is placed by the device's own timestamps, counted from its enqueue.")
		}
	}
	if drawn > maxFigures {
		l.paragraph(plural(drawn-maxFigures, "more timeline") + " left out. See one with --case.")
	}
}

// linePoint is a case's point on a line.
type linePoint struct {
	line string
	chart.Point
}

// points are the loop of a rival, or else each call that has a rate.
func (c *Case) points(rankedAxis int) (all []linePoint) {
	add := func(line string, bytes int64, samples []int64) {
		rate := func(q float64) float64 { return float64(bytes) / max(quantile(samples, q), 1) }
		tip := fmt.Sprintf("%s: %s, %s%s GB/s", oneLine(line), showBytes(bytes), noiseMark(samples), showSmallRate(rate(0.5)))
		all = append(all, linePoint{oneLine(line), chart.Point{Bytes: bytes, Rate: rate(0.5), Low: rate(0.75), High: rate(0.25), Tip: tip}})
	}
	if rankedAxis >= 0 && c.deliveredRate() > 0 {
		add(c.Axes[rankedAxis].Value+inBrackets(c.loopRow().Caveat), c.Ranking.Bytes, c.loopSamples())
	}
	for _, r := range orderedRows(c) {
		if rankedAxis < 0 && c.rate(r) > 0 {
			add(r.name()+", "+r.Call+inBrackets(r.Caveat), r.Bytes, r.HostNS)
		}
	}
	return all
}

func inBrackets(caveat string) string { return textIf(caveat != "", " ("+caveat+")") }

// rateLines groups the points of cases, and counts the sizes on the longest line.
func rateLines(cases []Case, rankedAxis int) (series []chart.Series, sizes int) {
	var all []linePoint
	for i := range cases {
		all = append(all, cases[i].points(rankedAxis)...)
	}
	for _, same := range groupBy(all, func(r *linePoint) string { return r.line }) {
		s := chart.Series{Name: same[0].line, Points: mapSlice(same, func(r linePoint) chart.Point { return r.Point })}
		sizes = max(sizes, len(groupBy(same, func(r *linePoint) int64 { return r.Bytes })))
		series = append(series, s)
	}
	return series, sizes
}

// drawRates finds the axis of numbers along which the size changes most, and draws a chart for each value of the others.
func (l layout) drawRates(cases []Case) {
	ranked := rankedAxis(cases)
	var charts [][]Case
	maxSizes := 1
	sizeAxis := -1
	for axis := range cases[0].Axes {
		numbers := !slices.ContainsFunc(cases, func(c Case) bool { return strings.IndexAny(c.Axes[axis].Value, "0123456789") != 0 })
		if axis == ranked || !numbers {
			continue
		}
		groups := groupBy(cases, func(c *Case) string { return fmt.Sprintf("%q", c.otherAxes(axis, ranked)) })
		for _, group := range groups {
			if _, sizes := rateLines(group, ranked); sizes > maxSizes {
				maxSizes = sizes
				sizeAxis = axis
				charts = groups
			}
		}
	}
	everyLine, _ := rateLines(cases, ranked)
	for _, group := range charts[:min(len(charts), maxFigures)] {
		title := "Rate against size"
		for _, axis := range group[0].otherAxes(sizeAxis, ranked) {
			title += ", " + axis.Name + "=" + axis.Value
		}
		if series, _ := rateLines(group, ranked); len(series) > 0 {
			for i, s := range series {
				series[i].Colour = slices.IndexFunc(everyLine, func(line chart.Series) bool { return line.Name == s.Name })
			}
			l.draw(chart.Rates(series, showBytes), title, "Bytes over the median time, with a bar between the quartiles. A case with wrong data has no point.")
		}
	}
	if len(charts) > maxFigures {
		l.paragraph(plural(len(charts)-maxFigures, "more chart") + " left out. See one with --case.")
	}
}
