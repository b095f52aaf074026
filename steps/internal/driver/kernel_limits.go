package driver

import (
	"fmt"

	"github.com/clplan/clplan/steps/internal/command"
)

// These are the limits that show only once a plan's own kernel is built. Past them, a correct driver may crash.

func exceeds(needed int64, what string, most int64) error {
	if needed <= most {
		return nil
	}
	return &command.Skip{Reason: fmt.Sprintf("the kernel needs %d %s, and the device has %d", needed, what, most)}
}

func (e *Engine) limits(l *command.Launch) map[string]int64 {
	return e.Devices()[l.Op.Queue.Device].Properties.Numbers
}

// requireRoomForParameters follows judgeArguments.
func (e *Engine) requireRoomForParameters(l *command.Launch) error {
	var constants, largestConstant, readImages, writeImages, readWriteImages int64
	for i, p := range e.kernel.parameters {
		switch {
		case p.Access == "read_only":
			readImages++
		case p.Access == "write_only":
			writeImages++
		case p.Access == "read_write":
			readWriteImages++
		case p.Space == "constant" && l.Args[i].Object != nil:
			constants++
			largestConstant = max(largestConstant, l.Args[i].Object.Size())
		}
	}
	limits := e.limits(l)
	for _, need := range []struct {
		amount      int64
		what, limit string
	}{
		{constants, "constant arguments", "max_constant_args"},
		{largestConstant, "bytes of constant memory", "max_constant_buffer_size"},
		{readImages, "read_only images", "max_read_image_args"},
		{writeImages, "write_only images", "max_write_image_args"},
		{readWriteImages, "read_write images", "max_read_write_image_args"},
	} {
		if err := exceeds(need.amount, need.what, limits[need.limit]); err != nil {
			return err
		}
	}
	return nil
}

// explainOutOfResources is for devices whose constant arguments share one memory.
func (e *Engine) explainOutOfResources(err error) error {
	if skip := e.skipTriedGroup(err); skip != nil {
		return skip
	}
	if !isStatus(err, outOfResources) || e.ownLaunch() == nil {
		return err
	}
	l := e.ownLaunch()
	var total int64
	for i, p := range e.kernel.parameters {
		if p.Space == "constant" && l.Args[i].Object != nil {
			total += l.Args[i].Object.Size()
		}
	}
	if skip := exceeds(total, "bytes of constant memory", e.limits(l)["max_constant_buffer_size"]); skip != nil {
		return skip
	}
	return err
}

// measureLocalMemory comes before any argument is set, since only some drivers count those in.
func (e *Engine) measureLocalMemory(l *command.Launch) (err error) {
	if k := e.kernel; !k.measured {
		k.ownLocal, err = queryKernel[int64](e, l, kernelLocalMemSize)
		k.measured = err == nil
	}
	return err
}

// requireLocalMemory follows the setting of the arguments, which the driver may pad.
func (e *Engine) requireLocalMemory(l *command.Launch) error {
	reported, err := queryKernel[int64](e, l, kernelLocalMemSize)
	if err != nil {
		return err
	}
	needed := e.kernel.ownLocal
	for _, arg := range l.Args {
		needed += arg.Local
	}
	return exceeds(max(needed, reported), "bytes of local memory", e.limits(l)["local_mem_size"])
}

// takeRequiredGroup chooses the work-group size that the kernel requires, if it requires one.
// Left to choose, some drivers take that size and others refuse the launch.
func (e *Engine) takeRequiredGroup(l *command.Launch) error {
	r := l.Range
	required, err := queryKernel[[3]int64](e, l, kernelCompileWorkGroupSize)
	if err != nil || required == [3]int64{} || required == r.Local {
		return err
	}
	requirement := fmt.Sprintf("%s has reqd_work_group_size(%d, %d, %d)", l.Kernel.Name, required[0], required[1], required[2])
	if r.Local != [3]int64{} {
		return l.GroupPos.Errorf("%s, so local must be that, or be left out", requirement)
	}
	e.group = required
	if err := exceeds(required[0]*required[1]*required[2], "work-items in a group", e.limits(l)["max_work_group_size"]); err != nil {
		return err
	}
	for axis, length := range required {
		switch {
		case length < 1 || r.Global[axis]%length == 0:
		case axis >= r.Dimensions:
			return l.GroupPos.Errorf("%s, so global needs %d numbers", requirement, axis+1)
		case l.Uneven.Forbidden != "":
			return l.GroupPos.Errorf("%s, which %s must divide global", requirement, l.Uneven.Forbidden)
		case l.Uneven.Lacking:
			return &command.Skip{Reason: command.NoUnevenGroups}
		}
	}
	return nil
}
