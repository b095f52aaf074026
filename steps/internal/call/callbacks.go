package call

import (
	"fmt"
	"slices"

	"github.com/clplan/clplan/steps/internal/command"
)

// These are about callbacks, which a case numbers from 0.
type (
	// RegisterCallback makes a call that lacks its last two arguments: the function and its data.
	RegisterCallback struct {
		isAction
		Call
		Number   int
		Callback *command.Callback
		// Do are the calls that the callback makes. A release that Ends nothing gives back a reference taken for it.
		Do []Call
		// Takes are the plan's references that are now the callback's to give back.
		Takes []*Handle
	}
	// CheckUncalled fails if a callback has been called already.
	CheckUncalled struct {
		isAction
		Number int
	}
	// AwaitCallback waits until a callback has made its calls.
	AwaitCallback struct {
		isAction
		Number int
	}
	// NoteFate says that a callback's event is not to complete as usual.
	NoteFate struct {
		isAction
		Number int
		Fate   command.Fate
	}
	// CheckCallbacks waits for the first Count callbacks, and judges how each was called.
	CheckCallbacks struct {
		isAction
		Count int
	}
)

// callbacks is what a Lowerer keeps of a case's callbacks.
type callbacks struct {
	numbers map[*command.Callback]int
	// onDestruction has the numbers of each object's callbacks.
	onDestruction map[*command.Object][]int
}

var executionStatuses = []string{"CL_COMPLETE", "CL_RUNNING", "CL_SUBMITTED", "CL_QUEUED"}

// ExecutionStatus spells a status that is not an error.
func ExecutionStatus(status int32) Constant {
	return Constant{executionStatuses[status], uint64(status)}
}

func (l *Lowerer) registerCallback(callback *command.Callback) {
	if l.numbers == nil {
		l.callbacks = callbacks{map[*command.Callback]int{}, map[*command.Object][]int{}}
	}
	register := RegisterCallback{Number: len(l.numbers), Callback: callback}
	if callback.Object != nil {
		register.Call = newCall(callback.Call(), l.objects[callback.Object])
	} else {
		register.Call = newCall(callback.Call(), l.ops[callback.Op].event, ExecutionStatus(callback.Status))
	}
	for _, action := range callback.Do {
		register.Do = append(register.Do, l.callOfCallback(&register, action))
	}
	l.add(register)
	if !l.takesEffect() {
		return
	}
	l.numbers[callback] = register.Number
	if callback.Object != nil {
		l.onDestruction[callback.Object] = append(l.onDestruction[callback.Object], register.Number)
	} else {
		l.ops[callback.Op].callbacks = append(l.ops[callback.Op].callbacks, register.Number)
	}
}

// callOfCallback lowers one of a callback's actions, and adds what the host has to do for it beforehand.
func (l *Lowerer) callOfCallback(register *RegisterCallback, action command.Action) Call {
	switch a := action.(type) {
	case command.SetEvent:
		l.noteTermination(a)
		return setCall(l.ops[a.Op].event, a.Status)
	case command.Release:
		l.checkUndestroyed(a.Object)
		return Release(l.objects[a.Object])
	case command.ReleaseReference:
		reference := l.references[a.Reference]
		register.Takes = append(register.Takes, reference)
		delete(l.references, a.Reference)
		l.dropHandle(reference)
		return newCall("clReleaseEvent", reference.Parent)
	}
	op := action.(command.ReleaseEvent).Op
	pending := l.ops[op]
	if register.Callback.TakesLastReference(op) {
		pending.releasedByCallback = true
		return Release(pending.event)
	}
	l.add(Invoke{Call: newCall("clRetainEvent", pending.event)})
	return newCall("clReleaseEvent", pending.event)
}

func (l *Lowerer) awaitCallback(callback *command.Callback) {
	l.noteFate(callback.Op)
	l.add(AwaitCallback{Number: l.numbers[callback]})
	for _, action := range callback.Do {
		switch a := action.(type) {
		case command.SetEvent:
			l.noteSet(l.ops[a.Op].event)
		case command.Release:
			l.dropHandle(l.objects[a.Object])
			delete(l.objects, a.Object)
		}
	}
}

// noteSet makes the releases that were put off, once the last user event has been set.
func (l *Lowerer) noteSet(event *Handle) {
	l.unset = slices.DeleteFunc(l.unset, func(other *Handle) bool { return other == event })
	if len(l.unset) == 0 {
		l.freeAll(l.held)
		l.held = nil
	}
}

func (l *Lowerer) noteFate(op *command.Op) {
	if op.Fate == command.Completes {
		return
	}
	for _, number := range l.ops[op].callbacks {
		l.add(NoteFate{Number: number, Fate: op.Fate})
	}
}

// checkUndestroyed comes before an object's release. A sub-buffer also keeps its parent from being destroyed.
func (l *Lowerer) checkUndestroyed(object *command.Object) {
	numbers := l.onDestruction[object]
	if object.Kind == command.Buffer {
		numbers = slices.Concat(numbers, l.onDestruction[object.Parent])
	}
	for _, number := range numbers {
		l.list = append(l.list, Instruction{l.current, Always, CheckUncalled{Number: number}})
	}
}

// lowerEventCheck has a case for each command on callbacks and timestamps.
func (l *Lowerer) lowerEventCheck(action command.Action) {
	switch a := action.(type) {
	case command.RegisterCallback:
		l.registerCallback(a.Callback)
	case command.CheckUncalled:
		l.add(CheckUncalled{Number: l.numbers[a.Callback]})
	case command.AwaitCallback:
		l.awaitCallback(a.Callback)
	case command.CheckCallbacks:
		l.add(CheckCallbacks{Count: len(l.numbers)})
	case command.CheckTimestamps:
		l.catchUp(nil)
		l.add(CheckTimestamps{Events: l.events(a.Ops), Names: a.Names})
		l.takesEffect()
	default:
		panic(fmt.Sprintf("no calls for the command %T", a))
	}
}

// CheckTimestamps checks the profiling times of events, which have the Names in the plan.
type CheckTimestamps struct {
	isAction
	Events Handles
	Names  []string
}
