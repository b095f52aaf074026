package driver

import (
	"cmp"
	"fmt"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/record"
)

// profilingQueued is CL_PROFILING_COMMAND_QUEUED. The other stages follow it.
const profilingQueued = 0x1280

var stages = [...]string{"QUEUED", "SUBMIT", "START", "END"}

// profile has an event's time for each of the stages.
type profile [len(stages)]uint64

func (p profile) end() uint64 { return p[len(p)-1] }

func (e *Engine) checkTimestamps(a call.CheckTimestamps) error {
	row := e.recorder.Row(e.current)
	profiles := make([]profile, len(a.Events))
	start := now()
	for i, event := range a.Events {
		for stage := range stages {
			ns, err := query[int64](&e.caller, "clGetEventProfilingInfo", e.resolve(event), uintptr(profilingQueued+stage))
			if err != nil {
				return err
			}
			profiles[i][stage] = uint64(ns)
		}
	}
	row.Add(e.current.Step, record.Sample{HostNS: now() - start})
	if attempt := e.current.Attempt; attempt != nil && !attempt.Accepted {
		return nil // the times of a call that should have been refused mean nothing
	}
	complaint := describeDisorder(a.Names, profiles)
	row.Check(e.current.Step, complaint == "", func() report.Finding {
		finding := report.Finding{Kind: report.KindViolation, Message: complaint}
		for i, p := range profiles {
			finding.Log += fmt.Sprintf("%s: QUEUED %d, SUBMIT %d, START %d, END %d\n", a.Names[i], p[0], p[1], p[2], p[3])
		}
		return finding
	})
	return nil
}

// describeDisorder names the first two times that are out of order, if any are.
func describeDisorder(names []string, profiles []profile) (complaint string) {
	for i, p := range profiles {
		for stage := 1; stage < len(p); stage++ {
			if p[stage] < p[stage-1] {
				complaint = cmp.Or(complaint, fmt.Sprintf("the %s time of %s is %d ns before its %s time", stages[stage], names[i], p[stage-1]-p[stage], stages[stage-1]))
			}
		}
		if i > 0 && p.end() < profiles[i-1].end() {
			complaint = cmp.Or(complaint, fmt.Sprintf("%s ends %d ns before %s, which it follows", names[i], profiles[i-1].end()-p.end(), names[i-1]))
		}
	}
	return complaint
}
