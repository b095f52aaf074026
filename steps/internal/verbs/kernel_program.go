package verbs

import (
	"maps"
	"slices"
	"strings"

	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/kernelsource"
	"github.com/clplan/clplan/steps/internal/lower"
)

// kernelOfProgram is ownKernel for a kernel that comes from a build.
func kernelOfProgram(s *lower.Step, memory *kernelMemory) command.Kernel {
	for _, key := range []string{"defines", "options"} {
		s.RefuseUnused(key, false, "the program is built already, so give it to build")
	}
	program := s.Program(s.Arg("program"))
	if program != nil && program.Kind != command.Executable {
		s.RefuseUnlessExpected(s.Arg("program"), "%s is not an executable; link it first", program.Name)
	}
	var name string
	if s.Has("name") {
		name = s.Text(s.Arg("name"))
	}
	if s.Failed() {
		return command.Kernel{}
	}
	if memory.kernel.Program != program || memory.name != name {
		found, known := program.Found[name]
		if !known {
			found.Kernel = findKernel(s, program, name)
			if s.Failed() {
				return found.Kernel
			}
			found.Uses = kernelsource.Uses(found.Source, found.Options, found.Name)
			program.Remember(name, found)
		}
		memory.program = kernelsource.Program{}
		memory.uses = found.Uses
		memory.name = name
		memory.kernel = found.Kernel
	}
	return memory.kernel
}

// findKernel gives the kernel the source and the options of the unit that defines it, as far as they are known.
func findKernel(s *lower.Step, program *command.Program, name string) command.Kernel {
	if name == "" && len(program.Units) == 0 && len(program.Declared) == 1 {
		name = slices.Collect(maps.Keys(program.Declared))[0]
	}
	if name == "" {
		var all strings.Builder
		for _, unit := range program.Units {
			all.WriteString(unit.Source + "\n")
		}
		name = onlyKernel(s, all.String())
	}
	k := command.Kernel{Name: name, Program: program, Origin: program.Origin}
	if program.Options != nil {
		k.Options = *program.Options
	}
	at := slices.IndexFunc(program.Units, func(unit command.Unit) bool { return definesKernel(unit.Source, name) })
	if at < 0 && len(program.Units) == 1 && !program.Opaque {
		at = 0 // a macro may make the kernel
	}
	if at >= 0 {
		k.Source = program.Units[at].Source
		k.Options = program.Units[at].Options
	}
	return k
}

// definesKernel passes over a prototype, which a semicolon ends before any brace opens.
func definesKernel(source, name string) bool {
	code := kernelsource.WithoutComments(source)
	for _, at := range kernelHeader.FindAllStringSubmatchIndex(code, -1) {
		rest := code[at[1]:]
		end := strings.IndexAny(rest, "{;")
		if code[at[2]:at[3]] == name && end >= 0 && rest[end] == '{' {
			return true
		}
	}
	return false
}

// mayHold reports whether a word may be in a kernel's code, or in that of the programs that it is linked with.
func mayHold(k command.Kernel, word string) bool {
	inUnit := func(unit command.Unit) bool { return strings.Contains(unit.Source+unit.Options, word) }
	if k.Program == nil {
		return inUnit(command.Unit{Source: k.Source, Options: k.Options})
	}
	return k.Program.Opaque || slices.ContainsFunc(k.Program.Units, inUnit)
}
