package driver

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/record"
)

// These are the programs that a plan builds with the verb build. None of them is in the cache.

func (e *Engine) makeProgram(a *call.MakeProgram) error {
	row := e.recorder.Row(e.current)
	err := e.gatherInputs(a)
	if err == nil {
		err = e.finishProgram(a, row)
	}
	e.binaries = nil
	for _, header := range a.Headers {
		err = errors.Join(err, e.releaseIfMade(header.Makes))
	}
	if err != nil {
		return errors.Join(err, e.releaseIfMade(a.Handle))
	}
	return nil
}

func (e *Engine) releaseIfMade(program *call.Handle) error {
	if e.slot(program).handle == nil {
		return nil
	}
	return e.makeCall(new(call.Release(program)))
}

func (e *Engine) gatherInputs(a *call.MakeProgram) error {
	for i := range a.Headers {
		if err := e.makeCall(&a.Headers[i]); err != nil {
			return err
		}
	}
	if a.BinaryOf == nil {
		return nil
	}
	return e.fetchBinaries(e.slot(a.BinaryOf).value)
}

// finishProgram times the calls, and makes the step's checks.
func (e *Engine) finishProgram(a *call.MakeProgram, row *record.Row) error {
	start := now()
	took, err := e.timeProgramCalls(a)
	e.countCPUWork(start, took)
	refusal, refused := errors.AsType[*device.Error](err)
	if err != nil && !refused {
		return err
	}
	var log string
	if made := e.slot(a.Handle); made.handle != nil && (refused || a.Program.Log != nil) {
		log = e.buildLog(made.value)
	}
	step := e.current.Step
	attempt := e.current.Attempt
	if !refused {
		row.Add(step, record.Sample{HostNS: took})
	}
	if !refused && attempt == nil {
		row.Check(step, true, nil)
	}
	asPlanned := !refused && attempt == nil || attempt != nil && slices.Contains(attempt.Codes, statusOf(refusal))
	if pattern := a.Program.Log; pattern != nil && asPlanned {
		row.Check(step, pattern.MatchString(log), func() report.Finding {
			finding := report.Finding{Kind: report.KindBuild, Message: fmt.Sprintf("the build log does not match `%s`", pattern), Log: log}
			if e.slot(a.Handle).handle == nil {
				finding.Unclear = "the call failed and returned no program to hold a log, and OpenCL does not clearly say that it must"
			}
			return finding
		})
	}
	if refused {
		return explainProgram(&device.BuildError{Cause: err, Log: log}, a.Program, e.Devices())
	}
	return nil
}

func statusOf(refusal *device.Error) int32 {
	if refusal == nil {
		return 0
	}
	return refusal.Code
}

func (e *Engine) timeProgramCalls(a *call.MakeProgram) (took int64, err error) {
	for i := range a.Calls {
		made := &a.Calls[i]
		e.reset()
		f, err := e.prepare(made)
		if err != nil {
			return 0, err
		}
		if made.Function == "clLinkProgram" {
			f.function = e.keepingFailedLink(f.function, a.Handle)
		}
		start := now()
		err = e.makeFrame(made, f)
		took += now() - start
		if err != nil {
			return 0, err
		}
	}
	return took, nil
}

// keepingFailedLink wraps clLinkProgram, which may return a program along with an error, to hold its log.
func (e *Engine) keepingFailedLink(link func(...uintptr) uintptr, handle *call.Handle) func(...uintptr) uintptr {
	return func(args ...uintptr) uintptr {
		program := link(args...)
		if program != 0 {
			e.keep(handle, program)
		}
		return program
	}
}

// explainProgram says how far the plan may be behind a failed build.
func explainProgram(failed *device.BuildError, p *command.Program, devices []device.Info) error {
	const invalidBinary = -42
	failure := &buildFailure{pos: p.Origin.Source, causes: []error{failed}}
	switch {
	case refusesOptions(failed):
		failure.pos = p.Origin.Options
		failure.doubt = doubtedOptions
	case p.From == command.FromSource:
		return explainBuild(failed, command.Kernel{Source: p.Source, Options: *p.Options, Origin: p.Origin}, devices)
	case p.From == command.FromBinaryOf:
		failure.doubt = "the binary is the one that the driver gave for " + p.BinaryOf.Name
	case p.From == command.FromBinaryFile:
		failure.doubt = "the binary may be at fault, rather than the driver"
		// Some drivers look into a binary only as they build it.
		if isStatus(failed, invalidBinary) || isStatus(failed, buildProgramFailure) {
			failure.causes = append(failure.causes, &command.Skip{Reason: "the binary is not one for this device: " + failed.Error()})
		}
	default:
		failure.doubt = map[command.ProgramInput]string{
			command.FromIL:   "the module may be at fault, rather than the compiler",
			command.FromLink: "the programs may be at fault, rather than the linker",
		}[p.From]
		if lack := lackBehind(failed.Log, command.Kernel{}, devices); lack != "" {
			failure.causes = append(failure.causes, &command.Skip{Reason: lack})
		}
	}
	return failure
}

const buildProgramFailure = -11

func refusesOptions(err error) bool {
	const invalidCompilerOptions, invalidLinkerOptions = -66, -67
	return isStatus(err, invalidBuildOptions) || isStatus(err, invalidCompilerOptions) || isStatus(err, invalidLinkerOptions)
}

// fetchBinaries gets a program's binary for each of the context's devices, in their order.
func (e *Engine) fetchBinaries(program uintptr) error {
	const programDevices, programBinarySizes, programBinaries = 0x1163, 0x1165, 0x1166
	ask := func(name uintptr, answers []uintptr) error {
		return e.callWith("clGetProgramInfo", nil, program, name, uintptr(wordSize*len(answers)), uintptr(unsafe.Pointer(&answers[0])), 0)
	}
	count := len(e.deviceIDs)
	ids := make([]uintptr, count)
	sizes := make([]uintptr, count)
	if err := errors.Join(ask(programDevices, ids), ask(programBinarySizes, sizes)); err != nil {
		return err
	}
	e.binaries = make([][]byte, count)
	addresses := make([]uintptr, count)
	for i, id := range ids {
		const implausibleSize = 1 << 32
		at := slices.Index(e.deviceIDs, id)
		switch {
		case at < 0:
			return &device.Violation{What: "clGetProgramInfo lists a device that is not the context's"}
		case sizes[i] == 0:
			return &command.Skip{Reason: "the driver gives no binary for the program"}
		case sizes[i] >= implausibleSize:
			return &device.Violation{What: fmt.Sprintf("clGetProgramInfo gives the binary's size as %d bytes", sizes[i])}
		}
		e.binaries[at] = make([]byte, sizes[i])
		addresses[i] = addressOf(e.binaries[at])
	}
	return ask(programBinaries, addresses)
}

func (c *caller) resolveProgramArg(arg call.ProgramArg) uintptr {
	var words []uintptr
	switch a := arg.(type) {
	case call.Text:
		return c.placeText(a.Value)
	case call.Texts:
		for _, text := range a.Values {
			words = append(words, c.placeText(text))
		}
	case call.AllDevices:
		words = c.deviceIDs
	case call.Binaries:
		for i := range c.deviceIDs {
			content := a.File
			if content == nil {
				content = c.binaries[i]
			}
			if a.Lengths {
				words = append(words, uintptr(len(content)))
			} else {
				words = append(words, addressOf(content))
			}
		}
	}
	if words == nil {
		return 0
	}
	room := c.reserve(wordSize*len(words), wordSize)
	for i, word := range words {
		binary.LittleEndian.PutUint64(room[wordSize*i:], uint64(word))
	}
	return addressOf(room)
}

func (c *caller) placeText(text string) uintptr {
	room := c.reserve(len(text)+1, 1)
	room[copy(room, text)] = 0
	return addressOf(room)
}

// programOf finds the program that a kernel is to come from: one of the plan's, or else one of the cache.
func (e *Engine) programOf(a call.Build) (*program, error) {
	if a.Program == nil {
		return e.program(a.Kernel)
	}
	s := e.slot(a.Program)
	if s.program == nil {
		s.program = &program{handle: s.value, kernels: map[kernelKey]*kernel{}}
	}
	return s.program, nil
}

func (e *Engine) releaseKernelsOf(handle *call.Handle) error {
	s := e.slot(handle)
	if s.program == nil {
		return nil
	}
	err := e.releaseKernels(programCache{s.program})
	s.program = nil
	return err
}

// explainUnknownArgument keeps the driver from being blamed for refusing an argument that clplan could not judge.
func (e *Engine) explainUnknownArgument(err error, made *call.Call) error {
	const invalidMemObject, invalidSampler, invalidArgValue = -38, -41, -50
	l := e.ownLaunch()
	isMisfit := slices.ContainsFunc([]int32{invalidMemObject, invalidSampler, invalidArgValue, invalidArgSize}, func(code int32) bool { return isStatus(err, code) })
	if l == nil || !isMisfit {
		return nil
	}
	index := int(made.Args[1].(call.Number))
	if e.kernel.parameters[index].Space != "" {
		return nil
	}
	return l.Args[index].Pos.Errorf("%v for argument %d of %s, which probably does not fit; the program does not say what it takes", err, index, l.Kernel.Name)
}
