// Package command defines the primitives that verbs are lowered to. Commands
// are plain values: they name objects and boxes, never pointers or pitches.
// The model judges them and advances the shadow; the driver carries them out.
package command

import (
	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// Command is one of the Action types, with where it came from.
type Command struct {
	Step *Step
	// Row is the line of the report that the command feeds, if Row.Call is set.
	Row    Row
	Action Action
}

// Action is implemented by the types below and in launch.go.
type Action interface{ action() }

// Queue is an in-order command queue.
type Queue struct {
	Name      string
	Device    int
	Profiling bool
}

// Op is one enqueue, and its event.
type Op struct {
	Queue *Queue
	After []*Op
	// Awaited ops are waited for at once, and that wait is part of their host time.
	Awaited bool
}

type (
	// CreateQueue creates a queue.
	CreateQueue struct{ Queue *Queue }
	// ReleaseQueue releases a queue.
	ReleaseQueue struct{ Queue *Queue }
	// Allocate creates a buffer, an image or host memory.
	Allocate struct{ Object *Object }
	// Release frees what Allocate created. No command may still be using it.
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
		Object *Object
		Want   shadow.Content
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
	// Forget releases a retired op's event.
	Forget struct{ Op *Op }

	// Mark notes the time.
	Mark struct{ Instant *Instant }
	// Elapsed reports the time between two marks. For an overlap, Ops are the
	// retired ops that ran between them.
	Elapsed struct {
		From, To *Instant
		Overlap  bool
		Ops      []*Op
	}
)

// Instant is a moment that a Mark notes.
type Instant struct{ Name string }

// Call names the OpenCL function that a transfer comes to, or "host copy".
func (t Transfer) Call() string {
	from, to := t.From.Object, t.To.Object
	noun := map[Kind]string{Buffer: "Buffer", Image: "Image"}
	switch {
	case from.OnHost() && to.OnHost():
		return HostCopy
	case from.OnHost():
		return "clEnqueueWrite" + noun[to.Kind]
	case to.OnHost():
		return "clEnqueueRead" + noun[from.Kind]
	case from.Kind == to.Kind:
		return "clEnqueueCopy" + noun[from.Kind]
	}
	return "clEnqueueCopy" + noun[from.Kind] + "To" + noun[to.Kind]
}

// HostMayRead reports whether reads and read mappings are allowed under the flags.
func HostMayRead(flags device.MemFlags) bool {
	return !flags.Any(device.HostWriteOnly | device.HostNoAccess)
}

// HostMayWrite reports whether writes and write mappings are allowed under the flags.
func HostMayWrite(flags device.MemFlags) bool {
	return !flags.Any(device.HostReadOnly | device.HostNoAccess)
}

// Skip is the error that says what the device lacks.
type Skip struct{ Reason string }

func (s *Skip) Error() string { return s.Reason }

func (CreateQueue) action()  {}
func (ReleaseQueue) action() {}
func (Allocate) action()     {}
func (Release) action()      {}
func (Store) action()        {}
func (Poison) action()       {}
func (Check) action()        {}
func (Transfer) action()     {}
func (Map) action()          {}
func (Unmap) action()        {}
func (Build) action()        {}
func (Launch) action()       {}
func (Tally) action()        {}
func (Wait) action()         {}
func (Flush) action()        {}
func (Finish) action()       {}
func (Retire) action()       {}
func (Forget) action()       {}
func (Mark) action()         {}
func (Elapsed) action()      {}
