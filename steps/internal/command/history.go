package command

import (
	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// EventKind is what a command did to a place.
type EventKind int

// The kinds of events.
const (
	Wrote EventKind = iota
	// Scrambled is clplan's own write, made so that the next one shows.
	Scrambled
	// Moved is a map, an unmap or a migration, which should change nothing.
	Moved
	Checked
	// Forgotten stands for events that were dropped to bound the history.
	Forgotten
)

// Event is one entry in a case's history. Its places are never in mappings.
type Event struct {
	Kind EventKind
	Step *Step
	Call string
	At   Place
	// What was written came From a place, or else from Source.
	From   Place
	Source data.Source
	// ReadMapping is set on the map and the unmap of a mapping that is only for reading.
	ReadMapping *Object
	// Right is set once a check has passed.
	Right bool
}

// Expectation is a check as it stood when it was enqueued, with what is needed to explain a failure.
type Expectation struct {
	check.Want
	// Stated is set if the plan gave the want, rather than the shadow.
	Stated bool
	// Peer is set if what is wanted has to be read back from another place.
	Peer *Peer
	// Against is set if it is what the reference device had.
	Against *Against
	// Check is the check's own event, and History the events before it.
	Check   *Event
	History []*Event
	// LastWrite is the latest write to the object, which replaced Before.
	LastWrite *Event
	Before    shadow.Content
}
