package record

import (
	"cmp"
	"strings"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/command"
)

// Row is a row of the report that is being filled.
type Row struct {
	recorder *Recorder
	list     *[]report.Row
	index    int
	spec     command.Row
	moved    int
	// noRate is the latest reason that a sample gave for having no rate.
	noRate string
	// finding is the index of the first failure's finding, or -1 if it was not kept, and failedLoop the last failure's loop.
	finding    int
	failedLoop int64
}

func (r *Row) untimed(step *command.Step) bool { return r.spec.Untimed || step.Section != "steps" }

func (r *Row) addTo(list *[]report.Row, step *command.Step) {
	r.list = list
	r.index = len(*list)
	*list = append(*list, report.Row{
		Step: step.Number, Section: step.Section, Verb: step.Verb, Label: step.Label,
		Call: r.spec.Call, Bytes: r.spec.Bytes, HostNS: []int64{},
	})
	if !r.untimed(step) {
		r.entry().NoRate = r.spec.NoRate
		r.entry().Caveat = r.spec.Caveat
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
	r.recorder.lock.Lock()
	defer r.recorder.lock.Unlock()
	if s.Early && s.NoRate == "" {
		s.NoRate = "the blocking write returned before its data had arrived"
	}
	r.recorder.spend(step, r.spec, s)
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
	if r.spec.MayNotMove {
		r.countMove(s.Moved)
	}
	r.changed()
}

// AddCaveat adds to what is to be borne in mind about the row, if there is one and the step is being timed.
func (r *Row) AddCaveat(step *command.Step, caveat string) {
	if r == nil || caveat == "" || !step.Timed || r.untimed(step) {
		return
	}
	r.recorder.lock.Lock()
	defer r.recorder.lock.Unlock()
	row := r.entry()
	if row.Caveat == "" {
		row.Caveat = caveat
	} else if !strings.Contains(row.Caveat, caveat) {
		row.Caveat += "; " + caveat
	}
}

const notSeenToMove = "a map or unmap that was not seen to move data"

// countMove gives a map or an unmap a rate only if most of its samples moved data.
func (r *Row) countMove(moved bool) {
	row := r.entry()
	if moved {
		r.moved++
	}
	row.Bytes = r.spec.Bytes
	row.NoRate = cmp.Or(r.noRate, r.spec.NoRate)
	if 2*r.moved <= len(row.HostNS) {
		row.Bytes = 0
		row.NoRate = notSeenToMove
	}
}

// HasFailed reports whether one of the row's checks has failed already.
func (r *Row) HasFailed() bool {
	r.recorder.lock.Lock()
	defer r.recorder.lock.Unlock()
	return r.list != nil && r.entry().Failures > 0
}

// Check records a check. describe is called only for the row's first failure.
func (r *Row) Check(step *command.Step, passed bool, describe func() report.Finding) {
	if passed && r.spec.Silent {
		return
	}
	// describe may call the driver, so it runs outside the lock.
	var finding report.Finding
	if !passed && !r.HasFailed() {
		finding = describe()
	}
	r.recorder.lock.Lock()
	defer r.recorder.lock.Unlock()
	result := r.recorder.result
	if r.list == nil {
		r.addTo(&result.Untimed, step)
	}
	result.Checks++
	r.entry().Checks++
	if !passed {
		r.fail(step, finding)
	}
	r.changed()
}

func (r *Row) fail(step *command.Step, finding report.Finding) {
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
	finding.Call = r.spec.Call
	finding.Execution = step.Serial
	finding.Kind = cmp.Or(finding.Kind, report.KindWrongData)
	if step.Section == "steps" {
		finding.FailedLoops = 1
	}
	r.failedLoop = step.Loop
	r.finding = len(result.Findings)
	r.recorder.conclude(step, finding)
	if r.finding == len(result.Findings) {
		r.finding = -1
	}
}
