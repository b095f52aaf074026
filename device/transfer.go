package device

import (
	"unsafe"

	"github.com/clplan/clplan/device/internal/cl"
)

// Box is part of an image in pixels, or of other memory in bytes.
type Box struct {
	Origin, Region [3]int64
	// Rect asks for the *Rect call. Without it, only a buffer's first axis counts.
	Rect bool
	// Pitch is the row pitch and the slice pitch of a *Rect call, with 0 for tightly packed.
	Pitch [2]int64
}

// Rows is host memory outside the Go heap, with the pitches of its rows and
// slices as a call takes them. Only a *Rect call takes an Origin.
type Rows struct {
	Bytes  []byte
	Pitch  [2]int64
	Origin [3]int64
}

// Read enqueues a read of an image, a buffer or SVM.
func (q *Queue) Read(from Memory, box Box, to Rows, when When) (Event, error) {
	if from.shared != 0 {
		return q.copyShared(from.at(box), uintptr(first(to.Bytes)), box, when)
	}
	return q.hostTransfer(cl.EnqueueReadImage, cl.EnqueueReadBufferRect, cl.EnqueueReadBuffer, from, box, to, when)
}

// Write enqueues a write to an image, a buffer or SVM.
func (q *Queue) Write(to Memory, box Box, from Rows, when When) (Event, error) {
	if to.shared != 0 {
		return q.copyShared(uintptr(first(from.Bytes)), to.at(box), box, when)
	}
	return q.hostTransfer(cl.EnqueueWriteImage, cl.EnqueueWriteBufferRect, cl.EnqueueWriteBuffer, to, box, from, when)
}

func (q *Queue) hostTransfer(imageCall, rectCall, bufferCall *cl.Func, m Memory, box Box, host Rows, when When) (Event, error) {
	address := uintptr(first(host.Bytes))
	switch {
	case m.image:
		return q.enqueue(imageCall, when, m.handle, when.blocking(), q.vector(0, box.Origin), q.vector(1, box.Region),
			uintptr(host.Pitch[0]), uintptr(host.Pitch[1]), address)
	case box.Rect:
		return q.enqueue(rectCall, when, m.handle, when.blocking(), q.vector(0, box.Origin), q.vector(1, host.Origin), q.vector(2, box.Region),
			uintptr(box.Pitch[0]), uintptr(box.Pitch[1]), uintptr(host.Pitch[0]), uintptr(host.Pitch[1]), address)
	}
	return q.enqueue(bufferCall, when, m.handle, when.blocking(), uintptr(box.Origin[0]), uintptr(box.Region[0]), address)
}

func (q *Queue) copyShared(from, to uintptr, box Box, when When) (Event, error) {
	return q.enqueue(cl.EnqueueSVMMemcpy, when, when.blocking(), to, from, uintptr(box.Region[0]))
}

// Copy enqueues the copy that fits the two objects. SVM goes only with SVM.
func (q *Queue) Copy(from Memory, source Box, to Memory, target Box, when When) (Event, error) {
	switch {
	case from.shared != 0:
		return q.copyShared(from.at(source), to.at(target), source, when)
	case from.image && to.image:
		return q.enqueue(cl.EnqueueCopyImage, when, from.handle, to.handle,
			q.vector(0, source.Origin), q.vector(1, target.Origin), q.vector(2, source.Region))
	case from.image:
		return q.enqueue(cl.EnqueueCopyImageToBuffer, when, from.handle, to.handle,
			q.vector(0, source.Origin), q.vector(1, source.Region), uintptr(target.Origin[0]))
	case to.image:
		return q.enqueue(cl.EnqueueCopyBufferToImage, when, from.handle, to.handle,
			uintptr(source.Origin[0]), q.vector(0, target.Origin), q.vector(1, target.Region))
	case source.Rect:
		return q.enqueue(cl.EnqueueCopyBufferRect, when, from.handle, to.handle,
			q.vector(0, source.Origin), q.vector(1, target.Origin), q.vector(2, source.Region),
			uintptr(source.Pitch[0]), uintptr(source.Pitch[1]), uintptr(target.Pitch[0]), uintptr(target.Pitch[1]))
	}
	return q.enqueue(cl.EnqueueCopyBuffer, when, from.handle, to.handle,
		uintptr(source.Origin[0]), uintptr(target.Origin[0]), uintptr(source.Region[0]))
}

// Fill enqueues a fill: of an image with a colour of 16 bytes, and of anything else with a pattern.
func (q *Queue) Fill(to Memory, box Box, value []byte, when When) (Event, error) {
	// Drivers read a colour or a pattern as its own type, so it is copied to an address that suits the widest type.
	aligned := q.value[-uintptr(unsafe.Pointer(&q.value))%maxFillSize:]
	copy(aligned, value)
	address := uintptr(first(aligned))
	size := uintptr(len(value))
	switch {
	case to.image:
		return q.enqueue(cl.EnqueueFillImage, when, to.handle, address, q.vector(0, box.Origin), q.vector(1, box.Region))
	case to.shared != 0:
		return q.enqueue(cl.EnqueueSVMMemFill, when, to.at(box), address, size, uintptr(box.Region[0]))
	}
	return q.enqueue(cl.EnqueueFillBuffer, when, to.handle, address, size, uintptr(box.Origin[0]), uintptr(box.Region[0]))
}

// Mapped is where a mapping lies, with an image's pitches as the driver gave them.
type Mapped struct {
	Address uintptr
	Pitch   [2]int64
}

// Bytes views the first size bytes of the mapping.
func (m Mapped) Bytes(size int64) []byte { return cl.Bytes(m.Address, size) }

// Map enqueues a map. The mapping may be used once the event is complete.
func (q *Queue) Map(m Memory, box Box, flags MapFlags, when When) (Mapped, Event, error) {
	if m.shared != 0 {
		event, err := q.enqueue(cl.EnqueueSVMMap, when, when.blocking(), uintptr(flags), m.at(box), uintptr(box.Region[0]))
		return Mapped{Address: m.at(box)}, event, err
	}
	f := cl.EnqueueMapBuffer
	q.pitch = [2]int64{}
	q.code = 0
	if m.image {
		f = cl.EnqueueMapImage
		q.setFrame(when, m.handle, when.blocking(), uintptr(flags), q.vector(0, box.Origin), q.vector(1, box.Region),
			uintptr(unsafe.Pointer(&q.pitch[0])), uintptr(unsafe.Pointer(&q.pitch[1])))
	} else {
		q.setFrame(when, m.handle, when.blocking(), uintptr(flags), uintptr(box.Origin[0]), uintptr(box.Region[0]))
	}
	address := f.Call(append(q.frame, uintptr(unsafe.Pointer(&q.code)))...)
	if err := status(f, q.code); err != nil {
		return Mapped{}, Event{}, err
	}
	if address == 0 {
		return Mapped{}, Event{}, &Violation{f.Name + " reported success but returned NULL"}
	}
	event, err := q.newEvent(f)
	return Mapped{address, q.pitch}, event, err
}

// Unmap enqueues an unmap.
func (q *Queue) Unmap(m Memory, mapped Mapped, when When) (Event, error) {
	if m.shared != 0 {
		return q.enqueue(cl.EnqueueSVMUnmap, when, mapped.Address)
	}
	return q.enqueue(cl.EnqueueUnmapMemObject, when, m.handle, mapped.Address)
}
