package report

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// mostInFull is how many cases of a plan are each shown in full.
	mostInFull = 3
	// mostDetails is how many of a larger number are shown in full for not passing.
	mostDetails = 10
)

// layout decides what a report for people says, whatever the page.
type layout struct {
	page
	*Results
	Options
}

func (l layout) all() {
	for i, onDevice := range split(l.Cases, func(c *Case) Device { return c.Device }) {
		l.header(onDevice[0].Device, i == 0)
		for _, cases := range split(onDevice, func(c *Case) string { return c.Plan }) {
			l.plan(cases)
		}
	}
	l.closing()
}

// split cuts a list wherever the key changes.
func split[T any, K comparable](list []T, key func(*T) K) [][]T {
	var groups [][]T
	for start, i := 0, 1; i <= len(list); i++ {
		if i == len(list) || key(&list[i]) != key(&list[start]) {
			groups, start = append(groups, list[start:i]), i
		}
	}
	return groups
}

func (l layout) header(d Device, first bool) {
	var pairs []Param
	if d.Name != "" {
		pairs = []Param{
			{"Device", fmt.Sprintf("%s (%s, %s)", d.Name, d.Type, d.Vendor)},
			{"Driver", d.Driver + ", " + d.Version},
			{"Platform", d.Platform + ", " + strings.Join(strings.Fields(d.PlatformVersion), " ")},
		}
	}
	if !first {
		l.fields(pairs)
		return
	}
	l.fields(append(pairs,
		Param{"Host", fmt.Sprintf("%s, %s, %s, timer resolution %s", l.Host.OS, l.Host.Arch, plural(l.Host.CPUs, "CPU"), showTime(float64(l.Host.TimerNS)))},
		Param{"clplan", fmt.Sprintf("%s, seed %d, %s", l.Version, l.Seed, l.Started.UTC().Format("2006-01-02 15:04 MST"))},
	))
	l.command("Repeat", l.Command)
}

func (l layout) plan(cases []Case) {
	if len(cases) <= mostInFull {
		for i := range cases {
			l.detail(&cases[i])
		}
	}
	// Two plans may share a name, and then have no axes in common.
	for _, alike := range split(cases, func(c *Case) string { return fmt.Sprint(axisNames(c)) }) {
		if len(alike) > 1 || len(cases) > mostInFull {
			l.overview(alike, len(cases) > mostInFull)
		}
	}
	if len(cases) <= mostInFull {
		return
	}
	shown := 0
	for i, c := range cases {
		if c.Status == Pass && !l.Log || c.Status == Skip {
			continue
		}
		if shown++; shown <= mostDetails || l.Log {
			l.detail(&cases[i])
		}
	}
	if shown > mostDetails && !l.Log {
		l.paragraph(fmt.Sprintf("%d more did not pass. See one with --case, or all with --format json.", shown-mostDetails))
	}
}

func (l layout) introduce(title string, c *Case, params []Param) {
	if c.Description != "" {
		title += ": " + c.Description
	}
	l.heading(title)
	var pairs []Param
	if len(params) > 0 {
		written := make([]string, len(params))
		for i, p := range params {
			const longest = 200
			if written[i] = p.Name + "=" + strings.ReplaceAll(p.Value, ", ", ","); len(written[i]) > longest {
				written[i] = fmt.Sprintf("%.*s...", longest, written[i])
			}
		}
		pairs = append(pairs, Param{"Params", strings.Join(written, " ")})
	}
	if c.Loops > 0 {
		pairs = append(pairs, Param{"Loops", fmt.Sprintf("%d timed, after %d of warm-up", c.Loops, c.Warmup)})
	}
	l.fields(pairs)
}

// closing is the verdict on the whole run, where that is more than one case's.
func (l layout) closing() {
	if len(l.Cases) == 1 && l.NotRun == 0 {
		return
	}
	if len(l.Cases)+l.NotRun == 0 {
		l.verdict(Skip, "no case is left to run")
		return
	}
	counts, checks := map[Status]int{}, 0
	for _, c := range l.Cases {
		counts[c.Status]++
		checks += c.Checks
	}
	var parts []string
	worst := Skip
	for _, status := range []Status{Skip, Pass, Fail, Timeout, Crash, Error} {
		if counts[status] > 0 {
			worst, parts = status, append(parts, fmt.Sprintf("%d %s", counts[status], status))
		}
	}
	slices.Reverse(parts)
	if l.NotRun > 0 {
		parts = append(parts, fmt.Sprintf("%d not run", l.NotRun))
	}
	l.verdict(worst, fmt.Sprintf("%s (%s), %s", plural(len(l.Cases)+l.NotRun, "case"), strings.Join(parts, ", "), showChecks(checks)))
}

func showChecks(n int) string {
	if n == 0 {
		return "but no data was checked"
	}
	return plural(n, "check")
}
