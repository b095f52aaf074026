package command

import (
	"regexp"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/kernelsource"
)

// Program is one that a plan builds itself. It is made from exactly one of Source, IL, Binary, BinaryOf and Links.
type Program struct {
	Name string
	From ProgramInput
	Kind ProgramKind

	Source string
	// Headers go to clCompileProgram beside the source.
	Headers []Header
	// File holds the IL or the binary.
	File     []byte
	BinaryOf *Program
	Links    []*Program

	// Options is nil for a binary that is to be built as it first was.
	Options *string
	// Log is what the build log must match, or nil.
	Log    *regexp.Regexp
	Origin *KernelOrigin
	// Units are the sources that went into the program, with their headers in them. Opaque is set if IL or a binary file did.
	Units  []Unit
	Opaque bool
	// Declared has the parameters of the kernels that came from SPIR-V, which a driver need not describe.
	Declared map[string][]device.Parameter
	// Found has the kernels that steps have asked for, so that thousands of launches read the source only once.
	Found map[string]FoundKernel
}

// FoundKernel is a kernel of a program, with what it does with each of its parameters.
type FoundKernel struct {
	Kernel
	Uses []kernelsource.Use
}

// Remember adds to Found.
func (p *Program) Remember(name string, kernel FoundKernel) {
	if p.Found == nil {
		p.Found = map[string]FoundKernel{}
	}
	p.Found[name] = kernel
}

// ProgramInput says what a program is made from.
type ProgramInput int

// The inputs.
const (
	FromSource ProgramInput = iota
	FromIL
	FromBinaryFile
	FromBinaryOf
	FromLink
)

// ProgramKind says what a program is good for.
type ProgramKind int

// Only an executable has kernels, and only the others can be linked.
const (
	Executable ProgramKind = iota
	CompiledObject
	Library
)

// Header is an embedded header.
type Header struct{ Name, Text string }

// Unit is one source, and the options that it was compiled with.
type Unit struct{ Source, Options string }

type (
	// MakeProgram creates a program, and builds, compiles or links it.
	MakeProgram struct{ Program *Program }
	// ReleaseProgram releases a program and its kernels.
	ReleaseProgram struct{ Program *Program }
)

// Call names the OpenCL function that finishes the program.
func (m MakeProgram) Call() string {
	switch p := m.Program; {
	case p.From == FromLink:
		return "clLinkProgram"
	case p.Kind == Executable:
		return "clBuildProgram"
	case p.From == FromSource || p.From == FromIL:
		return "clCompileProgram"
	}
	return "clCreateProgramWithBinary"
}

func (MakeProgram) action()    {}
func (ReleaseProgram) action() {}
