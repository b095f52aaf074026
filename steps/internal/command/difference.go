package command

// Against describes a check whose want is what another device had at the same point of the case.
type Against struct {
	// Device names that device.
	Device string
	// Kernel is the plan's own kernel that wrote the place, if one did. Untyped is set if its source does not plainly say with what.
	Kernel  string
	Untyped bool
	// UndefinedInput is as in Launch.
	UndefinedInput string
}
