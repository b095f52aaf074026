// Package driver carries out commands on a real device, timing and checking them.
package driver

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/record"
)

// Engine runs one case after another in one context, so that they share programs.
type Engine struct {
	// Poll makes the plan's waits spin on the event instead of blocking.
	Poll bool

	context  *device.Context
	programs programCache
	// lent is host memory that has been released, but that the driver may still hold.
	lent []*hostBlock

	recorder *record.Recorder
	onStep   func(step *command.Step, hostWork string)
	queues   map[*command.Queue]*device.Queue
	objects  map[*command.Object]*allocation
	spare    command.Spares[*allocation]
	samplers map[device.SamplerState]device.Sampler
	ops      map[*command.Op]*operation
	marks    map[*command.Instant]mark
	// cpuNS sums the time that the CPU has spent on the plan's data.
	cpuNS int64
	// cpuWork lists that work since the last mark that starts something.
	cpuWork []report.Span
	// asideNS sums the time of clplan's own work while none of the plan's ops was in flight.
	asideNS int64
	// busyBuilds counts the builds during which some of them were in flight.
	busyBuilds int
	// movedBytes sums what the timed calls are known to have moved.
	movedBytes int64
	// inFlight counts the plan's ops that are not retired, and unretired all of them.
	inFlight, unretired int
	// unset are the user events that have not been set, and held the releases that wait for that.
	unset map[*command.Op]bool
	held  []func() error
	// idle are operations to use again, so that an overlap or a loop allocates none.
	idle    []*operation
	awaited []device.Event
	// lagging is a blocking write that may not be complete.
	lagging *operation
	// lagPassed is set once the host has waited for something that follows it.
	lagPassed bool
}

// Open creates a context over the devices.
func Open(devices []device.Info) (*Engine, error) {
	context, err := device.Open(devices...)
	if err != nil {
		return nil, err
	}
	return &Engine{
		context:  context,
		queues:   map[*command.Queue]*device.Queue{},
		objects:  map[*command.Object]*allocation{},
		samplers: map[device.SamplerState]device.Sampler{},
		ops:      map[*command.Op]*operation{},
		unset:    map[*command.Op]bool{},
		cpuWork:  make([]report.Span, 0, maxSpans),
		marks:    map[*command.Instant]mark{},
	}, nil
}

// Devices lists the context's devices.
func (e *Engine) Devices() []device.Info { return e.context.Devices() }

// Gated reports whether a user event is unset, behind which a correct driver may stall.
func (e *Engine) Gated() bool { return len(e.unset) > 0 }

// Begin starts a case. onStep hears of each step before the driver is called
// for it, and of the CPU's work, in which a driver's bad mapping faults.
func (e *Engine) Begin(recorder *record.Recorder, onStep func(step *command.Step, hostWork string)) {
	e.recorder, e.onStep = recorder, onStep
}

// StepError is what stopped a case, and the step that it happened in.
type StepError struct {
	Step *command.Step
	Err  error
}

func (e *StepError) Error() string { return e.Err.Error() }

func (e *StepError) Unwrap() error { return e.Err }

const garbageLimit = 512 << 20

// Run carries out commands until one fails. Wrong data is recorded, and is no reason to stop.
func (e *Engine) Run(commands []command.Command) error {
	// No collection may fall inside a timed span. The limit is for a batch whose checks fail at length.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), garbageLimit)))
	var current *command.Step
	for i := range commands {
		c := &commands[i]
		if c.Step != current {
			current = c.Step
			e.onStep(current, "")
		}
		if err := e.carryOut(c); err != nil {
			return &StepError{c.Step, err}
		}
	}
	return nil
}

// carryOut keeps clplan's own work, and every build, out of the time of the loop.
func (e *Engine) carryOut(c *command.Command) error {
	idle := e.inFlight == 0 || c.Interval.NothingPending
	aside := idle && isOwnWork(c)
	var start int64
	if aside || c.Interval.MayBuild {
		start = now()
	}
	err := e.do(c)
	if c.Interval.MayBuild && !aside {
		e.setBuildAside(c, start, idle)
	}
	if c.Attempt != nil {
		err = e.judgeAttempt(c, err)
	}
	if aside {
		e.asideNS += now() - start
	}
	return err
}

func (e *Engine) do(c *command.Command) error {
	switch a := c.Action.(type) {
	case command.CreateQueue:
		return e.createQueue(c, a.Queue)
	case command.ReleaseQueue:
		return e.releaseQueue(c, a.Queue)
	case command.Allocate:
		return e.allocate(c, a.Object)
	case command.Release:
		return e.release(c, a.Object)
	case command.Store:
		return e.store(c, a)
	case command.Poison:
		e.poison(a)
	case command.Check:
		return e.check(c, a)
	case command.Transfer:
		return e.transfer(c, a)
	case command.Fill:
		return e.fill(c, a)
	case command.Map:
		return e.mapObject(c, a)
	case command.Unmap:
		return e.unmap(c, a)
	case command.Build:
		_, err := e.programs.kernel(e.context, a.Kernel)
		return explainKernelName(err, a.Kernel.Name)
	case command.Launch:
		return explainLaunch(c, e.launch(c, a), a)
	case command.Tally:
		return e.tally(c, a)
	default:
		return e.synchronise(c)
	}
	return nil
}

func (e *Engine) synchronise(c *command.Command) error {
	switch a := c.Action.(type) {
	case command.Barrier:
		return e.barrier(c, a.Op)
	case command.CreateEvent:
		return e.createEvent(c, a.Op)
	case command.SetEvent:
		return e.setEvent(c, a.Op)
	case command.Wait:
		return e.wait(c, a)
	case command.Flush:
		return e.timed(c, e.queues[a.Queue].Flush)
	case command.Finish:
		e.passLag(a.Queue)
		return e.timed(c, e.queues[a.Queue].Finish)
	case command.Retire:
		return e.retire(a.Op)
	case command.Forget:
		return e.forget(a.Op)
	case command.Mark:
		if a.Instant.Starts {
			e.cpuWork = e.cpuWork[:0]
		}
		e.marks[a.Instant] = e.mark()
	case command.Elapsed:
		e.elapsed(c, a)
	default:
		return fmt.Errorf("the driver cannot carry out %T", a)
	}
	return nil
}

// timed makes a call that has no event, and records how long it took.
func (e *Engine) timed(c *command.Command, call func() error) error {
	row, start := e.recorder.Row(c), now()
	err := call()
	if took := now() - start; err == nil {
		row.Add(c.Step, record.Sample{HostNS: took})
	}
	return err
}

func (e *Engine) createQueue(c *command.Command, queue *command.Queue) error {
	return e.timed(c, func() error {
		created, err := e.context.CreateQueue(queue.Device, queue.Profiling, queue.OutOfOrder)
		if err == nil {
			e.queues[queue] = created
		}
		return err
	})
}

func (e *Engine) releaseQueue(c *command.Command, queue *command.Queue) error {
	defer delete(e.queues, queue)
	if c.Row.Call == "" {
		return e.whenUngated(e.queues[queue].Release)
	}
	return e.timed(c, e.queues[queue].Release)
}

// End releases whatever the case has left, which after a failure may be anything.
func (e *Engine) End() error {
	var failures []error
	untimed := &command.Command{}
	for op := range e.unset {
		failures = append(failures, e.setEvent(untimed, op))
	}
	failures = append(failures, e.catchUp(nil))
	for op, o := range e.ops {
		if !o.retired && len(o.events) > 0 {
			// The case has already failed; this only keeps memory from being freed under the driver.
			_ = e.context.Wait(o.events...)
		}
		failures = append(failures, e.forget(op))
	}
	for object, a := range e.objects {
		if object.Kind == command.Mapping {
			failures = append(failures, e.abandon(a))
		}
	}
	for object := range e.objects {
		failures = append(failures, e.release(untimed, object))
	}
	failures = append(failures, e.freeAll(e.spare.Drain()))
	for _, sampler := range e.samplers {
		failures = append(failures, sampler.Release())
	}
	failures = append(failures, e.programs.releaseKernels())
	for queue := range e.queues {
		failures = append(failures, e.releaseQueue(untimed, queue))
	}
	e.inFlight, e.unretired = 0, 0
	clear(e.samplers)
	clear(e.marks)
	return errors.Join(append(failures, e.freeReturned())...)
}

// Close releases the programs and the context.
func (e *Engine) Close() error {
	failures := []error{e.programs.release(), e.context.Release()}
	for _, block := range e.lent {
		failures = append(failures, block.free())
	}
	return errors.Join(failures...)
}
