package device

import (
	"errors"
	"unsafe"

	"github.com/clplan/clplan/device/internal/cl"
)

// Program is OpenCL C, built for every device of a context.
type Program struct{ handle uintptr }

// BuildError is a failed build, with the compiler's log.
type BuildError struct {
	Cause error
	Log   string
}

func (e *BuildError) Error() string { return e.Cause.Error() }

func (e *BuildError) Unwrap() error { return e.Cause }

// Build compiles source with the given compiler options.
func (c *Context) Build(source, options string) (Program, error) {
	text := cString(source)
	handle, err := create(cl.CreateProgramWithSource, c.handle, 1, uintptr(unsafe.Pointer(&text)), 0)
	if err != nil {
		return Program{}, err
	}
	program := Program{handle}
	err = call(cl.BuildProgram, handle, uintptr(len(c.ids)), uintptr(first(c.ids)), uintptr(unsafe.Pointer(cString(options))), 0, 0)
	if err == nil {
		return program, nil
	}
	failure := &BuildError{Cause: err}
	for _, id := range c.ids {
		// The build's error stands even if its log cannot be had.
		if log, _ := queryText(cl.GetProgramBuildInfo, handle, id, cl.ProgramBuildLog); log != "" {
			failure.Log = log
			break
		}
	}
	return Program{}, errors.Join(failure, program.Release())
}

// Release releases the program.
func (p Program) Release() error { return call(cl.ReleaseProgram, p.handle) }

// Sampler is an OpenCL sampler.
type Sampler struct{ handle uintptr }

// SamplerState says how a sampler reads. Addressing and Filter are the API's constants.
type SamplerState struct {
	Normalized         bool
	Addressing, Filter uint32
}

// CreateSampler creates a sampler.
func (c *Context) CreateSampler(state SamplerState) (Sampler, error) {
	var normalized uintptr
	if state.Normalized {
		normalized = 1
	}
	handle, err := create(cl.CreateSampler, c.handle, normalized, uintptr(state.Addressing), uintptr(state.Filter))
	return Sampler{handle}, err
}

// Release releases the sampler.
func (s Sampler) Release() error { return call(cl.ReleaseSampler, s.handle) }
