package driver

import (
	"fmt"

	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
)

// The names of clGetKernelWorkGroupInfo.
const (
	kernelWorkGroupSize        = 0x11B0
	kernelCompileWorkGroupSize = 0x11B1
	kernelLocalMemSize         = 0x11B2
)

// queryKernel asks about the kernel of the last Build, on a launch's device.
func queryKernel[T int64 | [3]int64](e *Engine, l *command.Launch, name uintptr) (T, error) {
	return query[T](&e.caller, "clGetKernelWorkGroupInfo", e.kernel.handle, e.deviceIDs[l.Op.Queue.Device], name)
}

// ownLaunch is the current command if it launches a plan's own kernel and expects no error, and else nil.
func (e *Engine) ownLaunch() *command.Launch {
	if l, ok := e.current.Action.(command.Launch); ok && !l.Bundled && e.expectsSuccess() {
		return new(l)
	}
	return nil
}

// expectsSuccess reports whether the plan takes the current call to be a valid one.
func (e *Engine) expectsSuccess() bool {
	attempt := e.current.Attempt
	return attempt == nil || !attempt.Invalid && len(attempt.Codes) == 1 && attempt.Codes[0] == 0
}

func (e *Engine) judgeArguments(l *command.Launch) error {
	if err := e.measureLocalMemory(l); err != nil || e.current.Attempt.AllowsWrongArguments() {
		return err
	}
	if err := e.learnParameters(l.Kernel); err != nil {
		return err
	}
	if err := e.kernel.judgeArguments(l); err != nil || e.current.Attempt.AllowsExceedingLimits() {
		return err
	}
	return e.requireRoomForParameters(l)
}

// explainArgument finds out who is wrong if the driver refuses the size of a plan's argument.
func (e *Engine) explainArgument(err error, made *call.Call) error {
	if mistake := e.explainUnknownArgument(err, made); mistake != nil {
		return mistake
	}
	if l := e.ownLaunch(); l != nil && isStatus(err, invalidArgSize) {
		return e.explainArgSize(err, l, int(made.Args[1].(call.Number)))
	}
	return err
}

// fitGroup chooses the work-group of a launch whose arguments are set.
func (e *Engine) fitGroup(l *command.Launch) (err error) {
	e.group = l.Range.Local
	limited := !e.current.Attempt.AllowsExceedingLimits()
	if !l.Bundled && limited {
		err = e.requireLocalMemory(l)
	}
	if err == nil && l.MayRequireGroup {
		err = e.takeRequiredGroup(l)
	}
	if err == nil && e.group != [3]int64{} && (l.Shrink || limited) {
		err = e.shrinkGroup(l)
	}
	return err
}

// shrinkGroup halves clplan's own work-groups until they fit. The plan's own are a skip if they do not.
func (e *Engine) shrinkGroup(l *command.Launch) error {
	most, err := queryKernel[int64](e, l, kernelWorkGroupSize)
	if err != nil {
		return err
	}
	group := &e.group
	for axis, limit := range e.Devices()[l.Op.Queue.Device].Properties.Lists["max_work_item_sizes"][:3] {
		for l.Shrink && group[axis] > max(limit, 1) {
			group[axis] /= 2
		}
		if group[axis] > limit {
			return &command.Skip{Reason: fmt.Sprintf("work-groups may be at most %d long on axis %d", limit, axis)}
		}
	}
	size := func() int64 { return group[0] * group[1] * group[2] }
	for l.Shrink && size() > max(most, 1) {
		if group[1] > 1 {
			group[1] /= 2
		} else {
			group[0] /= 2
		}
	}
	if l.TriesGroup {
		most = max(most, e.limits(l)["max_work_group_size"])
	}
	return e.skipPast(most)
}

func (e *Engine) skipPast(most int64) error {
	if size := e.group[0] * e.group[1] * e.group[2]; size > most {
		return &command.Skip{Reason: fmt.Sprintf("the device runs this kernel in work-groups of at most %d, not %d", most, size)}
	}
	return nil
}

// skipTriedGroup returns a skip if the driver has refused a work-group that is past the kernel's limit.
func (e *Engine) skipTriedGroup(refusal error) error {
	const invalidWorkGroupSize = -54
	if !isStatus(refusal, invalidWorkGroupSize) && !isStatus(refusal, outOfResources) {
		return nil
	}
	l := e.ownLaunch()
	if l == nil || !l.TriesGroup {
		return nil
	}
	most, err := queryKernel[int64](e, l, kernelWorkGroupSize)
	if err != nil {
		return err
	}
	return e.skipPast(most)
}
