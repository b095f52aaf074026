// Package record gathers samples and findings into the report of one case.
package record

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/command"
)

// maxFindings bounds the report of a case whose every step fails. The counts go on,
// and the first finding of each kind is always kept.
const maxFindings = 50

// Recorder adds to a report.Case.
type Recorder struct {
	// OnRow hears that a row has appeared, or has gained a sample or a check.
	OnRow func(result *report.Case, untimed bool, index int)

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

// Row is a row of the report that is being filled.
type Row struct {
	recorder *Recorder
	list     *[]report.Row
	index    int
	wanted   command.Row
	moved    int
	// noRate is the latest reason that a sample gave for having no rate.
	noRate string
	// finding is the index of the first failure's finding, or -1 if it was not kept, and failedLoop the last failure's loop.
	finding    int
	failedLoop int64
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
	key := rowKey{c.Step.Number, c.Step.Section, c.Step.Label, c.Row}
	row := r.rows[key]
	if row == nil {
		row = &Row{recorder: r, wanted: c.Row}
		r.rows[key] = row
	}
	// An untimed row appears with its first check, and a timed one in the order of the calls.
	if row.list == nil && !row.untimed(c.Step) {
		row.appear(&r.result.Rows, c.Step)
	}
	return row
}

func (r *Row) untimed(step *command.Step) bool { return r.wanted.Untimed || step.Section != "steps" }

func (r *Row) appear(list *[]report.Row, step *command.Step) {
	r.list = list
	r.index = len(*list)
	*list = append(*list, report.Row{
		Step: step.Number, Section: step.Section, Verb: step.Verb, Label: step.Label,
		Call: r.wanted.Call, Bytes: r.wanted.Bytes, HostNS: []int64{},
	})
	if !r.untimed(step) {
		r.entry().NoRate = r.wanted.NoRate
		r.entry().Caveat = r.wanted.Caveat
	}
	r.changed()
}

func (r *Row) changed() {
	result := r.recorder.result
	r.recorder.OnRow(result, r.list == &result.Untimed, r.index)
}

func (r *Row) entry() *report.Row { return &(*r.list)[r.index] }

// Sample is the timing of one execution.
type Sample struct {
	HostNS int64
	// DeviceNS is 0 where there is no credible figure.
	DeviceNS int64
	// Early says that a blocking write returned before its data had arrived.
	Early bool
	// NoRate, unless empty, says why this sample leaves its row without a rate.
	NoRate string
	// Moved says that a map or an unmap was seen to move its bytes.
	Moved    bool
	Overlap  *report.OverlapSample
	Timeline []report.Span
}

// Add records a sample, if there is a row and the step is being timed.
func (r *Row) Add(step *command.Step, s Sample) {
	if r == nil {
		return
	}
	if s.Early && s.NoRate == "" {
		s.NoRate = "the blocking write returned before its data had arrived"
	}
	r.recorder.spend(step, s.HostNS)
	r.recorder.noteRow(step, r, s)
	if !step.Timed || r.untimed(step) {
		return
	}
	row := r.entry()
	if s.DeviceNS > 0 && len(row.DeviceNS) == len(row.HostNS) {
		row.DeviceNS = append(row.DeviceNS, s.DeviceNS)
	} else {
		row.DeviceNS = nil
	}
	row.HostNS = append(row.HostNS, s.HostNS)
	if s.Overlap != nil {
		row.Overlap = append(row.Overlap, *s.Overlap)
		row.Timeline = s.Timeline
	}
	if s.NoRate != "" {
		r.noRate = s.NoRate
		row.NoRate = s.NoRate
	}
	if r.wanted.MayNotMove {
		r.countMove(s.Moved)
	}
	r.changed()
}

// countMove gives a map or an unmap a rate only if most of its samples moved data.
func (r *Row) countMove(moved bool) {
	row := r.entry()
	if moved {
		r.moved++
	}
	row.Bytes = r.wanted.Bytes
	row.NoRate = cmp.Or(r.noRate, r.wanted.NoRate)
	if 2*r.moved <= len(row.HostNS) {
		row.Bytes = 0
		row.NoRate = "a map or unmap that was not seen to move data"
	}
}

// HasFailed reports whether one of the row's checks has failed already.
func (r *Row) HasFailed() bool { return r.list != nil && r.entry().Failures > 0 }

// Check records a check. describe is called only for the row's first failure.
func (r *Row) Check(step *command.Step, passed bool, describe func() report.Finding) {
	if passed && r.wanted.Silent {
		return
	}
	result := r.recorder.result
	if r.list == nil {
		r.appear(&result.Untimed, step)
	}
	result.Checks++
	r.entry().Checks++
	if !passed {
		r.fail(step, describe)
	}
	r.changed()
}

func (r *Row) fail(step *command.Step, describe func() report.Finding) {
	result := r.recorder.result
	result.Failures++
	r.entry().Failures++
	if r.entry().Failures > 1 {
		if step.Loop != r.failedLoop && r.finding >= 0 {
			result.Findings[r.finding].FailedLoops++
		}
		r.failedLoop = step.Loop
		return
	}
	finding := describe()
	finding.Call = r.wanted.Call
	finding.Kind = cmp.Or(finding.Kind, report.KindWrongData)
	if step.Section == "steps" {
		finding.FailedLoops = 1
	}
	r.failedLoop = step.Loop
	r.finding = len(result.Findings)
	r.recorder.Conclude(step, finding)
	if r.finding == len(result.Findings) {
		r.finding = -1
	}
}

// Conclude records a finding about a step, which may be nil, and gives the case its gravest status so far.
func (r *Recorder) Conclude(step *command.Step, finding report.Finding) {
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

// when words the part of the run that a step belongs to.
func when(step *command.Step) string {
	if step.Section == "steps" {
		return fmt.Sprintf("loop %d", step.Loop)
	}
	return step.Section
}
