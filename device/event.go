package device

import (
	"unsafe"

	"github.com/clplan/clplan/device/internal/cl"
)

// Event stands for one enqueued command.
type Event struct {
	handle   uintptr
	call     string
	profiled bool
}

// waitArguments is reused by every wait, so that waiting allocates nothing.
type waitArguments struct {
	handles, frame []uintptr
	status         int32
}

// Wait blocks until the commands are complete.
func (c *Context) Wait(events ...Event) error {
	w := &c.wait
	w.handles = w.handles[:0]
	for _, e := range events {
		w.handles = append(w.handles, e.handle)
	}
	w.frame = append(w.frame[:0], uintptr(len(events)), uintptr(first(w.handles)))
	err := status(cl.WaitForEvents, int32(cl.WaitForEvents.Call(w.frame...)))
	if err != nil {
		// The failed command's own status says more than the wait's.
		for _, e := range events {
			if code, _ := e.status(); code < 0 {
				return &Error{Call: e.call, Code: code, Late: true}
			}
		}
	}
	return err
}

// Poll asks for the status of flushed commands until they have ended. A status
// query is not a synchronisation point, so Poll then calls Wait.
func (c *Context) Poll(events ...Event) error {
	w := &c.wait
	for _, e := range events {
		w.frame = append(w.frame[:0], e.handle, cl.EventExecutionStatus, unsafe.Sizeof(w.status), uintptr(unsafe.Pointer(&w.status)), 0)
		if err := status(cl.GetEventInfo, cl.GetEventInfo.CallWhilePositive(&w.status, w.frame)); err != nil {
			return err
		}
	}
	return c.Wait(events...)
}

// CreateUserEvent creates an event that the host completes.
func (c *Context) CreateUserEvent() (Event, error) {
	handle, err := create(cl.CreateUserEvent, c.handle)
	return Event{handle: handle, call: cl.CreateUserEvent.Name}, err
}

// Set completes a user event.
func (e Event) Set() error { return call(cl.SetUserEventStatus, e.handle, 0) }

// Pending reports whether the command is still queued, submitted or running.
func (e Event) Pending() (bool, error) {
	code, err := e.status()
	return code > 0, err
}

func (e Event) status() (int32, error) {
	return query[int32](cl.GetEventInfo, e.handle, cl.EventExecutionStatus)
}

// Outcome returns the error of a command that has failed. If the event itself
// was waited for, a command that is still pending is an error too.
func (e Event) Outcome(waitedFor bool) error {
	switch code, err := e.status(); {
	case err != nil:
		return err
	case code < 0:
		return &Error{Call: e.call, Code: code, Late: true}
	case code > 0 && waitedFor:
		return &Violation{"clWaitForEvents returned before " + e.call + " was complete"}
	}
	return nil
}

// Timestamps returns when a completed command started and ended, in
// nanoseconds on the device's clock, or zeros if the driver does not say.
func (e Event) Timestamps() (start, end uint64) {
	if !e.profiled {
		return 0, 0
	}
	start, startErr := query[uint64](cl.GetEventProfilingInfo, e.handle, cl.ProfilingCommandStart)
	end, endErr := query[uint64](cl.GetEventProfilingInfo, e.handle, cl.ProfilingCommandEnd)
	if startErr != nil || endErr != nil {
		return 0, 0
	}
	return start, end
}

// Delay is how long after its enqueue a completed command started, by the device's clock, or 0.
func (e Event) Delay() int64 {
	start, _ := e.Timestamps()
	if queued, err := query[uint64](cl.GetEventProfilingInfo, e.handle, cl.ProfilingCommandQueued); err == nil && queued != 0 && queued < start {
		return int64(start - queued)
	}
	return 0
}

// Release releases the event.
func (e Event) Release() error { return call(cl.ReleaseEvent, e.handle) }
