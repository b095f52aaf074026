package report

import (
	"fmt"
	"slices"
	"strings"
)

// incomplete is the verdict on results that would pass, but lack some of their cases.
const incomplete Status = "incomplete"

// statuses run from the mildest to the most severe.
var statuses = []Status{Skip, Pass, Slow, Fail, Timeout, Crash, Error}

// severity is 0 for a case that did not go wrong, least for one that is tolerated or expected, and most for an unexpected one.
func (c *Case) severity() int {
	switch {
	case isUnexpected(*c):
		return len(statuses) + slices.Index(statuses, c.Status)
	case !c.wentWrong():
		return 0
	case !c.Alarming():
		return 1
	}
	return slices.Index(statuses, c.Status)
}

func worst(cases []Case) *Case {
	c := slices.MaxFunc(cases, func(a, b Case) int { return a.severity() - b.severity() })
	return &c
}

// showStatus is in capitals if the case counts against the run.
func (c *Case) showStatus() string {
	text := string(c.Status)
	if c.Alarming() {
		text = strings.ToUpper(text)
	}
	return text + c.showQualifiers()
}

// qualifier says why a case's status does not tell whether it counts against the run. It is mostly empty.
func (c *Case) qualifier() string {
	switch {
	case isUnexpected(*c):
		return "unexpected"
	case c.wentWrong() && c.Tolerated:
		return "tolerated"
	case c.wentWrong() && c.isExpected():
		return "expected"
	}
	return ""
}

func (c *Case) showQualifiers() string {
	return textIf(c.qualifier() != "", " ("+c.qualifier()+")") + textIf(c.Flaky, " (flaky)")
}

// countStatuses counts the cases by status, the most severe first.
func countStatuses(cases []Case) (verdict Status, parts []string) {
	type label struct {
		qualifier string
		status    Status
	}
	counts := map[label]int{}
	verdict = Skip
	for _, c := range cases {
		counts[label{c.qualifier(), c.Status}]++
		if slices.Index(statuses, c.verdict()) > slices.Index(statuses, verdict) {
			verdict = c.verdict()
		}
	}
	for _, qualifiers := range [][]string{{"unexpected"}, {"", "expected", "tolerated"}} {
		for _, status := range slices.Backward(statuses) {
			for _, qualifier := range qualifiers {
				if n := counts[label{qualifier, status}]; n > 0 {
					parts = append(parts, fmt.Sprintf("%d %s%s", n, textIf(qualifier != "", qualifier+" "), status))
				}
			}
		}
	}
	return verdict, parts
}

// verdict is what a run of this case alone would get.
func (c *Case) verdict() Status {
	switch {
	case c.Alarming() && !c.wentWrong():
		return Fail
	case !c.Alarming() && c.wentWrong():
		return Pass
	}
	return c.Status
}

// summary is the verdict on all the results.
func (r *Results) summary() (Status, string) {
	verdict, parts := countStatuses(r.Cases)
	checks := 0
	for _, c := range r.Cases {
		checks += c.Checks
	}
	if r.NotRun > 0 {
		parts = append(parts, fmt.Sprintf("%d not run", r.NotRun))
	}
	text := fmt.Sprintf("%s (%s), %s", plural(len(r.Cases)+r.NotRun, "case"), strings.Join(parts, ", "), showChecks(checks))
	if len(r.Cases)+r.NotRun == 0 {
		text = "no case is left to run"
	}
	if flaky := countFunc(r.Cases, func(c Case) bool { return c.Flaky }); flaky > 0 {
		text += fmt.Sprintf("; %d flaky", flaky)
	}
	if r.Baseline != nil && r.Baseline.Omitted > 0 {
		text += fmt.Sprintf("; the baseline omits %d more", r.Baseline.Omitted)
	}
	text += textIf(len(r.Missing) > 0, "; shards are missing")
	text += textIf(r.Unfinished, "; the run is incomplete")
	if !r.isComplete() && (verdict == Pass || verdict == Skip) {
		verdict = incomplete
	}
	return verdict, text
}

// isSingleCase reports whether the only case's verdict is that of the whole.
func (r *Results) isSingleCase() bool {
	return len(r.Cases) == 1 && !r.Cases[0].Tolerated && r.Baseline == nil && r.isComplete()
}

func (r *Results) isComplete() bool { return r.NotRun == 0 && len(r.Missing) == 0 && !r.Unfinished }

// headline is one line that could be a ticket's title.
func (l layout) headline() (Status, string) {
	status, text := l.summary()
	if len(l.Cases) == 0 {
		return status, text
	}
	var plans []string
	for _, c := range l.Cases {
		plans = appendNew(plans, c.Plan)
	}
	subject := strings.Join(plans, ", ")
	if len(plans) > maxInFull {
		subject = plural(len(plans), "plan")
	}
	if c := &l.Cases[0]; l.isSingleCase() {
		subject = c.ID
		text = strings.TrimLeft(c.outcome(), ",: ")
		if c.wentWrong() && len(c.Findings) > 0 {
			text = truncate(c.Findings[0].headline(), 200)
		}
	}
	if d := l.targets[0].device; len(l.targets) > 1 {
		subject += " on " + plural(len(l.targets), "device")
	} else if d.Name != "" {
		subject += " on " + d.Name + ", driver " + d.Driver
	}
	return status, subject + ": " + text
}

func showChecks(n int) string {
	if n == 0 {
		return "but no data was checked"
	}
	return plural(n, "check")
}
