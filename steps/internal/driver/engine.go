// Package driver carries out a case on a real device. It makes the calls that package call
// lowers the commands to, times them and checks their results.
package driver

import (
	"errors"
	"os"
	"runtime/debug"
	"sync/atomic"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/record"
)

// Engine runs one case after another in one context, so that they share programs.
type Engine struct {
	// Poll makes the plan's waits spin on the event instead of blocking.
	Poll bool
	// Stdout is the file that the standard output appends to, or nil. printedBefore is its size before the launch that prints checks.
	Stdout        *os.File
	printedBefore int64

	context *device.Context
	caller
	programs programCache
	// lent is host memory that has been released, but that the driver may still hold.
	lent []*hostBlock

	recorder *record.Recorder
	onStep   func(step *command.Step, hostWork string)
	// onFailure records what has stopped a thread, and stopping is set once that has happened to another thread of its team.
	onFailure func(error)
	stopping  *atomic.Bool
	lowerer   *call.Lowerer
	// current is the command that is being carried out.
	current *command.Command
	// refusal is the error of its Attempted instructions, and accepted is set if the last ones had none.
	refusal  error
	accepted bool
	// kernel is that of the last Build, and comparison the check that is under way.
	kernel     *kernel
	comparison *check.Comparison
	// unset counts the user events that have not been set.
	unset   int
	awaited []device.Event
	lag     laggingWrite
	// resident has the samples for max-growth, in bytes.
	resident []int64
	// callbacks are the plan's, by their numbers.
	callbacks []*callback
	failedEvents
	stopwatch
}

// Open creates a context over the devices.
func Open(devices []device.Info) (*Engine, error) {
	context, err := device.Open(devices...)
	if err != nil {
		return nil, err
	}
	return &Engine{context: context, caller: newCaller(context), stopwatch: newStopwatch()}, nil
}

// Devices lists the context's devices.
func (e *Engine) Devices() []device.Info { return e.context.Devices() }

// HasUnsetUserEvent reports whether a user event is unset, behind which a correct driver may stall.
func (e *Engine) HasUnsetUserEvent() bool { return e.unset > 0 }

// Begin starts a case. onStep hears of each step before the driver is called
// for it, and of the CPU's work, in which a driver's bad mapping faults. Both functions are called on the plan's threads too.
func (e *Engine) Begin(recorder *record.Recorder, onStep func(step *command.Step, hostWork string), onFailure func(error)) {
	e.onFailure = onFailure
	e.recorder = recorder
	e.onStep = onStep
	e.lowerer = call.NewLowerer(e.Devices(), e.carryOut)
}

// StepError is what stopped a case, and the step that it happened in.
type StepError struct {
	Step *command.Step
	Err  error
}

func (e *StepError) Error() string { return e.Err.Error() }

func (e *StepError) Unwrap() error { return e.Err }

// Run carries out commands until one fails. Wrong data is recorded, and is no reason to stop.
func (e *Engine) Run(commands []command.Command) error {
	// No collection may fall inside a timed span. The limit is for a batch whose checks fail at length.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), garbageLimit())))
	return e.lowerer.Lower(commands)
}

// carryOut takes the instructions command by command.
func (e *Engine) carryOut(list []call.Instruction) error {
	e.resume()
	defer e.pause()
	var step *command.Step
	for len(list) > 0 {
		if e.stopping != nil && e.stopping.Load() {
			return errStopped
		}
		e.current = list[0].Command
		if e.current.Step != step {
			step = e.current.Step
			if e.doubt != "" {
				step.Unclear = e.doubt
			}
			e.onStep(step, "")
		}
		count := 1
		for count < len(list) && list[count].Command == e.current {
			count++
		}
		started := e.startCommand(e.current)
		err := e.doAll(list[:count])
		e.endCommand(e.current, started)
		if err != nil {
			return &StepError{step, e.excuse(err)}
		}
		list = list[count:]
	}
	return nil
}

func (e *Engine) doAll(list []call.Instruction) error {
	for _, next := range list {
		switch {
		case next.When == call.Attempted && e.refusal == nil:
			e.refusal = e.do(next.Action)
		case next.When == call.Always || next.When == call.IfAccepted && e.accepted:
			if err := e.do(next.Action); err != nil {
				return err
			}
		}
	}
	return nil
}

// do has a case for each instruction that makes a call.
func (e *Engine) do(action call.Action) error {
	switch a := action.(type) {
	case call.Invoke:
		return e.invoke(&a)
	case call.Enqueue:
		return e.explainOutOfResources(e.enqueue(&a))
	case call.Wait:
		return e.wait(&a)
	case call.Settle:
		return e.settle(&a)
	case call.ReleaseEvent:
		return e.forget(&a.Call)
	case call.Await:
		return e.await(&a)
	case call.Build:
		return e.build(a)
	case call.MakeProgram:
		return e.makeProgram(&a)
	case call.ReleaseKernels:
		return e.releaseKernelsOf(a.Program)
	case call.Lend:
		return e.lend(a)
	case call.NoteLag:
		return e.noteLag(a.Event)
	case call.Threads:
		return e.runThreads(a)
	case call.CatchUp:
		return e.catchUp()
	}
	return e.doQuery(action)
}

// doQuery has a case for each instruction that asks the driver something.
func (e *Engine) doQuery(action call.Action) error {
	switch a := action.(type) {
	case call.SampleMemory:
		return e.sampleMemory(a.SampleMemory)
	case call.JudgeGrowth:
		return e.judgeGrowth(a.JudgeGrowth)
	case call.Query:
		return e.ask(&a)
	case call.Hold:
		e.slot(a.Reference).handle = a.Reference
		return nil
	case call.Expect:
		return e.expect()
	case call.Retire:
		return e.retire(a)
	case call.Skip:
		return &command.Skip{Reason: a.Reason}
	case call.RequireFormat:
		return e.requireFormat(a.Image)
	case call.RequireWholeRows:
		if e.resolve(a.Slice)%e.resolve(a.Row) != 0 {
			return &command.Skip{Reason: call.UnevenPitches}
		}
		return nil
	case call.StartPrinting:
		return e.startPrinting()
	case call.EndPrinting:
		return e.endPrinting(a.Want)
	case call.JudgeMapping:
		return e.slot(a.Mapping).judgeMapping()
	case call.JudgeArguments:
		return e.judgeArguments(a.Launch)
	case call.FitGroup:
		return e.fitGroup(a.Launch)
	}
	return e.doHostWork(action)
}

// End releases whatever the case has left, which after a failure may be anything.
func (e *Engine) End() error {
	failures := []error{e.lowerer.End(), e.abandonCallbacks()}
	e.dropGatedChecks()
	for _, next := range e.leftovers().Instructions() {
		e.current = next.Command
		failures = append(failures, e.excuse(e.do(next.Action)))
	}
	failures = append(failures, e.releaseKernels(e.programs), e.freeReturned())
	flushCStreams()
	fresh := newCaller(e.context)
	fresh.functions = e.functions // looking them up again would slow a small case
	*e = Engine{context: e.context, caller: fresh, stopwatch: newStopwatch(), programs: e.programs, lent: e.lent}
	return errors.Join(failures...)
}

func (e *Engine) leftovers() (left call.Leftovers) {
	for t, slots := range e.slots {
		for _, s := range slots {
			if s.handle == nil {
				continue
			}
			left.Live[t] = append(left.Live[t], s.handle)
			if s.unset {
				left.Unset = append(left.Unset, s.handle)
			} else if s.op != nil && s.op.running {
				left.Pending = append(left.Pending, s.handle)
			}
		}
	}
	return left
}

// Close releases the programs and the context.
func (e *Engine) Close() error {
	failures := []error{e.releasePrograms(e.programs), e.context.Release()}
	for _, block := range e.lent {
		failures = append(failures, block.free())
	}
	return errors.Join(failures...)
}
