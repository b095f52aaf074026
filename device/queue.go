package device

import (
	"unsafe"

	"github.com/clplan/clplan/device/internal/cl"
)

// Queue is an in-order command queue. Its enqueue methods never block.
type Queue struct {
	handle   uintptr
	device   uintptr
	profiled bool
	// What the driver reads or writes through pointers lives here, so that
	// an enqueue allocates nothing while it is being timed.
	event, pitch uintptr
	code         int32
	vectors      [3][3]int64
	waitList     []uintptr
}

// CreateQueue creates a queue on the context's device with the given index.
// Profiling is enabled if it is asked for and the device offers it.
func (c *Context) CreateQueue(device int, profiling bool) (*Queue, error) {
	var properties uintptr
	if profiling {
		properties = uintptr(c.devices[device].Properties.Numbers["queue_properties"]) & cl.QueueProfilingEnable
	}
	handle, err := create(cl.CreateCommandQueue, c.handle, c.ids[device], properties)
	if err != nil {
		return nil, err
	}
	return &Queue{handle: handle, device: c.ids[device], profiled: properties != 0}, nil
}

// Flush submits what has been enqueued.
func (q *Queue) Flush() error { return call(cl.Flush, q.handle) }

// Finish waits for everything that has been enqueued.
func (q *Queue) Finish() error { return call(cl.Finish, q.handle) }

// Release releases the queue.
func (q *Queue) Release() error { return call(cl.ReleaseCommandQueue, q.handle) }

// enqueue calls f with the queue before args, and the wait list and event after them.
func (q *Queue) enqueue(f *cl.Func, after []Event, args ...uintptr) (Event, error) {
	var all [16]uintptr
	if err := status(f, int32(f.Call(q.frame(all[:0], after, args)...))); err != nil {
		return Event{}, err
	}
	return q.newEvent(f)
}

func (q *Queue) frame(all []uintptr, after []Event, args []uintptr) []uintptr {
	q.event, q.waitList = 0, q.waitList[:0]
	for _, e := range after {
		q.waitList = append(q.waitList, e.handle)
	}
	all = append(append(all, q.handle), args...)
	return append(all, uintptr(len(after)), uintptr(first(q.waitList)), uintptr(unsafe.Pointer(&q.event)))
}

func (q *Queue) newEvent(f *cl.Func) (Event, error) {
	if q.event == 0 {
		return Event{}, &Violation{f.Name + " reported success but gave no event"}
	}
	return Event{handle: q.event, call: f.Name, profiled: q.profiled}, nil
}

// vector stores a size_t[3] argument in the given slot and returns its address.
func (q *Queue) vector(slot int, v [3]int64) uintptr {
	q.vectors[slot] = v
	return uintptr(unsafe.Pointer(&q.vectors[slot]))
}
