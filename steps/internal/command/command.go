// Package command defines the primitives that verbs are lowered to. Commands
// are plain values: they name objects and boxes, never pointers or pitches.
// The model judges them and advances the shadow; the driver carries them out.
package command

import "github.com/clplan/clplan/steps/internal/shadow"

// Command is one of the Action types, with where it came from.
type Command struct {
	Step *Step
	// Row is the line of the report that the command feeds, if Row.Call is set.
	Row    Row
	Action Action
	// Attempt is set on a call that the plan expects a status of.
	Attempt  *Attempt
	Interval Interval
}

// Attempt is what a call must return, and whether it was accepted.
type Attempt struct {
	Codes []int32
	// Invalid is set if the call is known to be wrong, so that nothing may come of its being accepted.
	Invalid bool
	// Accepted starts as what is assumed with no driver.
	Accepted bool
}

// Action is implemented by the types below and in launch.go.
type Action interface{ action() }

// Queue is a command queue.
type Queue struct {
	Name                  string
	Device                int
	Profiling, OutOfOrder bool
	// OnDevice is set on the device's default device-side queue, which only kernels enqueue to.
	OnDevice bool
}

// Op is one enqueue and its event, or with no Queue, a user event.
type Op struct {
	Queue *Queue
	After []*Op
	// Awaited ops are waited for at once, and that wait is part of their host time.
	Awaited bool
	// Blocking ops pass CL_TRUE, and are neither flushed nor waited for.
	Blocking bool
	// SkipsFlush is set by sync: enqueue. It does not apply to an op that is Awaited.
	SkipsFlush bool
	// Call names its OpenCL function, once it has been submitted.
	Call string
	// An op that IsMarker, and has no After, waits for everything before it in its queue.
	IsMarker bool
	// Fate changes only while the op is pending.
	Fate Fate
	// Checks are those that wait for an op which is not Awaited. A case that ends early still makes them.
	Checks []Command
}

// IsFlushed reports whether the op's queue is flushed with it: by a clFlush after its call, or by the call's blocking.
func (op *Op) IsFlushed() bool { return op.Awaited || !op.SkipsFlush }

type (
	// CreateQueue creates a queue.
	CreateQueue struct{ Queue *Queue }
	// ReleaseQueue releases a queue.
	ReleaseQueue struct{ Queue *Queue }
	// Allocate creates anything but a mapping.
	Allocate struct{ Object *Object }
	// Release frees what Allocate created.
	Release struct{ Object *Object }

	// Store writes data: with the CPU into host memory, and otherwise through
	// Queue, by whatever route the flags allow, waiting until it has arrived.
	Store struct {
		To    Place
		Data  shadow.Content
		Queue *Queue
		// Scramble marks a write of clplan's own, made so that the next one shows.
		Scramble bool
	}
	// Poison fills host memory with the opposite of what should be read into it.
	Poison struct {
		At   Place
		Want shadow.Content
	}
	// Check compares a place with Want, taking the same routes as Store. A mismatch
	// is reported in the want's own place, which the bytes were read or mapped from.
	Check struct {
		At    Place
		Want  Expectation
		Queue *Queue
	}

	// Transfer enqueues and flushes a copy, read or write. Between two places
	// on the host the CPU copies, and there is no Op.
	Transfer struct {
		Op       *Op
		From, To Place
	}
	// Fill enqueues and flushes a fill with Value, a pattern or a colour, which leaves Data.
	Fill struct {
		Op    *Op
		To    Place
		Value []byte
		Data  shadow.Content
	}
	// Map enqueues and flushes the map that Mapping describes.
	Map struct {
		Op      *Op
		Mapping *Object
	}
	// Unmap enqueues and flushes an unmap.
	Unmap struct {
		Op      *Op
		Mapping *Object
	}

	// CreateEvent creates a user event.
	CreateEvent struct{ Op *Op }
	// SetEvent completes a user event, or with a negative Status, fails it.
	SetEvent struct {
		Op     *Op
		Status int32
	}

	// Wait blocks until the ops are complete. Own marks the wait that follows an awaited op.
	Wait struct {
		Ops []*Op
		Own bool
	}
	// Flush flushes a queue.
	Flush struct{ Queue *Queue }
	// Finish blocks until everything in a queue is complete.
	Finish struct{ Queue *Queue }
	// Retire takes the status and the times of an op that is known to be complete.
	Retire struct{ Op *Op }
	// ReleaseEvent releases a retired op's event.
	ReleaseEvent struct{ Op *Op }

	// Mark notes the time.
	Mark struct{ Instant *Instant }
	// Elapsed reports the time between two marks. For an overlap, Ops are the
	// retired ops that ran between them.
	Elapsed struct {
		From, To *Instant
		Overlap  bool
		Ops      []*Op
		// Delivers is the bytes that a ranked loop is to move, if all that it moves can be counted.
		Delivers int64
		// FirstOfMany is set on a sample that the later ones outweigh in the median.
		FirstOfMany bool
	}
)

// Instant is a moment that a Mark notes.
type Instant struct{ Starts bool }

// BandSize bounds the host memory that a Store or a Check on the device needs.
const BandSize = 16 << 20

// OpOf is the op that an action enqueues, or nil.
func OpOf(action Action) *Op {
	switch a := action.(type) {
	case Transfer:
		return a.Op
	case Fill:
		return a.Op
	case Map:
		return a.Op
	case Unmap:
		return a.Op
	case Launch:
		return a.Op
	case Enqueue:
		return a.Effects().Op
	}
	return nil
}

// Skip is the error that says what the device lacks.
type Skip struct{ Reason string }

func (s *Skip) Error() string { return s.Reason }

func (CreateQueue) action()       {}
func (ReleaseQueue) action()      {}
func (Allocate) action()          {}
func (Release) action()           {}
func (Store) action()             {}
func (Poison) action()            {}
func (Check) action()             {}
func (Transfer) action()          {}
func (Fill) action()              {}
func (CreateEvent) action()       {}
func (SetEvent) action()          {}
func (Map) action()               {}
func (Unmap) action()             {}
func (Build) action()             {}
func (Launch) action()            {}
func (CheckKernelResult) action() {}
func (Wait) action()              {}
func (Flush) action()             {}
func (Finish) action()            {}
func (Retire) action()            {}
func (ReleaseEvent) action()      {}
func (Mark) action()              {}
func (Elapsed) action()           {}
