package call

import (
	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// Instruction is one thing to do for a command.
type Instruction struct {
	Command *command.Command
	When    Condition
	Action  Action
}

// Condition says how an instruction takes part in a command whose status the plan expects.
type Condition int

// The conditions.
const (
	// Always is an ordinary instruction. If it fails, the case ends.
	Always Condition = iota
	// Attempted instructions run until one is refused. The Expect after them judges that status.
	Attempted
	// IfAccepted instructions clear away a call that should have been refused, and run only if it was not.
	IfAccepted
)

// Action is one of the types below.
type Action interface{ instruction() }

// isAction is embedded to make a type an Action.
type isAction struct{}

func (isAction) instruction() {}

// These make OpenCL calls.
type (
	// Invoke makes a call that has no event.
	Invoke struct {
		isAction
		Call
		// Timed is set on the command's own call, whose time goes into its row.
		Timed bool
		// Excuse is a Skip or a RequireFormat, which is carried out if the call returns the status Excused.
		Excuse  Action
		Excused int32
	}
	// Enqueue makes the call of an op, which gives Event. The op's time starts here.
	Enqueue struct {
		isAction
		Call
		Event *Handle
		Op    *command.Op
		// Repeat is made Repeats times after the call. Each gives Event anew, and the earlier events are kept with it.
		Repeat  *Call
		Repeats int64
		// Flush follows, unless the call is blocking or the op skips it.
		Flush *Call
		// LateChecks is nil unless checks wait for the op.
		LateChecks LateChecks
	}
	// Wait is clWaitForEvents. The wait that follows an awaited op is its Own, and part of its time.
	Wait struct {
		isAction
		Call
		Events Handles
		Own    bool
	}
	// Settle waits for a command of a case that has stopped, so that no memory is freed under it. If the command
	// succeeds, its LateChecks follow.
	Settle struct {
		isAction
		Call
		Event *Handle
	}
	// ReleaseEvent releases an op's events.
	ReleaseEvent struct {
		isAction
		Call
	}
	// Await makes a call of clplan's own that gives Event. It then waits for the event, checks its status and releases it.
	Await struct {
		isAction
		Call
		Event *Handle
	}
	// Build makes a kernel, and its program, unless they have been made before.
	Build struct {
		isAction
		Handle *Handle
		Kernel command.Kernel
		// Program is set if the plan has built it.
		Program *Handle
	}
	// Lend keeps host memory from being freed until the driver has destroyed the USE_HOST_PTR object over it.
	Lend struct {
		isAction
		Host, Object *Handle
	}
	// NoteLag looks whether a blocking write is complete. Older specifications let it return sooner.
	NoteLag struct {
		isAction
		Event *Handle
	}
	// CatchUp waits for the write that NoteLag last found incomplete, if there is one.
	CatchUp struct{ isAction }
)

// These ask the driver, and judge its answers.
type (
	// Expect holds the status of the Attempted instructions to the command's Attempt.
	Expect struct{ isAction }
	// Retire takes the status and the times of an op that is over. WaitedFor is set if its own event was waited for.
	Retire struct {
		isAction
		Event     *Handle
		WaitedFor bool
		// Unmaps is the mapping that the op has ended, if any.
		Unmaps *Handle
	}
	// Skip ends the case, because the device lacks something.
	Skip struct {
		isAction
		Reason string
	}
	// RequireFormat skips the case unless the device has the image's format.
	RequireFormat struct {
		isAction
		Image *command.Object
	}
	// RequireWholeRows skips the case unless a mapping's slice pitch is a multiple of its row pitch, as a *Rect call needs.
	RequireWholeRows struct {
		isAction
		Row, Slice Arg
	}
	// JudgeMapping checks a new mapping's pitches, and that it lies in its object's host memory if it must.
	JudgeMapping struct {
		isAction
		Mapping *Handle
		// Lender is that host memory, or nil if the list no longer holds it.
		Lender *Handle
	}
	// JudgeArguments refuses arguments that do not fit the plan's own kernel of the last Build, and skips if the device has no room for them.
	JudgeArguments struct {
		isAction
		Launch *command.Launch
	}
	// FitGroup holds a launch's work-group and local memory against the kernel's limits, once the arguments are set.
	// It chooses the FittedGroup, or skips.
	FitGroup struct {
		isAction
		Kernel *Handle
		Launch *command.Launch
	}
)

// Rows is a place in host memory or in a mapping.
type Rows struct {
	Memory *Handle
	command.Place
}

// Start is the address of the first byte.
func (r Rows) Start() Address {
	if r.Object.HasPixels() {
		return Address{r.Memory, r.Origin[0] * r.Object.Unit(), r.Origin[1], r.Origin[2]}
	}
	return Address{Memory: r.Memory, Offset: r.Span().Offset}
}

// These are the host's own work. An Offset says where in the data the rows start.
type (
	// AllocateHost allocates host memory, with a guard on each side.
	AllocateHost struct {
		isAction
		Memory *Handle
	}
	// FreeHost checks the guards of host memory, and frees it once it is no longer lent.
	FreeHost struct {
		isAction
		Memory *Handle
	}
	// CheckGuards fails if something has written outside host memory.
	CheckGuards struct {
		isAction
		Memory *Handle
	}
	// Assign gives a mapping of SVM its address, which the map does not return.
	Assign struct {
		isAction
		Mapping *Handle
		Address Address
	}
	// Band starts one round of an upload or a read-back that takes several.
	Band struct{ isAction }
	// Store writes data. Staged is set if the rows are only a band on its way to the device.
	Store struct {
		isAction
		To     Rows
		Data   shadow.Content
		Offset int64
		Staged bool
	}
	// Clear writes zeros.
	Clear struct {
		isAction
		Rows Rows
	}
	// Poison writes the opposite of what should be read into the rows.
	Poison struct {
		isAction
		At     Rows
		Want   shadow.Content
		Offset int64
	}
	// Copy copies with the CPU.
	Copy struct {
		isAction
		From, To Rows
	}
	// Compare adds rows to the check that the next Verdict ends.
	Compare struct {
		isAction
		At     Rows
		Want   *command.Expectation
		Offset int64
		Timed  bool
	}
	// Verdict ends a check.
	Verdict struct {
		isAction
		Want *command.Expectation
	}
	// CheckKernelResult judges the result buffer of a check kernel, which has been read into Result.
	CheckKernelResult struct {
		isAction
		Result            Rows
		CheckKernelResult *command.CheckKernelResult
		// ReadBack, if set, gives instructions that Compare on the host what the kernel checked, to explain a failure.
		ReadBack func() []Instruction
	}
	// Mark notes the time.
	Mark struct {
		isAction
		command.Mark
	}
	// Elapsed reports the time between two marks. Events are those of its ops.
	Elapsed struct {
		isAction
		command.Elapsed
		Events Handles
	}
)

// Formats is the type of image and the kernel access for which a device lists its formats.
func (r RequireFormat) Formats() (imageType, access Constant) {
	flags := r.Image.Flags & (device.ReadOnly | device.WriteOnly)
	if flags != device.ReadOnly && flags != device.WriteOnly {
		flags = device.ReadWrite
	}
	return imageTypeConstant(r.Image.Type), memFlags(flags)
}
