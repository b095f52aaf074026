package command

// USMKind says who owns an allocation of cl_intel_unified_shared_memory.
type USMKind int

// The kinds of USM.
const (
	NotUSM USMKind = iota
	HostUSM
	DeviceUSM
	SharedUSM
)

// IsUSM reports whether the object is USM. That has the kind SVM, since both are used through a pointer.
func (o *Object) IsUSM() bool { return o.USM != NotUSM }

// The functions that USM has in place of those of SVM.
const (
	usmCopyCall    = "clEnqueueMemcpyINTEL"
	usmFillCall    = "clEnqueueMemFillINTEL"
	usmMigrateCall = "clEnqueueMigrateMemINTEL"
	usmFreeCall    = "clMemFreeINTEL"
	// The CPU uses USM with no map. A marker stands for the map and for the unmap, and orders them with other commands.
	usmMapCall = "clEnqueueMarkerWithWaitList"
)

var usmAllocateCalls = [...]string{HostUSM: "clHostMemAllocINTEL", DeviceUSM: "clDeviceMemAllocINTEL", SharedUSM: "clSharedMemAllocINTEL"}
