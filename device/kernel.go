package device

import (
	"errors"
	"unsafe"

	"github.com/clplan/clplan/device/internal/cl"
)

// Kernel is one kernel of a program.
type Kernel struct{ handle uintptr }

// Kernel creates the kernel with the given name.
func (p Program) Kernel(name string) (Kernel, error) {
	handle, err := create(cl.CreateKernel, p.handle, uintptr(unsafe.Pointer(cString(name))))
	return Kernel{handle}, err
}

// Release releases the kernel.
func (k Kernel) Release() error { return call(cl.ReleaseKernel, k.handle) }

// Parameter is what the driver tells of a kernel's parameter. The fields are
// empty where it tells nothing, as it may without -cl-kernel-arg-info.
type Parameter struct {
	Space  string // global, local, constant or private
	Access string // for an image: read_only, write_only or read_write
	Type   string
}

// Parameters lists the kernel's parameters.
func (k Kernel) Parameters() ([]Parameter, error) {
	count, err := query[uint32](cl.GetKernelInfo, k.handle, cl.KernelNumArgs)
	if err != nil {
		return nil, err
	}
	spaces := map[uint32]string{0x119B: "global", 0x119C: "local", 0x119D: "constant", 0x119E: "private"}
	accesses := map[uint32]string{0x11A0: "read_only", 0x11A1: "write_only", 0x11A2: "read_write"}
	parameters := make([]Parameter, count)
	for i := range uintptr(count) {
		space, spaceErr := query[uint32](cl.GetKernelArgInfo, k.handle, i, cl.KernelArgAddressQualifier)
		access, accessErr := query[uint32](cl.GetKernelArgInfo, k.handle, i, cl.KernelArgAccessQualifier)
		name, nameErr := queryText(cl.GetKernelArgInfo, k.handle, i, cl.KernelArgTypeName)
		if errors.Join(spaceErr, accessErr, nameErr) == nil {
			parameters[i] = Parameter{spaces[space], accesses[access], name}
		}
	}
	return parameters, nil
}

// MaxGroupSize is the most work-items that a group may have on the queue's device.
func (k Kernel) MaxGroupSize(q *Queue) (int64, error) {
	size, err := query[uint64](cl.GetKernelWorkGroupInfo, k.handle, q.device, cl.KernelWorkGroupSize)
	return int64(size), err
}

// SetMemory passes a buffer, an image or SVM. The zero Memory passes a null pointer.
func (k Kernel) SetMemory(index int, m Memory) error {
	if m.shared != 0 {
		return call(cl.SetKernelArgSVMPointer, k.handle, uintptr(index), m.shared)
	}
	return k.setHandle(index, m.handle)
}

// SetSampler passes a sampler.
func (k Kernel) SetSampler(index int, s Sampler) error { return k.setHandle(index, s.handle) }

func (k Kernel) setHandle(index int, handle uintptr) error {
	return call(cl.SetKernelArg, k.handle, uintptr(index), unsafe.Sizeof(handle), uintptr(unsafe.Pointer(&handle)))
}

// SetBytes passes a value.
func (k Kernel) SetBytes(index int, value []byte) error {
	return call(cl.SetKernelArg, k.handle, uintptr(index), uintptr(len(value)), uintptr(first(value)))
}

// SetLocal passes size bytes of local memory.
func (k Kernel) SetLocal(index int, size int64) error {
	return call(cl.SetKernelArg, k.handle, uintptr(index), uintptr(size), 0)
}

// Range is the work-items of a launch. A zero Local leaves the groups to the driver.
type Range struct {
	Dimensions            int
	Offset, Global, Local [3]int64
}

// Launch enqueues clEnqueueNDRangeKernel.
func (q *Queue) Launch(k Kernel, r Range, when When) (Event, error) {
	var offset, local uintptr
	if r.Offset != [3]int64{} {
		offset = q.vector(0, r.Offset)
	}
	if r.Local != [3]int64{} {
		local = q.vector(1, r.Local)
	}
	return q.enqueue(cl.EnqueueNDRangeKernel, when, k.handle, uintptr(r.Dimensions), offset, q.vector(2, r.Global), local)
}
