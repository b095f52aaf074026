package lower

import (
	"fmt"
	"strings"

	"github.com/clplan/clplan/steps/internal/command"
)

// growthStep is the step that the plan key max-growth stands for.
func (in *interpreter) growthStep(section string) *Step {
	s := in.ownStep(section, "Growth over the loops", 0)
	s.Origin.Verb = "loop"
	s.Origin.Pos = in.MaxGrowthPos
	return s
}

// requireLoopsForGrowth turns down a max-growth that has too little to go by.
func (in *interpreter) requireLoopsForGrowth(steps []*node) {
	switch s := in.growthStep("setup"); {
	case in.MaxGrowth == 0:
	case len(steps) == 0:
		s.RefuseStep("max-growth is about the loops, and this plan has no steps to loop over")
	case in.Loops < command.LeastMemorySamples:
		s.SkipCase(fmt.Sprintf("max-growth needs at least %d timed loops, to tell a leak from a step up", command.LeastMemorySamples))
	}
}

// sampleMemory ends a loop of a plan with max-growth. Pending commands rightly keep released objects alive, so it waits for them.
func (in *interpreter) sampleMemory() {
	if in.MaxGrowth == 0 || in.mistakes != nil {
		return
	}
	s := in.growthStep("steps")
	for _, d := range in.namesToRelease(false) {
		if d.Op != nil && s.Model.NeedsSetting(d.Op) {
			s.RefuseStep("max-growth needs the user event %s to be set by the end of the first loop, since clplan can release nothing until then", d.text)
		}
	}
	s.awaitAll()
	s.finish()
	kernels := len(in.built) + len(in.launched)
	if s.Origin.Timed {
		s.Emit(command.Row{}, command.SampleMemory{Done: in.loop - in.Warmup + 1, Loops: in.Loops, Restarts: kernels != in.keptKernels})
	}
	in.keptKernels = kernels
}

// judgeGrowth follows the last loop.
func (in *interpreter) judgeGrowth() {
	if in.MaxGrowth == 0 || in.mistakes != nil {
		return
	}
	judge := command.JudgeGrowth{Limit: in.MaxGrowth}
	if in.loopsDiffer() {
		onHost, onDevice := in.Model.Allocated()
		judge.Allowance = onHost + onDevice
	}
	s := in.growthStep("teardown")
	s.CountCheck()
	s.Emit(command.Row{Call: "resident memory", Untimed: true}, judge)
	in.flush()
}

// loopsDiffer reports whether one loop may touch other places than another.
func (in *interpreter) loopsDiffer() bool {
	p := in.testCase.Plan()
	return p.Uses("loop") || strings.Contains(p.Text(), "randint")
}
