// Package record gathers samples and findings into the report of one case.
package record

import (
	"cmp"
	"fmt"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/command"
)

// maxFindings bounds the report of a case whose every step fails. The counts go on.
const maxFindings = 50

// Recorder adds to a report.Case.
type Recorder struct {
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
	// finding is the index of the first failure's finding, and failedLoop the last failure's loop.
	finding    int
	failedLoop int64
}

// New returns a recorder that adds to result, and calls onFinding after each finding.
func New(result *report.Case, onFinding func()) *Recorder {
	return &Recorder{result: result, rows: map[rowKey]*Row{}, onFinding: onFinding}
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
	r.list, r.index = list, len(*list)
	*list = append(*list, report.Row{
		Step: step.Number, Section: step.Section, Verb: step.Verb, Label: step.Label,
		Call: r.wanted.Call, Bytes: r.wanted.Bytes, HostNS: []int64{},
	})
	if !r.untimed(step) {
		r.entry().NoRate, r.entry().Caveat = r.wanted.NoRate, r.wanted.Caveat
	}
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
		row.Overlap, row.Timeline = append(row.Overlap, *s.Overlap), s.Timeline
	}
	if s.NoRate != "" {
		r.noRate = s.NoRate
		row.NoRate = s.NoRate
	}
	if !r.wanted.MayNotMove {
		return
	}
	if s.Moved {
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
	if r.entry().Checks++; passed {
		return
	}
	result.Failures++
	if r.entry().Failures++; r.entry().Failures == 1 {
		finding := describe()
		if finding.Call = r.wanted.Call; step.Section == "steps" {
			finding.FailedLoops = 1
		}
		if finding.Kind == "" {
			finding.Kind = report.KindWrongData
		}
		r.finding, r.failedLoop = len(result.Findings), step.Loop
		r.recorder.Conclude(step, finding)
	} else if step.Loop != r.failedLoop && r.finding < len(result.Findings) {
		r.failedLoop = step.Loop
		result.Findings[r.finding].FailedLoops++
	}
}

// Conclude records a finding about a step, which may be nil. The first
// verdict other than pass stands, unless clplan or the plan is then found at fault.
func (r *Recorder) Conclude(step *command.Step, finding report.Finding) {
	status := finding.Kind.Status()
	if step != nil && status != report.Error {
		finding.Unclear = step.Unclear
	}
	if step != nil {
		finding.Label, finding.Position, finding.When = step.Label, step.Pos.String(), when(step)
	}
	if r.result.Status == report.Pass || status == report.Error && r.result.Status != status {
		r.result.Status, r.result.Reason = status, finding.Summary()
	}
	if len(r.result.Findings) < maxFindings {
		r.result.Findings = append(r.result.Findings, finding)
	}
	r.onFinding()
}

// when words the part of the run that a step belongs to.
func when(step *command.Step) string {
	if step.Section == "steps" {
		return fmt.Sprintf("loop %d", step.Loop)
	}
	return step.Section
}
