package report

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
)

var (
	// formula is text that a spreadsheet would run, unless it is a plain negative number.
	formula  = lazy.NewRegexp(`^\s*[=+@-]`)
	negative = lazy.NewRegexp(`^-[\d.]+$`)
)

func csvText(text string) string {
	text = oneLine(text)
	if formula.MatchString(text) && !negative.MatchString(text) {
		return "'" + text
	}
	return text
}

// csvNumber leaves the cell empty where there is no figure.
func csvNumber(n float64) string {
	if n == 0 {
		return ""
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(n, 'g', 10, 64), 64) // its own output
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// csv has a line for each row of each case, and one for a case that has none.
func (l layout) csv(w io.Writer) error {
	var axes []string
	for i := range l.Cases {
		for _, name := range axisNames(&l.Cases[i]) {
			axes = appendNew(axes, name)
		}
	}
	titles := strings.Fields(`column device driver plan case status tolerated reason section step label call bytes samples
		median_ns q1_ns q3_ns unreliable gb_per_s delivered_gb_per_s device_median_ns checks failures note`)
	if l.Log {
		titles = append(titles, "host_ns", "device_ns")
	}
	out := csv.NewWriter(w) // it keeps the first error for the end
	_ = out.Write(append(titles, mapSlice(axes, func(name string) string { return csvText("axis_" + name) })...))
	for _, t := range l.targets {
		for i := range t.cases {
			c := &t.cases[i]
			lead := []string{t.letter, c.Device.Name, c.Device.Driver, c.Plan, c.ID, string(c.Status), strconv.FormatBool(c.Tolerated), c.Reason}
			values := make([]string, len(axes))
			for _, axis := range c.Axes {
				values[slices.Index(axes, axis.Name)] = axis.Value
			}
			rows := orderedRows(c)
			if len(rows) == 0 {
				rows = []Row{{}}
			}
			for _, r := range rows {
				_ = out.Write(mapSlice(slices.Concat(lead, l.csvRow(c, r), values), csvText))
			}
		}
	}
	out.Flush()
	return out.Error()
}

func (l layout) csvRow(c *Case, r Row) []string {
	delivered := 0.0
	note := cmp.Or(r.NoRate, r.Caveat)
	if r.Call == "loop" {
		delivered = c.deliveredRate()
	}
	if c.Balance != "" {
		note = strings.TrimPrefix(note+"; "+c.Balance, "; ")
	}
	if c.Disturbed {
		note = strings.TrimPrefix(note+"; other cases were running at the same time", "; ")
	}
	cells := []string{
		r.Section, csvNumber(float64(r.Step)), r.Label, r.Call, fmt.Sprint(r.Bytes), fmt.Sprint(len(r.HostNS)),
		csvNumber(median(r.HostNS)), csvNumber(quantile(r.HostNS, 0.25)), csvNumber(quantile(r.HostNS, 0.75)), strconv.FormatBool(isNoisy(r.HostNS)),
		csvNumber(c.rate(r)), csvNumber(delivered), csvNumber(median(r.DeviceNS)), fmt.Sprint(r.Checks), fmt.Sprint(r.Failures), note,
	}
	if l.Log {
		cells = append(cells, strings.Trim(fmt.Sprint(r.HostNS), "[]"), strings.Trim(fmt.Sprint(r.DeviceNS), "[]"))
	}
	return cells
}
