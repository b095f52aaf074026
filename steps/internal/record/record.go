// Package record gathers samples and findings into the report of one case.
package record

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/command"
)

// maxFindings bounds the report of a case whose every step fails. The counts go on,
// and the first finding of each kind is always kept.
const maxFindings = 50

// Recorder adds to a report.Case. Threads may share it, though not a Row.
type Recorder struct {
	// OnRow is called when a row has appeared, or has gained a sample or a check.
	OnRow func(result *report.Case, untimed bool, index int)

	// lock guards all below, and the calls of OnRow and onFinding.
	lock   sync.Mutex
	result *report.Case
	rows   map[rowKey]*Row
	spent  []*spending
	// onFinding lets a finding be saved before the driver can crash.
	onFinding func()
}

// rowKey keeps executions of different sizes apart, so that a rate never mixes them.
type rowKey struct {
	step           int
	section, label string
	command.Row
}

// New returns a recorder that adds to result, and calls onFinding after each finding.
func New(result *report.Case, onFinding func()) *Recorder {
	return &Recorder{OnRow: func(*report.Case, bool, int) {}, result: result, rows: map[rowKey]*Row{}, onFinding: onFinding}
}

// Row returns the row that a command feeds, or nil if it has none.
func (r *Recorder) Row(c *command.Command) *Row {
	if c.Row.Call == "" {
		return nil
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	key := rowKey{c.Step.Number, c.Step.Section, c.Step.Label, c.Row}
	row := r.rows[key]
	if row == nil {
		row = &Row{recorder: r, spec: c.Row}
		r.rows[key] = row
	}
	// An untimed row appears with its first check, and a timed one in the order of the calls.
	if row.list == nil && !row.untimed(c.Step) {
		row.addTo(&r.result.Rows, c.Step)
	}
	return row
}

// Conclude records a finding about a step, which may be nil, and gives the case its gravest status so far.
func (r *Recorder) Conclude(step *command.Step, finding report.Finding) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.conclude(step, finding)
}

func (r *Recorder) conclude(step *command.Step, finding report.Finding) {
	if step != nil {
		finding.Label = step.Label
		finding.Position = step.Pos.String()
		finding.When = when(step)
		if finding.Kind.Status() != report.Error {
			finding.Unclear = cmp.Or(finding.Unclear, step.Unclear)
		}
		if finding.Unclear == "" && finding.Code == "CL_INVALID_VALUE" {
			finding.Unclear = step.UnclearRefusal
		}
	}
	if !r.keeps(finding) {
		return
	}
	r.result.Findings = append(r.result.Findings, finding)
	r.result.Judge(func(report.Status) bool { return false })
	r.onFinding()
}

func (r *Recorder) keeps(finding report.Finding) bool {
	// Budgets are judged after the loops, and again after the teardown.
	sameBudget := func(kept report.Finding) bool {
		return kept.Kind == report.KindBudget && kept.Position == finding.Position && kept.Label == finding.Label
	}
	if finding.Kind == report.KindBudget && slices.ContainsFunc(r.result.Findings, sameBudget) {
		return false
	}
	// Findings that the specification may allow must not crowd out a certain one.
	sameKind := func(kept report.Finding) bool {
		return kept.Kind == finding.Kind && (kept.Unclear == "") == (finding.Unclear == "")
	}
	return len(r.result.Findings) < maxFindings || !slices.ContainsFunc(r.result.Findings, sameKind)
}

// when names the part of the run that a step belongs to.
func when(step *command.Step) string {
	if step.Section == "steps" {
		return fmt.Sprintf("loop %d", step.Loop)
	}
	return step.Section
}
