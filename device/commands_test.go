package device_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/edsrzf/mmap-go"

	"github.com/clplan/clplan/device"
)

// Every object in these tests has 256 bytes. An image is 8 by 8 pixels of 4 bytes.
const objectSize = 256

var (
	rgba8      = device.Format{Order: "RGBA", Type: "UNSIGNED_INT8"}
	wholeBytes = device.Box{Region: [3]int64{objectSize, 1, 1}}
	wholeImage = device.Box{Region: [3]int64{8, 8, 1}}
	blocking   = device.When{Blocking: true}
)

// fixture is a context and a queue on PoCL. Its methods fail the test on an error.
type fixture struct {
	t       *testing.T
	context *device.Context
	queue   *device.Queue
}

func onPoCL(t *testing.T) fixture {
	f := fixture{t: t}
	all, err := device.Discover()
	f.ok(err)
	pocl, err := device.Select(all, "portable computing language")
	f.ok(err)
	f.context, err = device.Open(pocl...)
	f.ok(err)
	t.Cleanup(func() { f.ok(f.context.Release()) })
	f.queue, err = f.context.CreateQueue(0, true, false)
	f.ok(err)
	t.Cleanup(func() { f.ok(f.queue.Release()) })
	return f
}

func (f fixture) ok(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// complete waits for a command and releases its event.
func (f fixture) complete(event device.Event, err error) {
	f.t.Helper()
	f.ok(err)
	f.ok(errors.Join(f.context.Wait(event), event.Outcome(true), event.Release()))
}

// keep releases an object at the end of the test.
func (f fixture) keep(m device.Memory, err error) device.Memory {
	f.t.Helper()
	f.ok(err)
	f.t.Cleanup(func() { f.ok(m.Release()) })
	return m
}

// host copies content to memory outside the Go heap.
func (f fixture) host(content []byte) []byte {
	memory, err := mmap.MapRegion(nil, len(content), mmap.RDWR, mmap.ANON, 0)
	f.ok(err)
	f.t.Cleanup(func() { f.ok(memory.Unmap()) })
	copy(memory, content)
	return memory
}

// object is a buffer, an image or SVM. Part is the box of its bytes 72 to 87.
type object struct {
	device.Memory
	whole, part device.Box
}

func (f fixture) create(kind string, content []byte) object {
	f.t.Helper()
	o := object{whole: wholeBytes, part: device.Box{Origin: [3]int64{72}, Region: [3]int64{16, 1, 1}}}
	switch kind {
	case "buffer":
		o.Memory = f.keep(f.context.CreateBuffer(device.ReadWrite, objectSize, nil))
	case "svm":
		o.Memory = f.keep(f.context.CreateSVM(device.ReadWrite, objectSize))
	case "image":
		shape := device.ImageShape{Type: device.Image2D, Format: rgba8, Extent: wholeImage.Region}
		o.Memory = f.keep(f.context.CreateImage(device.ReadWrite, shape, nil))
		o.whole = wholeImage
		o.part = device.Box{Origin: [3]int64{2, 2}, Region: [3]int64{4, 1, 1}}
	}
	f.complete(f.queue.Write(o.Memory, o.whole, device.Rows{Bytes: f.host(content)}, device.When{}))
	return o
}

func (f fixture) same(got, want []byte) {
	f.t.Helper()
	if !bytes.Equal(got, want) {
		f.t.Errorf("got  %v\nwant %v", got, want)
	}
}

// holds reads a box and compares it.
func (f fixture) holds(m device.Memory, box device.Box, want []byte) {
	f.t.Helper()
	got := f.host(bytes.Repeat([]byte{0xEE}, len(want)))
	f.complete(f.queue.Read(m, box, device.Rows{Bytes: got}, blocking))
	f.same(got, want)
}

// counting has at each position the position itself.
func counting() []byte {
	content := make([]byte, objectSize)
	for i := range content {
		content[i] = byte(i)
	}
	return content
}

// zerosWith is an object's bytes with content at the given position.
func zerosWith(at int, content []byte) []byte {
	all := make([]byte, objectSize)
	copy(all[at:], content)
	return all
}

func TestReadWriteFillAndMap(t *testing.T) {
	for _, kind := range []string{"buffer", "image", "svm"} {
		t.Run(kind, func(t *testing.T) {
			f := onPoCL(t)
			o := f.create(kind, make([]byte, objectSize))
			written := counting()[1:17]
			f.complete(f.queue.Write(o.Memory, o.part, device.Rows{Bytes: f.host(written)}, blocking))
			f.holds(o.Memory, o.whole, zerosWith(72, written))
			f.holds(o.Memory, o.part, written)

			value := []byte{5, 6, 7, 8}
			filled := bytes.Repeat(value, 4)
			if kind == "image" {
				value = []byte{5, 0, 0, 0, 6, 0, 0, 0, 7, 0, 0, 0, 8, 0, 0, 0}
			}
			f.complete(f.queue.Fill(o.Memory, o.part, value, device.When{}))
			f.holds(o.Memory, o.whole, zerosWith(72, filled))

			mapping, event, err := f.queue.Map(o.Memory, o.part, device.MapRead|device.MapWrite, device.When{})
			f.complete(event, err)
			f.same(mapping.Bytes(16), filled)
			if kind == "image" && mapping.Pitch[0] < 16 {
				t.Errorf("a mapped row of 16 bytes has the pitch %d", mapping.Pitch[0])
			}
			copy(mapping.Bytes(16), written)
			f.complete(f.queue.Unmap(o.Memory, mapping, device.When{}))
			f.holds(o.Memory, o.whole, zerosWith(72, written))
		})
	}
}

func TestCopy(t *testing.T) {
	for _, kinds := range [][2]string{{"buffer", "buffer"}, {"buffer", "image"}, {"image", "buffer"}, {"image", "image"}, {"svm", "svm"}} {
		t.Run(kinds[0]+" to "+kinds[1], func(t *testing.T) {
			f := onPoCL(t)
			from := f.create(kinds[0], counting())
			to := f.create(kinds[1], make([]byte, objectSize))
			start := device.Box{Region: to.part.Region}
			f.complete(f.queue.Copy(from.Memory, from.part, to.Memory, start, device.When{}))
			f.holds(to.Memory, to.whole, zerosWith(0, counting()[72:88]))
		})
	}
}

func TestRectangles(t *testing.T) {
	f := onPoCL(t)
	region := [3]int64{2, 2, 1}
	source := device.Box{Rect: true, Origin: [3]int64{3, 1}, Region: region, Pitch: [2]int64{16}}
	target := device.Box{Rect: true, Origin: [3]int64{1, 2}, Region: region, Pitch: [2]int64{4}}
	want := zerosWith(9, []byte{19, 20, 0, 0, 35, 36})
	from := f.create("buffer", counting())

	copied := f.create("buffer", make([]byte, objectSize))
	f.complete(f.queue.Copy(from.Memory, source, copied.Memory, target, device.When{}))
	f.holds(copied.Memory, wholeBytes, want)

	written := f.create("buffer", make([]byte, objectSize))
	f.complete(f.queue.Write(written.Memory, target, device.Rows{Bytes: f.host(counting()), Origin: source.Origin, Pitch: source.Pitch}, blocking))
	f.holds(written.Memory, wholeBytes, want)

	read := f.host(make([]byte, objectSize))
	f.complete(f.queue.Read(from.Memory, source, device.Rows{Bytes: read, Origin: target.Origin, Pitch: target.Pitch}, blocking))
	f.same(read, want)
}

func TestSubBufferAndDestruction(t *testing.T) {
	f := onPoCL(t)
	offset := f.context.Devices()[0].Properties.Numbers["mem_base_addr_align"] / 8
	parent, err := f.context.CreateBuffer(device.CopyHostPtr, offset+objectSize, f.host(append(make([]byte, offset), counting()...)))
	f.ok(err)
	destroyed := make(chan struct{})
	f.ok(parent.OnDestroyed(func() { close(destroyed) }))
	child, err := parent.SubBuffer(device.ReadWrite, offset, objectSize)
	f.ok(err)
	f.holds(child, wholeBytes, counting())
	select {
	case <-destroyed:
		t.Fatal("told of a destruction before the release")
	default:
	}
	f.ok(errors.Join(child.Release(), parent.Release()))
	select {
	case <-destroyed:
	case <-time.After(time.Minute):
		t.Fatal("never told of the destruction")
	}
}

func TestImageFormats(t *testing.T) {
	f := onPoCL(t)
	formats, err := f.context.Formats(device.Image2D, device.ReadOnly)
	f.ok(err)
	if !slices.Contains(formats, rgba8) {
		t.Errorf("%s, which every device with images has, is not among %v", rgba8, formats)
	}
	size, err := f.create("image", counting()).PixelSize()
	if size != 4 || err != nil {
		t.Errorf("a pixel has %d bytes (%v), want 4", size, err)
	}
}

func TestEvents(t *testing.T) {
	f := onPoCL(t)
	o := f.create("buffer", counting())
	gate, err := f.context.CreateUserEvent()
	f.ok(err)
	barrier, err := f.queue.Barrier(device.When{After: []device.Event{gate}})
	f.ok(err)
	fill, err := f.queue.Fill(o.Memory, o.whole, []byte{9}, device.When{})
	f.ok(err)
	f.ok(f.queue.Flush())
	if pending, err := fill.Pending(); !pending || err != nil {
		t.Errorf("behind an unset user event, pending is %t (%v)", pending, err)
	}
	if _, isViolation := errors.AsType[*device.Violation](fill.Outcome(true)); !isViolation {
		t.Error("a pending command that was waited for is not a violation")
	}
	f.ok(fill.Outcome(false))

	f.ok(gate.Set())
	f.ok(f.context.Poll(barrier, fill))
	if pending, err := fill.Pending(); pending || err != nil {
		t.Errorf("after Poll, pending is %t (%v)", pending, err)
	}
	if start, end := fill.Timestamps(); start == 0 || end < start || fill.Delay() <= 0 {
		t.Errorf("the fill ran from %d to %d, after a delay of %d", start, end, fill.Delay())
	}
	if start, end := gate.Timestamps(); start != 0 || end != 0 {
		t.Errorf("a user event ran from %d to %d", start, end)
	}
	f.ok(errors.Join(f.queue.Finish(), gate.Release(), barrier.Release(), fill.Release()))
	f.holds(o.Memory, o.whole, bytes.Repeat([]byte{9}, objectSize))
}

func TestRefusedCallIsNamed(t *testing.T) {
	f := onPoCL(t)
	o := f.create("buffer", counting())
	_, err := f.queue.Fill(o.Memory, device.Box{Origin: [3]int64{1}, Region: wholeBytes.Region}, []byte{9}, device.When{})
	if want := "clEnqueueFillBuffer returned CL_INVALID_VALUE (-30)"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestLaunch(t *testing.T) {
	f := onPoCL(t)
	program, err := f.context.Build("kernel void mark(global uchar *to) { to[get_global_id(0)] = get_local_id(0) + 1; }", "")
	f.ok(err)
	kernel, err := program.Kernel("mark")
	f.ok(err)
	o := f.create("buffer", make([]byte, objectSize))
	f.ok(kernel.SetMemory(0, o.Memory))
	items := device.Range{Dimensions: 1, Offset: [3]int64{10}, Global: [3]int64{6}, Local: [3]int64{3}}
	f.complete(f.queue.Launch(kernel, items, device.When{}))
	f.holds(o.Memory, o.whole, zerosWith(10, []byte{1, 2, 3, 1, 2, 3}))
	f.ok(errors.Join(kernel.Release(), program.Release()))
}
