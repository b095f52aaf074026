package driver

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
)

// team is the threads of one step. Each has an engine of its own, so that no lock of clplan's orders their
// calls. They share the recorder, and the slots of what was made before them, which they only read.
type team struct {
	// absent counts the threads that are not ready to start.
	absent atomic.Int32
	// stopping is set once a thread has failed.
	stopping atomic.Bool
}

// thread is one of a team.
type thread struct {
	*Engine
	team *team
	list []call.Instruction
	err  error
	// panicked describes a failure of clplan's own.
	panicked string
}

func (e *Engine) runThreads(a call.Threads) error {
	all := &team{}
	all.absent.Store(int32(len(a.Lists)))
	threads := make([]*thread, len(a.Lists))
	for i, list := range a.Lists {
		threads[i] = &thread{Engine: e.forThread(list), team: all, list: list.Instructions}
	}
	var running sync.WaitGroup
	for _, t := range threads {
		running.Go(t.run)
	}
	running.Wait()
	if all.stopping.Load() {
		e.dropGatedChecks() // while it is still known that user events were unset
	}

	var failures []error
	unset := e.unset
	for _, t := range threads {
		if t.panicked != "" {
			panic(t.panicked)
		}
		failures = append(failures, t.err)
		e.unset -= unset - t.unset
		e.lent = append(e.lent, t.lent...)
	}
	e.onStep(e.current.Step, "")
	for _, t := range threads {
		failures = append(failures, e.retireThread(t.Engine))
	}
	// Those failures that are findings have been recorded, and must not hide a skip.
	return firstOf(failures)
}

func firstOf(failures []error) (first error) {
	for _, err := range failures {
		if err != nil && (first == nil || errors.Is(first, ErrConcluded)) {
			first = err
		}
	}
	return first
}

// forThread makes the engine of a thread.
func (e *Engine) forThread(list call.Thread) *Engine {
	own := &Engine{
		Poll: e.Poll, context: e.context.ForThread(), caller: newCaller(e.context), stopwatch: newStopwatch(),
		recorder: e.recorder, onStep: e.onStep, onFailure: e.onFailure, unset: e.unset, failedEvents: e.failedEvents,
	}
	maps.Copy(own.functions, e.functions)
	for kind, count := range list.Slots {
		if count > 0 {
			e.slot(&call.Handle{Type: call.Type(kind), Slot: count - 1})
			own.slots[kind] = slices.Clone(e.slots[kind][:count])
		}
	}
	for i, s := range own.slots[call.Program] {
		if s.handle != nil {
			own.slots[call.Program][i] = &slot{handle: s.handle, value: s.value} // without the kernels
		}
	}
	for _, next := range list.Instructions {
		e.recorder.Row(next.Command) // so that the rows are in the plan's order
		if build, ok := next.Action.(call.Build); ok && build.Program == nil {
			own.borrowProgram(e.programs, build.Kernel)
		}
	}
	return own
}

// borrowProgram lets a thread use a program that is built already. It makes its own kernels, since clSetKernelArg is not thread-safe.
func (e *Engine) borrowProgram(built programCache, k command.Kernel) {
	matches := func(p *program) bool { return p.source == k.Source && p.options == k.Options }
	at := slices.IndexFunc(built, matches)
	if at >= 0 && !slices.ContainsFunc(e.programs, matches) {
		borrowed := *built[at]
		borrowed.kernels = map[kernelKey]*kernel{}
		e.programs = append(e.programs, &borrowed)
	}
}

// retireThread releases what the engine of a thread holds, once no thread runs.
func (e *Engine) retireThread(own *Engine) error {
	failures := []error{own.catchUp(), own.releaseKernels(own.programs)}
	for _, s := range own.slots[call.Program] {
		if s.program != nil {
			failures = append(failures, own.releaseKernelsOf(s.handle))
		}
	}
	for _, p := range own.programs {
		isBorrowed := slices.ContainsFunc(e.programs, func(built *program) bool { return built.handle == p.handle })
		if !isBorrowed {
			failures = append(failures, own.releasePrograms(programCache{p}))
		}
	}
	return errors.Join(failures...)
}

func (t *thread) run() {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer t.end()
	// Spinning starts the threads closer together than a wake-up would.
	t.team.absent.Add(-1)
	for t.team.absent.Load() > 0 {
		runtime.Gosched()
	}
	t.stopping = &t.team.stopping
	t.err = t.carryOut(t.list)
	if t.err == nil || errors.Is(t.err, errStopped) {
		return
	}
	t.team.stopping.Store(true)
	if _, skipped := errors.AsType[*command.Skip](t.err); !skipped {
		t.onFailure(t.err) // at once, since another thread may yet crash or hang
		t.err = ErrConcluded
	}
}

// errStopped ends a thread because another has failed.
var errStopped = fmt.Errorf("another thread has failed: %w", ErrConcluded)

// end sets the user events that a thread has not come to, since others may be waiting for them.
func (t *thread) end() {
	if cause := recover(); cause != nil {
		t.panicked = fmt.Sprintf("%v\n%s", cause, debug.Stack())
		t.team.stopping.Store(true)
	}
	if t.err == nil && t.panicked == "" {
		return
	}
	for _, next := range t.list {
		if set, ok := next.Action.(call.Invoke); ok && set.Sets != nil && t.slot(set.Sets).unset {
			t.current = next.Command
			t.onStep(t.current.Step, "")
			_ = t.invoke(&call.Invoke{Call: set.Call}) // the case has failed already
		}
	}
}
