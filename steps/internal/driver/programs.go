package driver

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
)

// maxPrograms bounds the cache, so that a sweep over generated kernels does not grow without end.
const maxPrograms = 64

// programCache holds built programs, the most recently used last.
type programCache []*program

type program struct {
	handle          uintptr
	source, options string
	kernels         map[kernelKey]*kernel
}

type kernelKey struct {
	name      string
	arguments int
}

type kernel struct {
	handle     uintptr
	parameters []device.Parameter
	// types are those of the parameters that are numbers or vectors, with typedefs followed. The others are zero.
	types []data.Type
	// isEnum marks the parameters that are enumerations, whose size only the compiler knows.
	isEnum []bool
	// ownLocal is the local memory that the kernel needs without its arguments, once it is measured.
	ownLocal int64
	measured bool
}

func cString(text string) *byte { return unsafe.SliceData(append([]byte(text), 0)) }

func (e *Engine) build(a call.Build) error {
	found, err := e.programOf(a)
	if err != nil {
		return err
	}
	name := a.Kernel.Name
	key := kernelKey{name, a.Kernel.Arguments}
	if found.kernels[key] == nil {
		handle, err := e.create("clCreateKernel", found.handle, uintptr(unsafe.Pointer(cString(name))))
		if isStatus(err, invalidKernelName) && a.Kernel.Origin != nil && e.expectsSuccess() {
			return fmt.Errorf("the %s has no kernel named %q", map[bool]string{true: "source", false: "program"}[a.Program == nil], name)
		}
		if err != nil {
			return err
		}
		found.kernels[key] = &kernel{handle: handle}
	}
	e.kernel = found.kernels[key]
	e.slot(a.Handle).value = e.kernel.handle
	return nil
}

func (e *Engine) program(wanted command.Kernel) (*program, error) {
	at := slices.IndexFunc(e.programs, func(p *program) bool { return p.source == wanted.Source && p.options == wanted.Options })
	if at >= 0 {
		found := e.programs[at]
		e.programs = append(slices.Delete(e.programs, at, at+1), found)
		return found, nil
	}
	handle, err := e.buildSource(wanted.Source, wanted.Options)
	if err != nil {
		return nil, explainBuild(err, wanted, e.Devices())
	}
	fresh := &program{handle, wanted.Source, wanted.Options, map[kernelKey]*kernel{}}
	e.programs = append(e.programs, fresh)
	if len(e.programs) > maxPrograms {
		err = e.releasePrograms(e.programs[:1])
		e.programs = slices.Delete(e.programs, 0, 1)
	}
	return fresh, err
}

func (e *Engine) buildSource(source, options string) (uintptr, error) {
	text := cString(source)
	handle, err := e.create("clCreateProgramWithSource", e.contextHandle, 1, uintptr(unsafe.Pointer(&text)), 0)
	if err != nil {
		return 0, err
	}
	devices := e.deviceIDs
	err = e.callWith("clBuildProgram", nil, handle, uintptr(len(devices)), uintptr(unsafe.Pointer(&devices[0])), uintptr(unsafe.Pointer(cString(options))), 0, 0)
	if err != nil {
		return 0, errors.Join(&device.BuildError{Cause: err, Log: e.buildLog(handle)}, e.callWith("clReleaseProgram", nil, handle))
	}
	return handle, nil
}

// buildLog is the first device's that has one.
func (e *Engine) buildLog(program uintptr) string {
	const programBuildLog = 0x1183
	for _, id := range e.deviceIDs {
		// A build's error stands even if its log cannot be had.
		if log, _ := e.queryText("clGetProgramBuildInfo", program, id, programBuildLog); log != "" {
			return log
		}
	}
	return ""
}

// parameters lists a kernel's parameters. Those that the driver tells nothing of are left empty.
func (e *Engine) parameters(kernel uintptr) ([]device.Parameter, error) {
	const numArgs, addressQualifier, accessQualifier, typeName = 0x1191, 0x1196, 0x1197, 0x1198
	count, err := query[uint32](&e.caller, "clGetKernelInfo", kernel, numArgs)
	spaces := map[uint32]string{0x119B: "global", 0x119C: "local", 0x119D: "constant", 0x119E: "private"}
	accesses := map[uint32]string{0x11A0: "read_only", 0x11A1: "write_only", 0x11A2: "read_write"}
	parameters := make([]device.Parameter, count)
	for i := range uintptr(count) {
		space, spaceErr := query[uint32](&e.caller, "clGetKernelArgInfo", kernel, i, addressQualifier)
		access, accessErr := query[uint32](&e.caller, "clGetKernelArgInfo", kernel, i, accessQualifier)
		name, nameErr := e.queryText("clGetKernelArgInfo", kernel, i, typeName)
		if errors.Join(spaceErr, accessErr, nameErr) == nil {
			parameters[i] = device.Parameter{Space: spaces[space], Access: accesses[access], Type: name}
		}
	}
	return parameters, err
}

// releaseKernels ends a case. A kernel remembers its arguments, through which one case could upset the next.
func (e *Engine) releaseKernels(programs programCache) (err error) {
	for _, p := range programs {
		for _, k := range p.kernels {
			err = errors.Join(err, e.callWith("clReleaseKernel", nil, k.handle))
		}
		clear(p.kernels)
	}
	return err
}

func (e *Engine) releasePrograms(programs programCache) error {
	err := e.releaseKernels(programs)
	for _, p := range programs {
		err = errors.Join(err, e.callWith("clReleaseProgram", nil, p.handle))
	}
	return err
}
