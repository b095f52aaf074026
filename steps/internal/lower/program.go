package lower

import (
	"maps"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
)

// Program finds a program that build has made. It is nil after a mistake.
func (s *Step) Program(v plan.Value) *command.Program { return s.lookUp(ProgramName, v).Program }

// DefineProgram names a program.
func (s *Step) DefineProgram(program *command.Program) {
	s.define(Definition{name: name{ProgramName, program.Name}, Program: program})
}

// ReleaseProgram releases a program, which pending launches keep alive by themselves.
func (s *Step) ReleaseProgram(row command.Row, program *command.Program) {
	s.Emit(row, command.ReleaseProgram{Program: program})
	// Each loop may build a new one, so what is known of its kernels must not pile up.
	maps.DeleteFunc(s.launched, func(shape launchShape, _ bool) bool { return shape.kernel.Program == program })
	maps.DeleteFunc(s.built, func(kernel command.Kernel, _ bool) bool { return kernel.Program == program })
}

// CountCheck counts a check that the driver makes without a want.
func (s *Step) CountCheck() { s.checks++ }
