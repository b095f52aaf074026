package device

import (
	"fmt"
	"unsafe"

	"github.com/clplan/clplan/device/internal/cl"
)

// Box is part of an image in pixels, or of a buffer in bytes along the first axis.
type Box struct{ Origin, Region [3]int64 }

// Rows is host memory outside the Go heap, whose rows start Pitch bytes apart.
// A Pitch of 0 means tightly packed.
type Rows struct {
	Bytes []byte
	Pitch int64
}

// Read enqueues clEnqueueReadImage or clEnqueueReadBuffer.
func (q *Queue) Read(from Memory, box Box, to Rows, after []Event) (Event, error) {
	return q.hostTransfer(cl.EnqueueReadImage, cl.EnqueueReadBuffer, from, box, to, after)
}

// Write enqueues clEnqueueWriteImage or clEnqueueWriteBuffer.
func (q *Queue) Write(to Memory, box Box, from Rows, after []Event) (Event, error) {
	return q.hostTransfer(cl.EnqueueWriteImage, cl.EnqueueWriteBuffer, to, box, from, after)
}

func (q *Queue) hostTransfer(forImage, forBuffer *cl.Func, m Memory, box Box, host Rows, after []Event) (Event, error) {
	address := uintptr(first(host.Bytes))
	if m.isImage() {
		return q.enqueue(forImage, after, m.handle, 0, q.vector(0, box.Origin), q.vector(1, box.Region), uintptr(host.Pitch), 0, address)
	}
	return q.enqueue(forBuffer, after, m.handle, 0, uintptr(box.Origin[0]), uintptr(box.Region[0]), address)
}

// Copy enqueues the clEnqueueCopy* call that fits the two objects.
func (q *Queue) Copy(from Memory, source Box, to Memory, target Box, after []Event) (Event, error) {
	switch {
	case from.isImage() && to.isImage():
		return q.enqueue(cl.EnqueueCopyImage, after, from.handle, to.handle,
			q.vector(0, source.Origin), q.vector(1, target.Origin), q.vector(2, source.Region))
	case from.isImage():
		return q.enqueue(cl.EnqueueCopyImageToBuffer, after, from.handle, to.handle,
			q.vector(0, source.Origin), q.vector(1, source.Region), uintptr(target.Origin[0]))
	case to.isImage():
		return q.enqueue(cl.EnqueueCopyBufferToImage, after, from.handle, to.handle,
			uintptr(source.Origin[0]), q.vector(0, target.Origin), q.vector(1, target.Region))
	}
	return q.enqueue(cl.EnqueueCopyBuffer, after, from.handle, to.handle,
		uintptr(source.Origin[0]), uintptr(target.Origin[0]), uintptr(source.Region[0]))
}

// Map enqueues clEnqueueMapImage or clEnqueueMapBuffer. The rows end with the
// box's last pixel, and may be used once the event is complete.
func (q *Queue) Map(m Memory, box Box, flags MapFlags, after []Event) (Rows, Event, error) {
	var all [16]uintptr
	var frame []uintptr
	f, rowBytes := cl.EnqueueMapBuffer, box.Region[0]
	q.pitch, q.code = 0, 0
	if m.isImage() {
		f, rowBytes = cl.EnqueueMapImage, box.Region[0]*m.pixelSize
		frame = q.frame(all[:0], after, []uintptr{m.handle, 0, uintptr(flags),
			q.vector(0, box.Origin), q.vector(1, box.Region), uintptr(unsafe.Pointer(&q.pitch)), 0})
	} else {
		frame = q.frame(all[:0], after, []uintptr{m.handle, 0, uintptr(flags), uintptr(box.Origin[0]), uintptr(rowBytes)})
	}
	address := f.Call(append(frame, uintptr(unsafe.Pointer(&q.code)))...)
	if err := status(f, q.code); err != nil {
		return Rows{}, Event{}, err
	}
	pitch := int64(q.pitch)
	switch {
	case address == 0:
		return Rows{}, Event{}, &Violation{f.Name + " reported success but returned NULL"}
	case box.Region[1] == 1:
		pitch = 0
	case pitch < rowBytes || pitch > maxPitch:
		return Rows{}, Event{}, &Violation{fmt.Sprintf("%s gave a row pitch of %d for rows of %d bytes", f.Name, pitch, rowBytes)}
	}
	event, err := q.newEvent(f)
	return Rows{cl.Bytes(address, (box.Region[1]-1)*pitch+rowBytes), pitch}, event, err
}

// maxPitch is far above any image's row, and keeps a garbage pitch from overflowing.
const maxPitch = 1 << 30

// Unmap enqueues clEnqueueUnmapMemObject.
func (q *Queue) Unmap(m Memory, mapped Rows, after []Event) (Event, error) {
	return q.enqueue(cl.EnqueueUnmapMemObject, after, m.handle, uintptr(first(mapped.Bytes)))
}
