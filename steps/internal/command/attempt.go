package command

import "slices"

// The statuses with which a driver may refuse a launch.
var (
	// From CL_INVALID_VALUE, CL_INVALID_MEM_OBJECT and CL_INVALID_SAMPLER to CL_INVALID_KERNEL_ARGS.
	argumentStatuses = []int32{-30, -38, -41, -49, -50, -51, -52}
	// The three for a lack of memory, CL_INVALID_ARG_SIZE, and the two for a work-group's size.
	limitStatuses = []int32{-4, -5, -6, -51, -54, -55}
)

// AllowsWrongArguments reports whether the plan may mean a launch's arguments not to fit its kernel. The attempt may be nil.
func (a *Attempt) AllowsWrongArguments() bool { return a.allowsRefusal(argumentStatuses) }

// AllowsExceedingLimits reports whether the plan may mean a launch to need more than the device has. The attempt may be nil.
func (a *Attempt) AllowsExceedingLimits() bool { return a.allowsRefusal(limitStatuses) }

func (a *Attempt) allowsRefusal(statuses []int32) bool {
	if a == nil {
		return false
	}
	isExpected := func(status int32) bool { return slices.Contains(a.Codes, status) }
	return a.Invalid || !isExpected(0) || slices.ContainsFunc(statuses, isExpected)
}
