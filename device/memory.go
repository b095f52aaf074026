package device

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/clplan/clplan/device/internal/cl"
)

// Memory is a buffer or an image.
type Memory struct {
	handle    uintptr
	pixelSize int64 // 0 for a buffer
}

// CreateBuffer creates a buffer. With UseHostPtr, host must lie outside the Go heap.
func (c *Context) CreateBuffer(flags MemFlags, size int64, host []byte) (Memory, error) {
	handle, err := create(cl.CreateBuffer, c.handle, uintptr(flags), uintptr(size), uintptr(first(host)))
	return Memory{handle: handle}, err
}

// imageDescription is a cl_image_desc.
type imageDescription struct {
	kind                                               uint32
	width, height, depth, layers, rowPitch, slicePitch int64
	mipLevels, samples                                 uint32
	buffer                                             uintptr
}

// CreateImage creates a 2D image. Rows of host are tightly packed; with
// UseHostPtr it must lie outside the Go heap.
func (c *Context) CreateImage(flags MemFlags, format Format, width, height int64, host []byte) (Memory, error) {
	codes := format.codes()
	description := imageDescription{kind: cl.MemObjectImage2D, width: width, height: height}
	handle, err := create(cl.CreateImage, c.handle, uintptr(flags),
		uintptr(unsafe.Pointer(&codes)), uintptr(unsafe.Pointer(&description)), uintptr(first(host)))
	return Memory{handle: handle, pixelSize: format.PixelSize()}, err
}

// Release releases the object.
func (m Memory) Release() error { return call(cl.ReleaseMemObject, m.handle) }

func (m Memory) isImage() bool { return m.pixelSize != 0 }

var (
	destructions  sync.Map // ticket to func()
	lastTicket    atomic.Uintptr
	onDestruction = sync.OnceValue(func() uintptr {
		return purego.NewCallback(func(_, ticket uintptr) uintptr {
			if notify, found := destructions.LoadAndDelete(ticket); found {
				notify.(func())()
			}
			return 0
		})
	})
)

// OnDestroyed has notify called, on any thread, once the driver has destroyed
// the object. Only then may memory given with UseHostPtr be freed.
func (m Memory) OnDestroyed(notify func()) error {
	ticket := lastTicket.Add(1)
	destructions.Store(ticket, notify)
	return call(cl.SetMemObjectDestructorCallback, m.handle, onDestruction(), ticket)
}
