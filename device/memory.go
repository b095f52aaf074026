package device

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/clplan/clplan/device/internal/cl"
)

// Memory is a buffer, an image or shared virtual memory.
type Memory struct {
	handle uintptr // for SVM, its context's
	image  bool
	shared uintptr // the address of SVM
}

// at is the address of a box in SVM.
func (m Memory) at(box Box) uintptr { return m.shared + uintptr(box.Origin[0]) }

// CreateBuffer creates a buffer. With UseHostPtr, host must lie outside the Go heap.
func (c *Context) CreateBuffer(flags MemFlags, size int64, host []byte) (Memory, error) {
	handle, err := create(cl.CreateBuffer, c.handle, uintptr(flags), uintptr(size), uintptr(first(host)))
	return Memory{handle: handle}, err
}

// SubBuffer creates a buffer over part of this one.
func (m Memory) SubBuffer(flags MemFlags, offset, size int64) (Memory, error) {
	region := [2]int64{offset, size}
	handle, err := create(cl.CreateSubBuffer, m.handle, uintptr(flags), cl.BufferCreateTypeRegion, uintptr(unsafe.Pointer(&region)))
	return Memory{handle: handle}, err
}

// CreateSVM allocates shared virtual memory, which the devices must offer.
func (c *Context) CreateSVM(flags MemFlags, size int64) (Memory, error) {
	address := cl.SVMAlloc.Call(c.handle, uintptr(flags), uintptr(size), 0)
	if address == 0 {
		return Memory{}, &Violation{"clSVMAlloc returned NULL, which may only mean that memory ran out"}
	}
	return Memory{handle: c.handle, shared: address}, nil
}

// Release releases the object. SVM is freed at once, even if a command is using it.
func (m Memory) Release() error {
	if m.shared != 0 {
		cl.SVMFree.Call(m.handle, m.shared)
		return nil
	}
	return call(cl.ReleaseMemObject, m.handle)
}

var (
	destructors      sync.Map // the func() for each id
	lastDestructorID atomic.Uintptr
	// purego never frees a callback, so all objects share one and pass it an id.
	destructorCallback = sync.OnceValue(func() uintptr {
		return purego.NewCallback(func(_, id uintptr) uintptr {
			if notify, found := destructors.LoadAndDelete(id); found {
				notify.(func())()
			}
			return 0
		})
	})
)

// OnDestroyed asks the driver to call notify, on any thread, once it has destroyed
// the object. Only then may memory given with UseHostPtr be freed.
func (m Memory) OnDestroyed(notify func()) error {
	id := lastDestructorID.Add(1)
	destructors.Store(id, notify)
	return call(cl.SetMemObjectDestructorCallback, m.handle, destructorCallback(), id)
}
