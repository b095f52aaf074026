package lower

import (
	"errors"
	"runtime"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/model"
)

// So many commands, or pieces of the shadow, may gather before they are carried
// out. Below that, a whole loop is lowered before any of it is timed.
const batchSize, batchRuns = 4096, 1 << 17

// interpreter lowers one case to commands. Verbs see its exported fields, through [Step].
type interpreter struct {
	*plan.Instance
	// Devices are those of the context.
	Devices []device.Info
	// Nominal is set if the devices are taken to lack nothing.
	Nominal bool
	// Model knows what is pending, and what every byte should hold.
	Model *model.Model

	testCase *plan.Case
	options  Options
	names
	schedule
	intervals
	unclearUses
	watching
	callbacks
	nesting   nesting
	threading *threading

	// specialValueMask suits every image that the case has, as far as is known, since any pattern may be copied into one.
	specialValueMask data.SpecialValueMask

	loop       int64
	sources    int64 // how many fresh patterns and random streams have been handed out
	files      map[string][]byte
	dataFiles  dataFiles
	checks     int
	executions int64
	serial     int64 // how many executions have begun
	mistakes   []error
	// halt is what ended the case early: a skip, or an error from carryOut.
	halt error
}

// run goes through the whole case. After a mistake it emits nothing more, but
// still looks at each step once, so that all mistakes are reported together.
func (in *interpreter) run() error {
	first, looped, last := in.testCase.Plan().Steps()
	setup := in.readSection("setup", first)
	steps := in.readSection("steps", looped)
	teardown := in.readSection("teardown", last)
	if in.options.Rehearsal { // a real run always follows one
		if err := in.refuseTooLong(setup, steps, teardown); err != nil {
			return err
		}
	}
	in.requireLoopsForGrowth(steps)
	in.runNodes(setup, nil)
	if in.halt == nil && in.mistakes == nil && len(steps) > 0 {
		in.ownStep("setup", "First use of the objects", 0).touchUnused()
	}
	in.flush()
	loops := in.rehearsedLoops(steps)
	for loop := range loops {
		if len(steps) == 0 || in.halt != nil || loop > 0 && in.mistakes != nil {
			break
		}
		in.loop = loop
		in.runLoop(steps, in.SkipsCleanUp && loop == loops-1)
	}
	in.judgeGrowth()
	in.runNodes(teardown, nil)
	if in.halt == nil && in.mistakes == nil && in.SkipsCleanUp {
		in.refuseUncheckedWants()
		in.flush()
	} else if in.halt == nil && in.mistakes == nil {
		end := in.ownStep("teardown", "Clean-up", 0)
		end.setRemainingEvents(false)
		end.awaitAll()
		end.releaseNames(false)
		end.finish()
		end.checkCallbacks()
		in.flush()
	}
	in.requireAllCompared()
	if in.mistakes != nil {
		return errors.Join(in.mistakes...)
	}
	return in.halt
}

func (in *interpreter) runLoop(nodes []*node, releasesNothing bool) {
	whole := in.ownStep("steps", "Whole loop", nodes[len(nodes)-1].lastNumber())
	whole.Origin.Verb = "loop"
	whole.Origin.Pos = nodes[0].pos
	start := whole.startSpan()
	in.ofLoop = nil
	in.runNodes(nodes, nil)
	if in.halt != nil {
		return
	}
	whole.usesUnknown = in.mistakes != nil
	whole.emitLoopTime(start)
	if releasesNothing {
		whole.forgetLoopNames()
	}
	whole.setRemainingEvents(true)
	whole.releaseNames(true)
	whole.finish()
	in.sampleMemory()
	in.flush()
	if in.halt == nil {
		in.options.BetweenLoops()
	}
}

func (n *node) lastNumber() int {
	if len(n.inner) == 0 {
		return n.number
	}
	return n.inner[len(n.inner)-1].lastNumber()
}

// ownStep is a step for what clplan does between the plan's own.
func (in *interpreter) ownStep(section, label string, number int) *Step {
	return &Step{interpreter: in, Origin: in.newOrigin(section, number, label)}
}

func (in *interpreter) newOrigin(section string, number int, label string) *command.Step {
	return &command.Step{Number: number, Label: label, Section: section, Thread: in.threadNumber(), Loop: in.loop, Timed: section == "steps" && in.loop >= in.Warmup}
}

func (in *interpreter) flush() {
	if in.halt == nil && in.mistakes == nil {
		in.halt = in.options.CarryOut(in.batch)
	}
	clear(in.batch)
	in.batch = in.batch[:0]
	if in.heldRuns >= batchRuns {
		runtime.GC() // or the heap would grow to twice what the batch held
	}
	in.heldRuns = 0
}

// runNodes lowers steps. Those inside another step take their queue and sync from outer.
func (in *interpreter) runNodes(nodes []*node, outer *timing) {
	for _, n := range nodes {
		if in.halt != nil || len(in.mistakes) >= maxMistakes {
			return
		}
		if err := in.runNode(n, outer); err != nil {
			in.mistakes = append(in.mistakes, err)
			in.markArgsUnknown(n.args)
		}
	}
}

func (in *interpreter) runNode(n *node, outer *timing) error {
	if n.mistake != nil {
		return n.mistake
	}
	in.Scope.At(in.loop, in.nesting.round)
	condition := n.written.Field("if")
	eachTime := condition.Uses("i")
	holds := func() (bool, error) {
		if condition.IsNull() {
			return true, nil
		}
		return in.Scope.Condition(condition)
	}
	if !eachTime {
		if ok, err := holds(); !ok {
			return err
		}
	}
	repeats, err := n.repeats(in.Scope)
	in.executions += repeats
	if in.executions > maxExecutions {
		return tooManyExecutions(n)
	}
	for i := int64(0); i < repeats && err == nil && in.halt == nil; i++ {
		index := i
		if n.written.Field("repeat").IsNull() {
			index = in.nesting.round
		}
		in.Scope.At(in.loop, index)
		ok := true
		if eachTime {
			ok, err = holds()
		}
		if ok && !in.execute(n, index, outer) {
			break
		}
	}
	return err
}

func (n *node) repeats(scope *plan.Scope) (int64, error) {
	count, err := scope.Expand(n.written.Field("repeat"))
	if err != nil || count.IsNull() {
		return 1, err
	}
	return count.IntIn(0, maxExecutions)
}

// execute lowers one execution of a step, and reports whether that went well.
func (in *interpreter) execute(n *node, index int64, outer *timing) bool {
	mistakes := len(in.mistakes)
	s := &Step{interpreter: in, node: n, index: index, Origin: in.newOrigin(n.section, n.number, "")}
	s.Origin.Verb = n.verb.Name
	s.Origin.Pos = n.pos
	s.readModifiers(outer)
	if !s.beginExecution() {
		return false
	}
	if !s.failed {
		s.readOperandQueue()
		n.lower(s)
		s.nameEvent()
		s.finishExpect()
	}
	if s.failed {
		in.markArgsUnknown(n.args)
		in.markArgsUnknown(s.Args)
		s.MarkUnknown(s.id.String())
	}
	if !s.InOverlap() {
		s.lookAtWrites()
		s.finish()
		if in.OnThread() {
			s.refuseLongThread()
		} else if len(in.batch) >= batchSize || in.heldRuns >= batchRuns {
			in.flush()
		}
	}
	return !s.failed && len(in.mistakes) == mistakes
}
