package capture

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/report"
)

// A converter turns the log of one process into steps.
type converter struct {
	files *files
	notes notes
	steps []*step

	processID   int
	processName string
	calls       int
	threads     map[uint64]bool
	// running has the calls that have not returned, and waiting those whose data comes once they are complete.
	running, waiting map[uint64]*call
	// unfinished is set if the process ended inside a call.
	unfinished bool

	// These are by their handles.
	queues   map[uint64]*queue
	objects  map[uint64]*object
	events   map[uint64]*event
	samplers map[uint64]string
	programs map[uint64]*program
	kernels  map[uint64]*kernel
	// contexts has the devices for which each context has made a queue.
	contexts map[uint64][]uint64

	// device is that of the first queue, and deviceCount the most that one context has used.
	device      report.Device
	deviceCount int
	allocations []*object
	// mappings and callbacks are by the number of the call that made them.
	mappings  map[uint64]*mapping
	callbacks map[uint64]*event
	hosts     map[[2]uint64]*hostMemory
	// binaries has the program that each binary was fetched from.
	binaries map[blob]*program
}

// A call is a line of the log that names a function, with what has come of it.
type call struct {
	entry
	returned entry
	// step is the one that stands for it.
	step *step
	// stepsBefore counts the steps up to and including its own.
	stepsBefore int
	// onSuccess is what is left to do once it has returned.
	onSuccess func()
}

func (k *call) result() uint64 { return k.returned.word("result") }

func (k *call) status() int32 { return int32(k.returned.word("status")) }

// A handler turns a call into steps.
type handler struct {
	convert func(*converter, *call)
	// atReturn is set for a call that takes effect only when it returns. It matters if threads make calls at once.
	atReturn bool
}

func atCall(convert func(*converter, *call)) handler   { return handler{convert, false} }
func atReturn(convert func(*converter, *call)) handler { return handler{convert, true} }

var handlers = map[string]handler{
	"clCreateContext":                       atReturn((*converter).createContext),
	"clCreateContextFromType":               atReturn((*converter).createContext),
	"clReleaseContext":                      atCall(func(*converter, *call) {}),
	"clCreateCommandQueue":                  atReturn((*converter).createQueue),
	"clCreateCommandQueueWithProperties":    atReturn((*converter).createQueue),
	"clCreateCommandQueueWithPropertiesKHR": atReturn((*converter).createQueue),
	"clRetainCommandQueue":                  atCall((*converter).retainQueue),
	"clReleaseCommandQueue":                 atCall((*converter).releaseQueue),

	"clCreateBuffer":                   atReturn((*converter).createBuffer),
	"clCreateBufferWithProperties":     atReturn((*converter).createBuffer),
	"clCreateSubBuffer":                atReturn((*converter).createBuffer),
	"clCreateImage":                    atReturn((*converter).createImage),
	"clCreateImage2D":                  atReturn((*converter).createImage),
	"clCreateImage3D":                  atReturn((*converter).createImage),
	"clCreateImageWithProperties":      atReturn((*converter).createImage),
	"clCreateSampler":                  atReturn((*converter).createSampler),
	"clCreateSamplerWithProperties":    atReturn((*converter).createSampler),
	"clRetainMemObject":                atCall((*converter).retainObject),
	"clReleaseMemObject":               atCall((*converter).releaseObject),
	"clGetMemObjectInfo":               atReturn((*converter).query),
	"clGetImageInfo":                   atReturn((*converter).query),
	"clSetMemObjectDestructorCallback": atCall((*converter).setDestructorCallback),

	"clEnqueueReadBuffer":        atCall((*converter).read),
	"clEnqueueReadBufferRect":    atCall((*converter).read),
	"clEnqueueReadImage":         atCall((*converter).read),
	"clEnqueueWriteBuffer":       atCall((*converter).write),
	"clEnqueueWriteBufferRect":   atCall((*converter).write),
	"clEnqueueWriteImage":        atCall((*converter).write),
	"clEnqueueCopyBuffer":        atCall((*converter).copy),
	"clEnqueueCopyBufferRect":    atCall((*converter).copy),
	"clEnqueueCopyBufferToImage": atCall((*converter).copy),
	"clEnqueueCopyImage":         atCall((*converter).copy),
	"clEnqueueCopyImageToBuffer": atCall((*converter).copy),
	"clEnqueueFillBuffer":        atCall((*converter).fill),
	"clEnqueueFillImage":         atCall((*converter).fill),
	"clEnqueueMapBuffer":         atCall((*converter).mapObject),
	"clEnqueueMapImage":          atCall((*converter).mapObject),
	"clEnqueueSVMMap":            atCall((*converter).mapObject),
	"clEnqueueUnmapMemObject":    atCall((*converter).unmap),
	"clEnqueueSVMUnmap":          atCall((*converter).unmap),
	"clEnqueueMigrateMemObjects": atCall((*converter).migrate),

	"clSVMAlloc":               atReturn((*converter).allocate),
	"clHostMemAllocINTEL":      atReturn((*converter).allocate),
	"clDeviceMemAllocINTEL":    atReturn((*converter).allocate),
	"clSharedMemAllocINTEL":    atReturn((*converter).allocate),
	"clSVMFree":                atCall((*converter).free),
	"clMemFreeINTEL":           atCall((*converter).free),
	"clMemBlockingFreeINTEL":   atCall((*converter).free),
	"clEnqueueSVMFree":         atCall((*converter).enqueueFree),
	"clEnqueueSVMMemcpy":       atCall((*converter).memcpy),
	"clEnqueueMemcpyINTEL":     atCall((*converter).memcpy),
	"clEnqueueSVMMemFill":      atCall((*converter).fillPointer),
	"clEnqueueMemFillINTEL":    atCall((*converter).fillPointer),
	"clEnqueueMemsetINTEL":     atCall((*converter).fillPointer),
	"clEnqueueSVMMigrateMem":   atCall((*converter).migratePointers),
	"clEnqueueMigrateMemINTEL": atCall((*converter).migratePointers),

	"clFlush":                      atCall((*converter).flush),
	"clFinish":                     atReturn((*converter).finish),
	"clWaitForEvents":              atReturn((*converter).waitForEvents),
	"clEnqueueMarker":              atCall((*converter).marker),
	"clEnqueueMarkerWithWaitList":  atCall((*converter).marker),
	"clEnqueueBarrier":             atCall((*converter).barrier),
	"clEnqueueBarrierWithWaitList": atCall((*converter).barrier),
	"clEnqueueWaitForEvents":       atCall((*converter).barrier),
	"clCreateUserEvent":            atReturn((*converter).createUserEvent),
	"clSetUserEventStatus":         atCall((*converter).setUserEvent),
	"clSetEventCallback":           atCall((*converter).setEventCallback),
	"clRetainEvent":                atCall((*converter).retainEvent),
	"clReleaseEvent":               atCall((*converter).releaseEvent),

	"clCreateProgramWithSource": atReturn((*converter).createProgram),
	"clCreateProgramWithBinary": atReturn((*converter).createProgram),
	"clCreateProgramWithIL":     atReturn((*converter).createProgram),
	"clCreateProgramWithILKHR":  atReturn((*converter).createProgram),
	"clBuildProgram":            atCall((*converter).build),
	"clCompileProgram":          atCall((*converter).build),
	"clLinkProgram":             atReturn((*converter).link),
	"clGetProgramInfo":          atReturn((*converter).fetchBinary),

	// The log has lines of its own for the kernels that these make, and a handle's next use replaces the last.
	"clCreateKernel":           atCall(func(*converter, *call) {}),
	"clCreateKernelsInProgram": atCall(func(*converter, *call) {}),
	"clCloneKernel":            atCall(func(*converter, *call) {}),
	"clRetainKernel":           atCall(func(*converter, *call) {}),
	"clReleaseKernel":          atCall(func(*converter, *call) {}),

	"clSetKernelArg":                atReturn((*converter).setArgument),
	"clSetKernelArgSVMPointer":      atReturn((*converter).setArgument),
	"clSetKernelArgMemPointerINTEL": atReturn((*converter).setArgument),
	"clSetKernelExecInfo":           atReturn((*converter).setExecInfo),
	"clEnqueueNDRangeKernel":        atCall((*converter).launch),
	"clEnqueueTask":                 atCall((*converter).launch),
}

func convert(log io.Reader, files *files) (*converter, error) {
	c := &converter{
		files: files, threads: map[uint64]bool{}, running: map[uint64]*call{}, waiting: map[uint64]*call{},
		queues: map[uint64]*queue{}, objects: map[uint64]*object{}, events: map[uint64]*event{}, samplers: map[uint64]string{},
		programs: map[uint64]*program{}, kernels: map[uint64]*kernel{}, contexts: map[uint64][]uint64{},
		mappings: map[uint64]*mapping{}, callbacks: map[uint64]*event{}, hosts: map[[2]uint64]*hostMemory{}, binaries: map[blob]*program{},
	}
	for e, err := range entries(log) {
		if err != nil {
			return nil, err
		}
		c.take(e)
	}
	c.finishLog()
	return c, files.err
}

func (c *converter) take(e entry) {
	k := cmp.Or(c.running[e.number], c.waiting[e.number])
	switch {
	case strings.HasPrefix(e.kind, "cl"):
		c.begin(&call{entry: e})
	case e.kind == "process":
		c.processID = int(e.word("id"))
		c.processName = c.files.text(e.blob("name"))
	case e.kind == "shared" || e.kind == "settled":
		c.seeShared(e)
	case e.kind == "polled":
		c.seePolled(e)
	case e.kind == "called":
		c.awaitOnce("clSetEventCallback", c.callbacks[e.number])
		delete(c.callbacks, e.number)
	case e.kind == "unseen":
		c.notes.say("The program has looked up %s, and its calls to that were not seen.", c.files.text(e.blob("name")))
	case k == nil:
	case e.kind == "return":
		k.returned = e
		c.end(k)
	case e.kind == "took":
		c.takeData(k, e.blob("data"))
	case e.kind == "kernel":
		c.addKernel(k, e)
	case e.kind == "parameter":
		c.addParameter(e)
	case e.kind == "snapshot":
		c.addSnapshot(k, e)
	}
}

func (c *converter) begin(k *call) {
	// A step keeps its call's name, which must not keep the whole line.
	k.kind = strings.Clone(k.kind)
	c.calls++
	c.running[k.number] = k
	h, known := handlers[k.kind]
	switch {
	case !known && k.has("queue"):
		c.notes.add(k.kind, c.enqueueMarker(k), "a plan cannot say this; a marker takes its place, so the replay lacks whatever it wrote")
	case !known:
		c.notes.add(k.kind, nil, "a plan cannot say this, so the replay does not make the call")
	case !h.atReturn:
		h.convert(c, k)
	}
	k.stepsBefore = len(c.steps)
}

func (c *converter) end(k *call) {
	delete(c.running, k.number)
	if h := handlers[k.kind]; h.atReturn {
		h.convert(c, k)
	}
	if k.status() != 0 {
		c.noteFailure(k)
		return
	}
	if k.onSuccess != nil {
		k.onSuccess()
	}
	s := k.step
	if s == nil || s.event == nil {
		return
	}
	if handle := k.returned.word("event"); handle != 0 {
		c.events[handle] = &event{thing: s.event}
	}
	// While a call blocked, another thread may have done what it was waiting for.
	if s.sync == syncBlocking && len(c.steps) > k.stepsBefore {
		s.sync = syncEnqueue
		c.await(k.kind, []*thing{s.event})
	}
	if k.returned.has("data") {
		c.takeData(k, k.returned.blob("data"))
	}
}

func (c *converter) noteFailure(k *call) {
	status := "CL_" + strings.TrimPrefix(device.StatusNames()[k.status()], "CL_")
	if status == "CL_" {
		status = fmt.Sprint("the status ", k.status())
	}
	delete(c.waiting, k.number)
	switch {
	case k.step == nil && strings.HasPrefix(k.kind, "clGet"):
	case k.step == nil:
		c.notes.add(k.kind, nil, "returned "+status+", so the replay does not make the call")
	case k.step.verb == "wait" || k.step.verb == "finish":
		c.notes.add(k.kind, k.step, "returned "+status+", so a command may have failed in the recording")
	default:
		k.step.leftOut = "returned " + status
		c.notes.add(k.kind, k.step, k.step.leftOut+", so the step is only a comment; remove the # to make the call")
	}
}

// finishLog adds the checks that were left for later, and then the calls in which the process ended.
func (c *converter) finishLog() {
	if len(c.running) == 0 {
		for _, number := range slices.Sorted(maps.Keys(c.mappings)) {
			c.checkMapping(c.mappings[number])
		}
		for _, allocation := range c.allocations {
			c.checkShared(allocation)
		}
	}
	for _, number := range slices.Sorted(maps.Keys(c.running)) {
		k := c.running[number]
		if h := handlers[k.kind]; h.atReturn {
			h.convert(c, k)
		}
		c.unfinished = true
		c.notes.add(k.kind, k.step, "the recording ends inside this call")
	}
	for _, number := range slices.Sorted(maps.Keys(c.waiting)) {
		if k := c.waiting[number]; c.running[number] == nil {
			c.noteMissingData(k)
		}
	}
	if len(c.threads) > 1 {
		c.notes.say("%d threads made calls. The replay makes them on one thread, in the order in which they were made.", len(c.threads))
	}
}

// add appends a step for a call.
func (c *converter) add(k *call, verb string) *step {
	c.threads[k.word("thread")] = true
	k.step = c.addOwn(verb)
	k.step.call = k.kind
	return k.step
}

// addOwn appends a step that is no call of the program's.
func (c *converter) addOwn(verb string) *step {
	s := &step{verb: verb}
	c.steps = append(c.steps, s)
	return s
}

// enqueue appends a step with the call's queue, blocking flag and wait list.
func (c *converter) enqueue(k *call, verb string) *step {
	s := c.add(k, verb)
	s.queue = &c.queue(k.word("queue")).thing
	s.event = &thing{kind: eventKind, references: 1}
	s.waitFor = c.waitList(k)
	s.sync = syncEnqueue
	if k.word("blocking") != 0 {
		s.sync = syncBlocking
	}
	return s
}

// leaveOut turns a step into a comment.
func (c *converter) leaveOut(s *step, why string) {
	if s.leftOut == "" {
		s.leftOut = why
		c.notes.add(s.call, s, why+", so the step is only a comment")
	}
}
