package driver

import (
	"encoding/binary"
	"fmt"
	"unsafe"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
)

// slot is what stands behind a call.Handle.
type slot struct {
	// handle is nil once the slot holds nothing that has to be released.
	handle *call.Handle
	// value is an OpenCL handle or an address.
	value uintptr
	// bytes are those of host memory or a mapping, whose pixels lie at pitch.
	bytes []byte
	pitch [2]int64
	// block is host memory's own, or what a USE_HOST_PTR object, its views and its mappings have borrowed.
	block *hostBlock
	// An event has an op, or is a user event, which may be unset.
	op    *operation
	unset bool
	// program holds the kernels that have been made from one of the plan's programs.
	program *program
}

// caller makes calls that are given as data. It works out their arguments beforehand, so that little but the call is timed.
type caller struct {
	find          func(name string) func(...uintptr) uintptr
	functions     map[string]func(...uintptr) uintptr
	contextHandle uintptr
	deviceIDs     []uintptr
	slots         [call.Types][]*slot

	// arena holds what the arguments point to, and words the arguments. Both are used again after each reset.
	arena    []byte
	used     int
	outgrown [][]byte
	words    []uintptr
	// status is where a function that returns a handle puts its status.
	status *int32
	// group is the work-group that FitGroup chose, or zeros for the driver's choice.
	group [3]int64
	// binaries are those that the current MakeProgram has fetched, one for each device.
	binaries [][]byte
}

func newCaller(context *device.Context) caller {
	c := caller{find: context.Function, functions: map[string]func(...uintptr) uintptr{}, status: new(int32)}
	c.contextHandle, c.deviceIDs = context.Handles()
	return c
}

func (c *caller) slot(h *call.Handle) *slot {
	slots := &c.slots[h.Type]
	for len(*slots) <= h.Slot {
		*slots = append(*slots, &slot{})
	}
	return (*slots)[h.Slot]
}

func (c *caller) function(name string) (func(...uintptr) uintptr, error) {
	function := c.functions[name]
	if function != nil {
		return function, nil
	}
	function = c.find(name)
	if function == nil {
		return nil, &command.Skip{Reason: "the OpenCL library has no " + name}
	}
	c.functions[name] = function
	return function, nil
}

// frame is a call that is ready to be made.
type frame struct {
	function func(...uintptr) uintptr
	args     []uintptr
}

// reset ends the frames that have been prepared.
func (c *caller) reset() {
	c.used = 0
	c.outgrown = nil
	c.words = c.words[:0]
}

func (c *caller) prepare(made *call.Call) (frame, error) {
	function, err := c.function(made.Function)
	first := len(c.words)
	for _, arg := range made.Args {
		c.words = append(c.words, c.resolve(arg))
	}
	return frame{function, c.words[first:]}, err
}

// makeFrame makes a prepared call, and keeps what it made.
func (c *caller) makeFrame(made *call.Call, f frame) error {
	*c.status = 0
	result := f.function(f.args...)
	status := *c.status
	if made.Makes == nil && !made.Void {
		status = int32(result)
	}
	if made.Ends != nil {
		c.slot(made.Ends).handle = nil // even if it failed, so that clean-up does not try again
	}
	switch {
	case status == invalidValue && made.SkipIfInvalid != "":
		return &command.Skip{Reason: made.SkipIfInvalid}
	case status != 0:
		return &device.Error{Call: made.Function, Code: status}
	case made.Makes == nil:
	case result != 0:
		c.keep(made.Makes, result)
	case made.Makes.Type == call.SVM:
		return &device.Violation{What: made.Function + " returned NULL, which may only mean that memory ran out"}
	default:
		return &device.Violation{What: made.Function + " reported success but returned NULL"}
	}
	return nil
}

// makeCall makes a call that is not timed.
func (c *caller) makeCall(made *call.Call) error {
	c.reset()
	f, err := c.prepare(made)
	if err != nil {
		return err
	}
	return c.makeFrame(made, f)
}

func (c *caller) keep(h *call.Handle, value uintptr) {
	s := c.slot(h)
	s.handle = h
	s.value = value
	s.block = nil
	if h.Parent != nil {
		s.block = c.slot(h.Parent).block
	}
}

func (c *caller) resolve(arg call.Arg) uintptr {
	switch a := arg.(type) {
	case *call.Handle:
		return c.slot(a).value
	case call.Number:
		return uintptr(a)
	case call.Constant:
		return uintptr(a.Value)
	case call.Context:
		return c.contextHandle
	case call.Device:
		return c.deviceIDs[a]
	case call.Status:
		return uintptr(unsafe.Pointer(c.status))
	case call.PointerTo:
		return uintptr(unsafe.Pointer(&c.slot(a.Handle).value))
	case call.Handles:
		return c.placeHandles(a)
	case call.Sizes:
		return c.placeSizes(a)
	case call.QueueProperties:
		return c.placeSizes(a.Words())
	case call.FittedGroup:
		if c.group == [3]int64{} {
			return 0
		}
		return c.placeSizes(c.group)
	case call.Bytes:
		// Drivers read a colour or a pattern as its own type, so it lies aligned to the widest.
		const widestType = 128
		room := c.reserve(len(a.Value), widestType)
		copy(room, a.Value)
		return addressOf(room)
	case call.Struct:
		return c.placeStruct(a)
	case call.Address:
		address := c.slot(a.Memory).value + uintptr(a.Offset)
		if a.Row != 0 || a.Slice != 0 {
			address += uintptr(a.Row**c.pitch(call.RowPitch(a.Memory)) + a.Slice*c.slot(a.Memory).pitch[1])
		}
		return address
	case call.ProgramArg:
		return c.resolveProgramArg(a)
	case call.Pitch:
		return uintptr(*c.pitch(a))
	case call.PointerToPitch:
		pitch := c.pitch(call.Pitch(a))
		*pitch = 0
		return uintptr(unsafe.Pointer(pitch))
	}
	panic(fmt.Sprintf("the driver cannot pass %T", arg))
}

func (c *caller) pitch(p call.Pitch) *int64 {
	if p.Slice {
		return &c.slot(p.Mapping).pitch[1]
	}
	return &c.slot(p.Mapping).pitch[0]
}

// reserve takes room in the arena. What is there already stays where it is, since frames point to it.
func (c *caller) reserve(size, align int) []byte {
	const leastArena = 4096
	if c.used+align+size > len(c.arena) {
		c.outgrown = append(c.outgrown, c.arena)
		c.arena = make([]byte, max(2*(align+size), leastArena))
		c.used = 0
	}
	start := c.used + int(-addressOf(c.arena[c.used:])&uintptr(align-1))
	c.used = start + size
	return c.arena[start:c.used]
}

const wordSize = 8

func (c *caller) placeHandles(handles call.Handles) uintptr {
	if len(handles) == 0 {
		return 0
	}
	room := c.reserve(wordSize*len(handles), wordSize)
	for i, h := range handles {
		binary.LittleEndian.PutUint64(room[wordSize*i:], uint64(c.slot(h).value))
	}
	return addressOf(room)
}

func (c *caller) placeSizes(sizes [3]int64) uintptr {
	room := c.reserve(wordSize*len(sizes), wordSize)
	for i, size := range sizes {
		binary.LittleEndian.PutUint64(room[wordSize*i:], uint64(size))
	}
	return addressOf(room)
}

func (c *caller) placeStruct(s call.Struct) uintptr {
	room := c.reserve(wordSize*(len(s.Fields)+1), wordSize)
	clear(room)
	offset := 0
	for _, field := range s.Fields {
		offset = (offset + field.Size - 1) / field.Size * field.Size
		// A narrower field is followed by zeros, which the next one overwrites.
		binary.LittleEndian.PutUint64(room[offset:], uint64(c.resolve(field.Value)))
		offset += field.Size
	}
	return addressOf(room)
}
