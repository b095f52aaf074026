package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// mostInFull is how many cases of a plan are each shown in full.
const mostInFull = 3

// mostDrawn is how many cases of a plan get charts, which take much memory to work out.
const mostDrawn = 20_000

// room is how much a report may say about one plan.
type room struct {
	// rows is how many cases take a line each, and details how many are shown in full for going wrong.
	rows, details int
	// findings is how many problems of one case are shown.
	findings int
	// terse leaves out the calls of a case that passed, and puts the plans that went wrong first.
	terse bool
}

var (
	terminalRoom  = room{rows: 40, details: 10, findings: math.MaxInt}
	browserRoom   = room{rows: 5000, details: 100, findings: math.MaxInt}
	unlimitedRoom = room{rows: math.MaxInt, details: math.MaxInt, findings: math.MaxInt}
)

// layout decides what a report for people says, whatever the page.
type layout struct {
	page
	*Results
	Options
	room    room
	targets []*target
	// where follows a case's id if there are several devices.
	where string
}

// body is the tables and the failures.
func (l layout) body() {
	if len(l.targets) > 1 {
		l.sideBySide()
		return
	}
	for _, t := range l.targets {
		plans := split(t.cases, func(c *Case) string { return c.Plan })
		if l.room.terse {
			slices.SortStableFunc(plans, func(a, b []Case) int { return worst(b).gravity() - worst(a).gravity() })
		}
		for _, cases := range plans {
			l.plan(cases)
		}
	}
}

// split cuts a list wherever the key changes.
func split[T any, K comparable](list []T, key func(*T) K) [][]T {
	var groups [][]T
	for start, i := 0, 1; i <= len(list); i++ {
		if i == len(list) || key(&list[i]) != key(&list[start]) {
			groups = append(groups, list[start:i])
			start = i
		}
	}
	return groups
}

// gather groups a list by key, in the order in which the keys first appear.
func gather[T any, K comparable](list []T, key func(*T) K) [][]T {
	var groups [][]T
	places := map[K]int{}
	for i := range list {
		k := key(&list[i])
		if _, seen := places[k]; !seen {
			places[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[k]] = append(groups[places[k]], list[i])
	}
	return groups
}

// gatherWithoutCopying is gather, but its groups may be parts of the list, so they must not be changed.
func gatherWithoutCopying[T any, K comparable](list []T, key func(*T) K) [][]T {
	groups := split(list, key)
	seen := map[K]bool{}
	for _, group := range groups {
		if seen[key(&group[0])] {
			return gather(list, key)
		}
		seen[key(&group[0])] = true
	}
	return groups
}

// gravestFirst returns the gravest of the items that are wanted, at most so many, and how many were wanted.
func gravestFirst[T any](items []T, most int, wanted func(T) bool, gravity func(T) int) (kept []T, count int) {
	var places []int
	for i, item := range items {
		if wanted(item) {
			places = append(places, i)
		}
	}
	slices.SortStableFunc(places, func(a, b int) int { return gravity(items[b]) - gravity(items[a]) })
	for _, at := range places[:min(len(places), most)] {
		kept = append(kept, items[at])
	}
	return kept, len(places)
}

// appendNew adds an item unless the list has it.
func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func (l layout) plan(cases []Case) {
	inFull := len(cases) <= mostInFull && !l.room.terse
	for i := 0; inFull && i < len(cases); i++ {
		l.detail(&cases[i])
	}
	// Two plans may share a name, and then have no axes in common.
	for _, alike := range split(cases, func(c *Case) string { return fmt.Sprintf("%q", axisNames(c)) }) {
		if !inFull {
			l.introduce(alike[0].Plan, alike)
		} else if len(alike) == 1 {
			continue
		}
		if !l.ranking(alike) {
			l.overview(alike)
		}
		if len(alike) <= mostDrawn {
			l.drawCases(alike, !inFull)
		} else if l.draws() {
			l.paragraph("There are too many cases for charts. Pick fewer with --case.")
		}
	}
	if !inFull {
		l.failures(cases)
	}
}

// failures shows in full the cases that went wrong, the gravest first.
func (l layout) failures(cases []Case) {
	wanted := func(c Case) bool { return c.wentWrong() || c.Status == Pass && l.Log }
	shown, count := gravestFirst(cases, l.room.details, wanted, func(c Case) int { return c.gravity() })
	for i := range shown {
		l.detail(&shown[i])
	}
	if more := count - len(shown); more > 0 {
		l.paragraph(fmt.Sprintf("The details of %s are left out. See one with --case, or all with --format json.", plural(more, "more case")))
	}
}

// introduce gives what the cases have in common.
func (l layout) introduce(title string, cases []Case) {
	c := &cases[0]
	params := sharedParams(cases)
	if c.Description != "" {
		title += ": " + c.Description
	}
	l.heading(title)
	var pairs []Param
	if len(params) > 0 {
		written := make([]string, len(params))
		for i, p := range params {
			const longest = 200
			written[i] = p.Name + "=" + strings.ReplaceAll(p.Value, ", ", ",")
			if len(written[i]) > longest {
				written[i] = fmt.Sprintf("%.*s...", longest, written[i])
			}
		}
		pairs = append(pairs, Param{"Params", strings.Join(written, " ")})
	}
	if c.Loops > 0 && !slices.ContainsFunc(cases, func(o Case) bool { return o.Loops != c.Loops || o.Warmup != c.Warmup }) {
		pairs = append(pairs, Param{"Loops", fmt.Sprintf("%d timed, after %d of warm-up", c.Loops, c.Warmup)})
	}
	l.fields(pairs)
}
