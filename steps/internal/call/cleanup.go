package call

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/command"
)

// cleanUp is the command of the instructions that end a case.
var cleanUp = &command.Command{Step: &command.Step{Section: "teardown", Label: "Clean-up"}}

// Leftovers is what a case still holds when it has stopped early, as only the driver knows.
type Leftovers struct {
	Live [Types][]*Handle
	// Unset are the user events that have not been set, and Pending the events of ops that may still be running.
	Unset, Pending []*Handle
}

// Instructions releases the leftovers. Each is to be carried out even if one before it fails.
func (left Leftovers) Instructions() []Instruction {
	l := NewLowerer(nil, nil)
	l.current = cleanUp
	for _, event := range left.Unset {
		l.add(Invoke{Call: setCall(event, command.Complete)})
	}
	l.add(CatchUp{})
	for _, event := range left.Pending {
		l.add(Settle{Call: WaitFor(event), Event: event})
	}
	l.freeAll(left.Live[Reference])
	for _, event := range left.Live[Event] {
		l.add(ReleaseEvent{Call: Release(event)})
	}
	for _, mapping := range left.Live[Mapping] {
		// The plan may have released the queue that made the mapping.
		if slices.Contains(left.Live[Queue], mapping.Queue) {
			l.await(mapping.Queue, unmapCall(mapping))
		}
	}
	for _, t := range []Type{Image, Buffer, SVM, Host, Sampler, Program, Queue} {
		l.freeAll(left.Live[t])
	}
	return l.list
}
