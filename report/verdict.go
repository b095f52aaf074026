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

// severity is 0 for a case that did not go wrong, and least for one that is tolerated.
func (c *Case) severity() int {
	switch {
	case !c.wentWrong():
		return 0
	case c.Tolerated:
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
	switch {
	case c.Alarming():
		return strings.ToUpper(string(c.Status))
	case c.wentWrong():
		return string(c.Status) + " (tolerated)"
	}
	return string(c.Status)
}

// countStatuses counts the cases by status, the most severe first.
func countStatuses(cases []Case) (verdict Status, parts []string) {
	counts := map[Status]int{}
	tolerated := map[Status]int{}
	for _, c := range cases {
		if c.Tolerated && c.wentWrong() {
			tolerated[c.Status]++
		} else {
			counts[c.Status]++
		}
	}
	verdict = Skip
	if len(tolerated) > 0 {
		verdict = Pass
	}
	for _, status := range statuses {
		if tolerated[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d tolerated %s", tolerated[status], status))
		}
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[status], status))
		}
		if counts[status] > 0 && status != Skip {
			verdict = status
		}
	}
	slices.Reverse(parts)
	return verdict, parts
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
	text += textIf(len(r.Missing) > 0, "; shards are missing")
	text += textIf(r.Unfinished, "; the run is incomplete")
	if !r.isComplete() && (verdict == Pass || verdict == Skip) {
		verdict = incomplete
	}
	return verdict, text
}

// isSingleCase reports whether the only case's verdict is that of the whole.
func (r *Results) isSingleCase() bool {
	return len(r.Cases) == 1 && !r.Cases[0].Tolerated && r.isComplete()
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
