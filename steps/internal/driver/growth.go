package driver

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/command"
)

// residentOutsideGo is the resident memory of the process, less what Go holds: clplan's samples, shadow and garbage.
func residentOutsideGo() (int64, error) {
	// What Go still holds after this is in use, and so resident.
	debug.FreeOSMemory()
	trimCHeap()
	self := process.Process{Pid: int32(os.Getpid())}
	memory, err := self.MemoryInfo()
	if err != nil {
		return 0, &command.Skip{Reason: fmt.Sprintf("max-growth cannot be tested, since the resident memory cannot be read: %v", err)}
	}
	var own runtime.MemStats
	runtime.ReadMemStats(&own)
	return int64(memory.RSS) - int64(own.Sys-own.HeapReleased), nil
}

func (e *Engine) sampleMemory(s command.SampleMemory) error {
	if s.Restarts {
		e.resident = nil
	}
	if !s.IsDue() {
		return nil
	}
	if err := e.freeReturned(); err != nil {
		return err
	}
	resident, err := residentOutsideGo()
	e.resident = append(e.resident, resident)
	return err
}

// steadyGrowth is how much the samples would have grown at the pace of the slowest of their last three quarters,
// and no more than they did. So a step up counts for nothing, and nor does growth that levels off or is given back.
func steadyGrowth(samples []int64) int64 {
	last := len(samples) - 1
	keptFrom := func(at int) int64 { return slices.Min(samples[at:]) }
	growth := keptFrom(last) - keptFrom(0)
	for quarter := 1; quarter < 4; quarter++ {
		from := quarter * last / 4
		to := (quarter + 1) * last / 4
		growth = min(growth, (keptFrom(to)-keptFrom(from))*int64(last)/int64(to-from))
	}
	return growth
}

func (e *Engine) judgeGrowth(j command.JudgeGrowth) error {
	if len(e.resident) < command.LeastMemorySamples {
		return &command.Skip{Reason: command.TooFewMemorySamples}
	}
	growth := steadyGrowth(e.resident)
	row := e.recorder.Row(e.current)
	total := e.resident[len(e.resident)-1] - e.resident[0]
	row.AddAnswer(e.current.Step, fmt.Sprintf("%s in all, and %s of steady growth", mebibytes(total), mebibytes(growth)))
	row.Check(e.current.Step, growth-j.Allowance <= j.Limit, func() report.Finding {
		message := fmt.Sprintf("the resident memory kept growing, by %s over the timed loops, and max-growth is %s", mebibytes(growth), mebibytes(j.Limit))
		if j.Allowance > 0 {
			message += fmt.Sprintf("; the plan's own objects can account for %s", mebibytes(j.Allowance))
		}
		return report.Finding{Kind: report.KindGrowth, Message: message + "; a leak does this, but so does a cache that is not full yet"}
	})
	return nil
}

func mebibytes(bytes int64) string { return fmt.Sprintf("%.2f MiB", float64(bytes)/(1<<20)) }
