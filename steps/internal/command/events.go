package command

import "time"

// Fate is how an op or a user event is to end. The model decides it when a user event is set to an error.
type Fate int

// The fates.
const (
	// Completes is the usual one.
	Completes Fate = iota
	// Fails is that of a user event that is set to an error, and of the commands that have it in their wait list.
	Fails
	// MayFail is that of a command that lies behind those. The specification lets it run or be terminated.
	MayFail
)

// The execution statuses of an event. An error is negative.
const (
	Complete = iota
	Running
	Submitted
	Queued
)

// MaxCallbacks bounds the callbacks of a case, each of which is remembered until its end.
const MaxCallbacks = 10_000

// Callback is registered on an Op reaching a Status, or on an Object's destruction.
type Callback struct {
	Op     *Op
	Status int32
	Object *Object
	// Do is what it does when it is called: SetEvent, Release, ReleaseEvent, and ReleaseReference of an event.
	Do []Action
	// Timeout is how long the host waits for it once it is due.
	Timeout time.Duration
}

// Call names the OpenCL function.
func (c *Callback) Call() string {
	if c.Object != nil {
		return "clSetMemObjectDestructorCallback"
	}
	return "clSetEventCallback"
}

// TakesLastReference reports whether the callback's release of an event may be the last one. That is so for
// its own user event. clplan keeps a reference to any other, since it has yet to ask for its status or wait for it.
func (c *Callback) TakesLastReference(event *Op) bool { return event == c.Op && event.Queue == nil }

type (
	// RegisterCallback registers a callback.
	RegisterCallback struct{ Callback *Callback }
	// CheckUncalled fails if an event's callback has been called, although a user event still holds it back.
	CheckUncalled struct{ Callback *Callback }
	// AwaitCallback waits until a callback that is due has carried out its Do.
	AwaitCallback struct{ Callback *Callback }
	// CheckCallbacks ends a case in which everything has been released. Each callback must have been called once.
	CheckCallbacks struct{}
	// CheckTimestamps checks the profiling times of complete ops, each of which is sure to end before the next.
	CheckTimestamps struct {
		Ops []*Op
		// Names are the ops' ids.
		Names []string
	}
)

func (RegisterCallback) action() {}
func (CheckUncalled) action()    {}
func (AwaitCallback) action()    {}
func (CheckCallbacks) action()   {}
func (CheckTimestamps) action()  {}
