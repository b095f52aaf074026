package device

import (
	"unsafe"

	"github.com/clplan/clplan/device/internal/cl"
)

// maxFillSize is the longest pattern that a fill may have.
const maxFillSize = 128

// Queue is a command queue.
type Queue struct {
	handle   uintptr
	device   uintptr
	profiled bool
	// What the driver reads or writes through pointers lives here, so that
	// an enqueue allocates nothing while it is being timed.
	event           uintptr
	code            int32
	pitch           [2]int64
	vectors         [3][3]int64
	value           [4 * maxFillSize]byte
	frame, waitList []uintptr
}

// When is a command's wait list, and its blocking flag if it has one.
type When struct {
	After    []Event
	Blocking bool
}

func (w When) blocking() uintptr {
	if w.Blocking {
		return 1
	}
	return 0
}

// CreateQueue creates a queue on the context's device with the given index.
// Profiling is enabled if it is asked for and the device offers it.
func (c *Context) CreateQueue(device int, profiling, outOfOrder bool) (*Queue, error) {
	q := &Queue{device: c.ids[device], profiled: profiling && c.devices[device].Profiles(), frame: make([]uintptr, 0, 16), waitList: make([]uintptr, 0, 64)}
	var properties uintptr
	if q.profiled {
		properties |= cl.QueueProfilingEnable
	}
	if outOfOrder {
		properties |= cl.QueueOutOfOrderEnable
	}
	handle, err := create(cl.CreateCommandQueue, c.handle, q.device, properties)
	if err != nil {
		return nil, err
	}
	q.handle = handle
	return q, nil
}

// Flush submits what has been enqueued.
func (q *Queue) Flush() error { return q.call(cl.Flush) }

// Finish waits for everything that has been enqueued.
func (q *Queue) Finish() error { return q.call(cl.Finish) }

func (q *Queue) call(f *cl.Func) error {
	q.frame = append(q.frame[:0], q.handle)
	return status(f, int32(f.Call(q.frame...)))
}

// Barrier enqueues a barrier. It waits for the wait list, or for all earlier commands if that is empty.
func (q *Queue) Barrier(when When) (Event, error) {
	return q.enqueue(cl.EnqueueBarrierWithWaitList, when)
}

// Release releases the queue.
func (q *Queue) Release() error { return call(cl.ReleaseCommandQueue, q.handle) }

func (q *Queue) enqueue(f *cl.Func, when When, args ...uintptr) (Event, error) {
	q.setFrame(when, args...)
	if err := status(f, int32(f.Call(q.frame...))); err != nil {
		return Event{}, err
	}
	return q.newEvent(f)
}

// setFrame puts the queue before args, and the wait list and event after them.
func (q *Queue) setFrame(when When, args ...uintptr) {
	q.event = 0
	q.waitList = q.waitList[:0]
	for _, e := range when.After {
		q.waitList = append(q.waitList, e.handle)
	}
	q.frame = append(append(q.frame[:0], q.handle), args...)
	q.frame = append(q.frame, uintptr(len(q.waitList)), uintptr(first(q.waitList)), uintptr(unsafe.Pointer(&q.event)))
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
