package call

import "github.com/clplan/clplan/steps/internal/command"

type (
	// SampleMemory notes the resident memory of the process, if that is due.
	SampleMemory struct {
		isAction
		command.SampleMemory
	}
	// JudgeGrowth judges those samples.
	JudgeGrowth struct {
		isAction
		command.JudgeGrowth
	}
)

// sampleMemory first frees clplan's spare memory, which must not count.
func (l *Lowerer) sampleMemory(sample command.SampleMemory) {
	l.catchUp(nil)
	l.freeAll(l.spares.drain())
	l.add(SampleMemory{SampleMemory: sample})
}
