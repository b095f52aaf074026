package call

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/command"
)

// These follow a user event's being set to an error.
type (
	// NoteFailure says that a user event fails. If that Terminates a command, the specification leaves
	// all later use of the context to the driver.
	NoteFailure struct {
		isAction
		Terminates bool
	}
	// WaitForFailure is clWaitForEvents on a list with an event that fails, or that may.
	WaitForFailure struct {
		isAction
		Call
		Fate command.Fate
	}
	// WaitForEnd waits for one op, however it ends.
	WaitForEnd struct {
		isAction
		Call
	}
	// RetireFailure takes the place of Retire for an op that is terminated, or may be. It takes no time.
	RetireFailure struct {
		isAction
		Event *Handle
		Fate  command.Fate
	}
)

func (l *Lowerer) noteTermination(set command.SetEvent) {
	if set.Status == command.Complete {
		return
	}
	for op := range l.ops {
		l.terminated = l.terminated || slices.Contains(op.After, set.Op)
	}
	l.add(NoteFailure{Terminates: l.terminated})
}

// waitForFailure lowers a wait if one of its ops is not to complete, and reports whether that is so.
func (l *Lowerer) waitForFailure(w command.Wait) bool {
	has := func(fate command.Fate) bool {
		return slices.ContainsFunc(w.Ops, func(op *command.Op) bool { return op.Fate == fate })
	}
	c := WaitFor(l.events(w.Ops)...)
	switch {
	case !has(command.Fails) && !has(command.MayFail):
		return false
	case l.when == Attempted:
		l.invoke(c)
	case has(command.Fails):
		l.add(WaitForFailure{Call: c, Fate: command.Fails})
	default:
		l.add(WaitForFailure{Call: c, Fate: command.MayFail})
	}
	return true
}

// retireAction is the instruction that takes an op's status.
func (l *Lowerer) retireAction(op *command.Op) Action {
	pending := l.ops[op]
	if l.terminated {
		// A terminated command may end ahead of those before it, and a wait may return at the first failure.
		l.add(WaitForEnd{Call: WaitFor(pending.event)})
	}
	if op.Fate != command.Completes {
		return RetireFailure{Event: pending.event, Fate: op.Fate}
	}
	return Retire{Event: pending.event, WaitedFor: op.Awaited && !op.Blocking, Unmaps: pending.unmaps}
}
