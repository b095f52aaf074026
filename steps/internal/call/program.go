package call

import (
	"github.com/clplan/clplan/steps/internal/command"
)

type (
	// MakeProgram makes the calls of one of the plan's builds. They are one instruction, since the
	// headers, and a program that fails, must be released whatever the calls return.
	MakeProgram struct {
		isAction
		Program *command.Program
		Handle  *Handle
		// Headers create the embedded headers, and BinaryOf is the program whose binaries are fetched. Neither is timed.
		Headers  []Call
		BinaryOf *Handle
		// Calls create the program and finish it. They are timed together.
		Calls []Call
	}
	// ReleaseKernels releases the kernels that Build has made from a program.
	ReleaseKernels struct {
		isAction
		Program *Handle
	}
)

// ProgramArg is one of the arguments below, which only the calls on programs take.
type ProgramArg interface {
	Arg
	programArg()
}

type isProgramArg struct{}

func (isProgramArg) arg()        {}
func (isProgramArg) programArg() {}

type (
	// Text is a C string.
	Text struct {
		isProgramArg
		Value string
	}
	// Texts is an array of C strings. An empty one is NULL.
	Texts struct {
		isProgramArg
		Values []string
	}
	// AllDevices is the array of the context's devices.
	AllDevices struct{ isProgramArg }
	// Binaries is an array with a binary for each device, or with Lengths, one of their sizes.
	// Each is File, or if that is nil, what MakeProgram has fetched.
	Binaries struct {
		isProgramArg
		File    []byte
		Lengths bool
	}
)

func (l *Lowerer) makeProgram(program *command.Program) {
	made := MakeProgram{Program: program, Handle: l.newHandle(Program, program.Name), BinaryOf: l.programs[program.BinaryOf]}
	var headers Handles
	var headerNames Texts
	for _, header := range program.Headers {
		create := createFromSource(header.Text)
		create.Makes = l.newHandle(Program, header.Name)
		made.Headers = append(made.Headers, create)
		headers = append(headers, create.Makes)
		headerNames.Values = append(headerNames.Values, header.Name)
	}
	create := l.createProgram(program)
	create.Makes = made.Handle
	made.Calls = []Call{create}
	devices := Number(len(l.devices))
	switch function := (command.MakeProgram{Program: program}).Call(); function {
	case "clBuildProgram":
		made.Calls = append(made.Calls, newCall(function, made.Handle, devices, AllDevices{}, optionsOf(program), null, null))
	case "clCompileProgram":
		made.Calls = append(made.Calls, newCall(function, made.Handle, devices, AllDevices{}, optionsOf(program), Number(len(headers)), headers, headerNames, null, null))
	}
	l.add(made)
	for _, header := range headers {
		l.dropHandle(header)
	}
	if l.takesEffect() {
		l.programs[program] = made.Handle
	} else {
		l.releaseNow(made.Handle)
	}
}

func createFromSource(source string) Call {
	return newCall("clCreateProgramWithSource", Context{}, Number(1), Texts{Values: []string{source}}, null, Status{})
}

func (l *Lowerer) createProgram(program *command.Program) Call {
	devices := Number(len(l.devices))
	switch program.From {
	case command.FromSource:
		return createFromSource(program.Source)
	case command.FromIL:
		return Call{Function: "clCreateProgramWithIL", Args: []Arg{Context{}, Bytes{Value: program.File}, Number(len(program.File)), Status{}}, Since: 210}
	case command.FromLink:
		var inputs Handles
		for _, input := range program.Links {
			inputs = append(inputs, l.programs[input])
		}
		return newCall("clLinkProgram", Context{}, devices, AllDevices{}, optionsOf(program), Number(len(inputs)), inputs, null, null, Status{})
	}
	lengths := Binaries{File: program.File, Lengths: true}
	return newCall("clCreateProgramWithBinary", Context{}, devices, AllDevices{}, lengths, Binaries{File: program.File}, null, Status{})
}

func optionsOf(program *command.Program) Arg {
	if program.Options == nil {
		return null
	}
	return Text{Value: *program.Options}
}

// releaseProgram releases the kernels first. A release of clplan's own does that in releaseNow, since it may be put off.
func (l *Lowerer) releaseProgram(program *command.Program) {
	handle := l.programs[program]
	if l.current.Row.Call != "" {
		l.add(ReleaseKernels{Program: handle})
	}
	if l.releaseHandle(handle) {
		delete(l.programs, program)
	}
}

// build makes a kernel the current one.
func (l *Lowerer) build(kernel command.Kernel) {
	l.add(Build{Handle: currentKernel, Kernel: kernel, Program: l.programs[kernel.Program]})
}
