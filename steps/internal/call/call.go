// Package call lowers commands to OpenCL calls, held as data. The driver makes the calls and the
// exporter prints them, so the two cannot disagree.
//
// A list of instructions holds the calls, and between them the host's work on data and its checks.
// Queries are left to whoever takes the list, since they change nothing.
package call

import (
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
)

// Call is an OpenCL function with its arguments.
type Call struct {
	Function string
	Args     []Arg
	// Makes takes what the function returns, where that is not a status.
	Makes *Handle
	// Ends is what the call releases, frees or unmaps, and Sets is the user event that it sets.
	Ends, Sets *Handle
	// Void is set if the function returns nothing.
	Void bool
	// SkipIfInvalid is the reason for a skip if the call returns CL_INVALID_VALUE, where the specification allows that.
	SkipIfInvalid string
	// Since is the OpenCL version that brought the function, such as 200. It is 0 for 1.2 and earlier.
	Since int
}

// Type is what sort of thing a handle holds.
type Type int

// The types of handles. Each has its own slots.
const (
	Buffer Type = iota
	Image
	Host
	Mapping
	SVM
	Queue
	Event
	Sampler
	Kernel
	Program
	// Reference is one more reference to its Parent, and has no value of its own.
	Reference
	// Types counts the above.
	Types
)

// Handle is a variable of the list: it holds an OpenCL object, host memory or a mapping.
type Handle struct {
	Type Type
	// Slot is the lowest number that no other live handle of the type has.
	Slot int
	// Name is the plan's name for it. It is empty for an event and for clplan's own memory.
	Name string
	// Object is set for all kinds of memory.
	Object *command.Object
	// Parent is the object that a view or a mapping shows, and Queue is where a mapping was made.
	Parent, Queue *Handle
}

// Arg is an argument: a *Handle, or one of the types below.
type Arg interface{ arg() }

type (
	// Number is an integer.
	Number int64
	// Constant is an integer with its spelling in C.
	Constant struct {
		Name  string
		Value uint64
	}
	// Context is the case's context.
	Context struct{}
	// Device is one of the context's devices, by its index.
	Device int
	// Status is the pointer through which a function that returns a handle gives its status.
	Status struct{}
	// PointerTo is the address of a handle's variable, for the function to read or to fill in.
	PointerTo struct{ Handle *Handle }
	// Handles is an array of handles of one type, such as a wait list. An empty one is NULL.
	Handles []*Handle
	// Sizes is a size_t[3].
	Sizes [3]int64
	// FittedGroup is the size_t[3] that the last FitGroup chose.
	FittedGroup struct{}
	// Bytes points to a value, aligned for any type.
	Bytes struct {
		Value []byte
		// Pattern is set if the value starts with that pattern's key, plus a number of blocks.
		Pattern *data.Pattern
	}
	// Struct points to a C struct.
	Struct struct {
		Type   string
		Fields []Field
	}
	// Address points into host memory, a mapping or SVM. Row and Slice count in the pitches of a mapped image.
	Address struct {
		Memory             *Handle
		Offset, Row, Slice int64
	}
	// Pitch is what the driver gave a mapped image as its row pitch, or as its slice pitch.
	Pitch struct {
		Mapping *Handle
		Slice   bool
	}
	// PointerToPitch is where the driver is to put a Pitch.
	PointerToPitch Pitch
)

// Field is a member of a struct, or with no Name, a lone value. Its size in bytes is also its alignment.
type Field struct {
	Name  string
	Size  int
	Value Arg
}

// RowPitch is what parts the rows of a mapped image. The rows of a 1D array are its layers, which lie a slice pitch apart.
func RowPitch(mapping *Handle) Pitch { return Pitch{mapping, mapping.Object.HasLayers()} }

var (
	null     Arg = Constant{Name: "NULL"}
	clFalse  Arg = Constant{Name: "CL_FALSE"}
	clTrue   Arg = Constant{"CL_TRUE", 1}
	complete Arg = Constant{Name: "CL_COMPLETE"}
)

func boolean(b bool) Arg {
	if b {
		return clTrue
	}
	return clFalse
}

func newCall(function string, args ...Arg) Call { return Call{Function: function, Args: args} }

func (*Handle) arg()        {}
func (Number) arg()         {}
func (Constant) arg()       {}
func (Context) arg()        {}
func (Device) arg()         {}
func (Status) arg()         {}
func (PointerTo) arg()      {}
func (Handles) arg()        {}
func (Sizes) arg()          {}
func (FittedGroup) arg()    {}
func (Bytes) arg()          {}
func (Struct) arg()         {}
func (Address) arg()        {}
func (Pitch) arg()          {}
func (PointerToPitch) arg() {}
