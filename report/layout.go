package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// maxInFull is how many cases of a plan are each shown in full.
const maxInFull = 3

// maxCasesDrawn is how many cases of a plan get charts, which take much memory to work out.
const maxCasesDrawn = 20_000

// limits say how much a report may say about one plan.
type limits struct {
	// rows is how many cases take a line each, and details how many are shown in full for going wrong.
	rows, details int
	// findings is how many problems of one case are shown.
	findings int
	// failuresFirst leaves out the calls of a case that passed, and puts the plans that went wrong first.
	failuresFirst bool
}

var (
	terminalLimits = limits{rows: 40, details: 10, findings: math.MaxInt}
	browserLimits  = limits{rows: 5000, details: math.MaxInt, findings: math.MaxInt}
)

// unless lifts the limits if the user asked for everything.
func (r limits) unless(showAll bool) limits {
	if showAll {
		return limits{rows: math.MaxInt, details: math.MaxInt, findings: math.MaxInt}
	}
	return r
}

// layout decides what a report for people says, whatever the page.
type layout struct {
	page
	*Results
	Options
	limits  limits
	targets []*target
	causes  causes
	// hasCaseList is set if the page lists every case apart from the body.
	hasCaseList bool
	// deviceSuffix follows a case's id if there are several devices.
	deviceSuffix string
}

// body is the tables and the failures.
func (l layout) body() {
	if len(l.targets) > 1 {
		l.sideBySide()
		return
	}
	for _, t := range l.targets {
		plans := groupAdjacent(t.cases, func(c *Case) string { return c.Plan })
		if l.limits.failuresFirst {
			slices.SortStableFunc(plans, func(a, b []Case) int { return worst(b).severity() - worst(a).severity() })
		}
		plans = unexpectedFirst(plans, func(cases []Case) []Case { return cases })
		takesOneLine := func(cases []Case) bool { return len(plans) > maxInFull && l.onlyChecks(cases) }
		l.listPlans(slices.DeleteFunc(slices.Clone(plans), func(cases []Case) bool { return !takesOneLine(cases) }))
		for _, cases := range plans {
			if takesOneLine(cases) {
				l.failures(cases)
			} else {
				l.plan(cases)
			}
		}
	}
}

func (l layout) plan(cases []Case) {
	inFull := len(cases) <= maxInFull && !l.limits.failuresFirst
	for i := 0; inFull && i < len(cases); i++ {
		l.detail(&cases[i])
	}
	// Two plans may share a name, and then have no axes in common.
	for _, alike := range groupAdjacent(cases, func(c *Case) string { return fmt.Sprintf("%q", axisNames(c)) }) {
		if !inFull {
			l.showHeading(alike[0].Plan, alike)
		} else if len(alike) == 1 {
			continue
		}
		if !l.ranking(alike) {
			l.overview(alike)
		}
		if len(alike) <= maxCasesDrawn {
			l.drawCases(alike, !inFull)
		} else if l.canDraw() {
			l.paragraph("There are too many cases for charts. Pick fewer with --case.")
		}
	}
	if !inFull {
		l.failures(cases)
	}
}

// failures shows in full one case of each cause, the most severe first. Those that a baseline expects are no news.
func (l layout) failures(cases []Case) {
	wanted := func(c Case) bool {
		return c.wentWrong() && !c.isExpected() && l.causes.exemplifiedBy(&c) != nil || c.Status != Skip && l.Log
	}
	shown, count := mostSevereFirst(cases, l.limits.details, wanted, func(c Case) int { return c.severity() })
	for i := range shown {
		l.detail(&shown[i])
	}
	if more := count - len(shown); more > 0 {
		l.paragraph(fmt.Sprintf("The details of %s are left out. See one with --case, or all with --format json.", plural(more, "more case")))
	}
}

// showHeading gives what the cases have in common.
func (l layout) showHeading(title string, cases []Case) {
	c := &cases[0]
	params := sharedParams(cases)
	if len(cases) == 1 {
		params = append(c.sizedAxes(), params...)
	}
	if c.Description != "" {
		title += ": " + c.Description
	}
	l.heading(title)
	var pairs []Param
	if len(params) > 0 {
		written := mapSlice(params, func(p Param) string {
			return truncate(p.Name+"="+strings.ReplaceAll(p.Value, ", ", ","), 200)
		})
		pairs = append(pairs, Param{"Params", strings.Join(written, " ")})
	}
	if c.Balance != "" && !balancedApart(cases) {
		pairs = append(pairs, Param{"Balance", c.Balance})
	}
	if !l.onlyChecks(cases) && c.Loops > 0 && !slices.ContainsFunc(cases, func(o Case) bool { return o.Loops != c.Loops || o.Warmup != c.Warmup }) {
		pairs = append(pairs, Param{"Loops", fmt.Sprintf("%d timed, after %d of warm-up", c.Loops, c.Warmup)})
	}
	l.fields(pairs)
}
