package driver

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ebitengine/purego"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/record"
)

// callback is one of the plan's. The driver may call it at any time, on any thread.
type callback struct {
	call.RegisterCallback
	key uintptr
	// handle is that of its event or object, and frames has one for each of Do.
	handle uintptr
	frames []frame

	calls atomic.Int32
	// claimed is set by the first call, or by the host if it gives up on the callback before that.
	claimed atomic.Bool
	// returned is closed at the end of the first call. Only then may the next three be read.
	returned    chan struct{}
	givenHandle uintptr
	givenStatus int32
	refusal     error

	// The rest is the host's alone.
	step            *command.Step
	row             *record.Row
	fate            command.Fate
	awaited, judged bool
}

// purego's callbacks are few and never freed, so there is one for each signature, which is passed a key.
var (
	callbacksByKey  sync.Map
	lastCallbackKey atomic.Uintptr
	onEvent         = sync.OnceValue(func() uintptr {
		return purego.NewCallback(func(event, status, key uintptr) uintptr { return runCallback(key, event, int32(status)) })
	})
	onDestruction = sync.OnceValue(func() uintptr {
		return purego.NewCallback(func(object, key uintptr) uintptr { return runCallback(key, object, command.Complete) })
	})
)

// runCallback returns 0, since Windows takes no callback without a result.
func runCallback(key, handle uintptr, status int32) uintptr {
	found, _ := callbacksByKey.Load(key)
	c, live := found.(*callback)
	if !live {
		return 0
	}
	c.calls.Add(1)
	if !c.claimed.CompareAndSwap(false, true) {
		return 0
	}
	c.givenHandle = handle
	c.givenStatus = status
	for i, f := range c.frames {
		code := int32(f.function(f.args...))
		if code != 0 && c.refusal == nil {
			c.refusal = &device.Error{Call: c.Do[i].Function, Code: code}
		}
	}
	close(c.returned)
	return 0
}

func (e *Engine) registerCallback(a call.RegisterCallback) error {
	c := &callback{
		RegisterCallback: a, key: lastCallbackKey.Add(1), handle: e.resolve(a.Args[0]),
		returned: make(chan struct{}), step: e.current.Step, row: e.recorder.Row(e.current),
	}
	for _, made := range a.Do {
		f := frame{function: e.context.FunctionForCallback(made.Function)}
		for _, arg := range made.Args {
			f.args = append(f.args, e.resolve(arg))
		}
		c.frames = append(c.frames, f)
		if made.Sets != nil {
			e.unset-- // setting it is now up to the driver, which has no excuse to stall
		}
	}
	for _, reference := range a.Takes {
		e.slot(reference).handle = nil
	}
	function := onEvent
	if a.Callback.Object != nil {
		function = onDestruction
	}
	register := call.Invoke{Call: a.Call, Timed: true}
	register.Args = slices.Concat(a.Args, []call.Arg{call.Number(function()), call.Number(c.key)})
	callbacksByKey.Store(c.key, c)
	if err := e.invoke(&register); err != nil {
		return errors.Join(err, e.abandonCallback(c))
	}
	e.callbacks = append(e.callbacks, c)
	return nil
}

// hasReturnedBy waits for the end of the callback's first call.
func (c *callback) hasReturnedBy(deadline time.Time) bool {
	select {
	case <-c.returned:
		return true
	default:
	}
	select {
	case <-c.returned:
		return true
	case <-time.After(time.Until(deadline)):
		return false
	}
}

// isOptional reports whether a terminated command lets the driver leave the callback out.
func (c *callback) isOptional() bool {
	return c.fate == command.MayFail || c.fate == command.Fails && c.Callback.Status != command.Complete
}

// judgeCallback records a callback's one check, which passes if there is no complaint.
func (e *Engine) judgeCallback(c *callback, complaint string) {
	if c.judged {
		return
	}
	c.judged = true
	step := certain(c.step)
	if op := c.Callback.Op; op != nil && op.Queue == nil && c.Callback.Status != command.Complete {
		step.Unclear = "a user event starts as CL_SUBMITTED and never runs, so it may have no such change of status"
	} else if c.fate != command.Fails {
		step.Unclear = e.doubt
	}
	c.row.Check(step, complaint == "", func() report.Finding {
		return report.Finding{Kind: report.KindViolation, Message: "the callback " + complaint}
	})
}

func (e *Engine) checkUncalled(c *callback) {
	switch {
	case c.calls.Load() == 0:
	case c.Callback.Object != nil:
		e.judgeCallback(c, "was called before its object, and every sub-buffer of it, had been released")
	default:
		e.judgeCallback(c, "was called while an unset user event still held its event back")
	}
}

func (c *callback) describeAbsence() string {
	switch {
	case c.calls.Load() > 0:
		return fmt.Sprintf("was called, but its own calls did not return within %s", c.Callback.Timeout)
	case c.Callback.Object != nil:
		return fmt.Sprintf("was not called within %s, although its object had been released", c.Callback.Timeout)
	case c.fate == command.Fails:
		return fmt.Sprintf("was not called within %s, although its event had failed", c.Callback.Timeout)
	}
	return fmt.Sprintf("was not called within %s, although its event was complete", c.Callback.Timeout)
}

func (e *Engine) awaitCallback(c *callback) error {
	switch {
	case c.hasReturnedBy(time.Now().Add(c.Callback.Timeout)):
		e.noteCallsOf(c)
		if c.refusal != nil {
			return fmt.Errorf("in the callback, %w", c.refusal)
		}
		return nil
	case c.isOptional():
		return &command.Skip{Reason: "a callback was not called, as the driver may: " + e.doubt}
	}
	e.judgeCallback(c, c.describeAbsence())
	return ErrConcluded // the later steps count on what it does
}

// noteCallsOf keeps the host from setting or releasing again what a callback has.
func (e *Engine) noteCallsOf(c *callback) {
	c.awaited = true
	for _, made := range c.Do {
		if made.Sets != nil {
			e.slot(made.Sets).unset = false
		}
		if made.Ends != nil {
			e.slot(made.Ends).handle = nil
		}
	}
}

// checkCallbacks waits for all of them first, which gives a second call the longest time to show.
func (e *Engine) checkCallbacks() {
	start := time.Now()
	for _, c := range e.callbacks {
		if !c.isOptional() && !c.hasReturnedBy(start.Add(c.Callback.Timeout)) {
			e.judgeCallback(c, c.describeAbsence())
		}
	}
	for _, c := range e.callbacks {
		if c.hasReturnedBy(start) {
			e.judgeCallback(c, c.describeWrongCall())
		}
	}
}

// describeWrongCall says what is wrong with how the callback was called, if anything is.
func (c *callback) describeWrongCall() string {
	failed := c.givenStatus < command.Complete
	switch {
	case c.calls.Load() > 1:
		return fmt.Sprintf("was called %d times", c.calls.Load())
	case c.givenHandle != c.handle:
		return "was given another event or object than its own"
	case c.isOptional():
		return ""
	case c.fate == command.Fails && !failed:
		return fmt.Sprintf("was given the status %d, although its event had failed", c.givenStatus)
	case c.fate == command.Completes && (failed || c.givenStatus > c.Callback.Status):
		// Before OpenCL 2.0 it could be given the event's own status, which may be a later one.
		return fmt.Sprintf("is for %s, but was given the status %d", call.ExecutionStatus(c.Callback.Status).Name, c.givenStatus)
	}
	return ""
}

// abandonCallbacks leaves to the clean-up what the callbacks of a case that has stopped have not done yet.
func (e *Engine) abandonCallbacks() (err error) {
	for _, c := range e.callbacks {
		err = errors.Join(err, e.abandonCallback(c))
	}
	return err
}

func (e *Engine) abandonCallback(c *callback) (err error) {
	callbacksByKey.Delete(c.key)
	if c.awaited || len(c.Do) == 0 {
		return nil
	}
	if !c.claimed.CompareAndSwap(false, true) {
		c.hasReturnedBy(time.Now().Add(c.Callback.Timeout))
		e.noteCallsOf(c)
		return nil
	}
	for i, made := range c.Do {
		if made.Sets == nil && made.Ends == nil {
			err = errors.Join(err, e.callWith(made.Function, c.frames[i].args))
		}
	}
	return err
}

// doEventCheck has a case for each instruction on callbacks, failed events and timestamps.
func (e *Engine) doEventCheck(action call.Action) error {
	switch a := action.(type) {
	case call.RegisterCallback:
		return e.registerCallback(a)
	case call.CheckUncalled:
		e.checkUncalled(e.callbacks[a.Number])
	case call.AwaitCallback:
		return e.awaitCallback(e.callbacks[a.Number])
	case call.NoteFate:
		e.callbacks[a.Number].fate = a.Fate
	case call.CheckCallbacks:
		e.checkCallbacks()
	case call.NoteFailure:
		e.noteFailure(a)
	case call.WaitForFailure:
		return e.waitForFailure(&a)
	case call.WaitForEnd:
		_ = e.makeCall(&a.Call) // the op's status is taken next
	case call.RetireFailure:
		return e.retireFailure(a)
	case call.CheckTimestamps:
		return e.checkTimestamps(a)
	default:
		return fmt.Errorf("the driver cannot carry out %T", a)
	}
	return nil
}
