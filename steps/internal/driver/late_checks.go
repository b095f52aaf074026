package driver

import (
	"errors"

	"github.com/clplan/clplan/steps/internal/call"
)

// settle waits for an op of a case that has ended early, and makes its checks, so that a skip or an error hides no wrong data.
func (e *Engine) settle(a *call.Settle) (err error) {
	checks := e.slot(a.Event).op.lateChecks
	succeeded := e.makeCall(&a.Call) == nil
	if checks == nil || !succeeded {
		return nil
	}
	e.comparison = nil // one may have been cut short
	var firstFree [call.Types]int
	for t, slots := range e.slots {
		firstFree[t] = len(slots)
	}
	for _, next := range checks(firstFree) {
		e.current = next.Command
		// After an error the rest only releases what was borrowed.
		if _, judges := next.Action.(call.CheckKernelResult); err == nil || !judges {
			err = errors.Join(err, e.do(next.Action))
		}
	}
	return err
}

// dropGatedChecks gives up the checks that an unset user event may hold back. They may count on steps that never ran.
func (e *Engine) dropGatedChecks() {
	for _, s := range e.slots[call.Event] {
		if s.op != nil && s.op.gated && e.HasUnsetUserEvent() {
			s.op.lateChecks = nil
		}
	}
}
