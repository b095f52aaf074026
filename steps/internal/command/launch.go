package command

import (
	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// Kernel names a kernel. Equal values share one build.
type Kernel struct {
	Source, Options, Name string
	// Arguments is how many a plan gives its own kernel. A cl_kernel keeps those that were
	// set before, so launches with different numbers of them must not share one.
	Arguments int
	// Origin is set for a plan's own kernel. It has no part in which kernels are equal.
	Origin *KernelOrigin
	// Program is set if the plan has built the kernel's program. Source and Options then only describe the kernel, and may be empty.
	Program *Program
}

// KernelOrigin is where a plan gives its kernel.
type KernelOrigin struct {
	// Source is the value of source or file. Options is the same place if the plan gives none.
	Source, Options plan.Pos
	// Lines are the starts of the source's lines, if each has a line of the plan.
	Lines []plan.Pos
}

// UnevenGroups says whether a launch may have work-groups that do not divide the global size.
type UnevenGroups struct {
	// Forbidden says when the language rules them out, as in "before OpenCL C 2.0".
	Forbidden string
	// Lacking is set if the device does not have them.
	Lacking bool
}

// NoUnevenGroups is the reason for a skip where they are Lacking.
const NoUnevenGroups = "the device has no non-uniform work-groups"

// Arg is a kernel argument. One of its forms is set, or none for a null pointer.
type Arg struct {
	Object *Object
	// Offset is how many bytes into SVM or USM the argument points.
	Offset int64
	Value  []byte
	// Type is that of Value, if the plan states one.
	Type data.Type
	// Pattern is set if Value starts with its key, plus a number of blocks.
	Pattern *data.Pattern
	// Local is the size of the local memory that an argument which IsLocal asks for.
	IsLocal bool
	Local   int64
	Sampler *device.SamplerState
	// Pos is where the plan gives the argument, for the plan's own kernels.
	Pos plan.Pos
}

// Effect is what a launch leaves in a place.
type Effect struct {
	At   Place
	Data shadow.Content
	// From is set if Data is a copy of another place.
	From Place
}

// IsCopy reports whether the launch is that of kernel-copy.
func (l Launch) IsCopy() bool { return len(l.Writes) == 1 && l.Writes[0].From.Object != nil }

type (
	// Build compiles a kernel, unless it is cached.
	Build struct{ Kernel Kernel }
	// Launch sets the arguments, enqueues a built kernel Times times and flushes.
	Launch struct {
		Op     *Op
		Kernel Kernel
		Args   []Arg
		Range  device.Range
		Times  int64
		// Indirect is the SVM and USM that the kernel reaches through pointers in memory, as the driver is told.
		// Pointees has those, and the arguments that such a pointer leads to as well.
		Indirect, Pointees []*Object
		// Bundled kernels are known to fit their arguments.
		Bundled bool
		// Shrink lets the work-group be halved until the kernel can run it.
		Shrink bool
		// TriesGroup lets the driver have a work-group that is larger than it says the kernel can take.
		TriesGroup bool
		// MayRequireGroup is set if the work-group's size is to be the one that the built kernel requires, if any.
		MayRequireGroup bool
		Uneven          UnevenGroups
		// GroupPos is where the plan gives local, or else global.
		GroupPos plan.Pos
		Reads    []Place
		// ExpectsShadow is set if what the launch must read was taken from the shadow.
		ExpectsShadow bool
		Writes        []Effect
		// UndefinedInput names an object that a plan's own kernel may read, and that has undefined bytes.
		UndefinedInput string
	}
	// CheckKernelResult judges what a bundled check kernel left in its Result buffer.
	CheckKernelResult struct {
		Result *Object
		Queue  *Queue
		Nonce  uint32
		Want   Expectation
		// The place was read in elements of Unit bytes, Passes times in each of Launches.
		Unit, Passes, Launches int64
		// Unchanged is set if nothing has touched the place since, so that the host may look at it too.
		Unchanged bool
	}
)

// Reads is how many elements the kernel should have checked.
func (t CheckKernelResult) Reads() int64 {
	return t.Want.Check.At.Size() / t.Unit * t.Passes * t.Launches
}
