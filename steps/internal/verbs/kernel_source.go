package verbs

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/kernelsource"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// kernelMemory is what a kernel step keeps from one execution to the next.
type kernelMemory struct {
	// kernel was made from program and name.
	program kernelsource.Program
	name    string
	kernel  command.Kernel
	// uses tells what the kernel does with each parameter.
	uses []kernelsource.Use
	// outputs and latest are for prove-writes.
	outputs map[string]output
	latest  pastLaunch
}

// onlyUses reports whether the kernel plainly has just one use for an object, in every argument that it is.
func (m *kernelMemory) onlyUses(use kernelsource.Use, l command.Launch, object *command.Object) bool {
	if len(m.uses) != len(l.Args) || slices.Contains(l.Pointees, object) {
		return false
	}
	for i, a := range l.Args {
		if a.Object == object && m.uses[i] != use {
			return false
		}
	}
	return true
}

var kernelHeader = lazy.NewRegexp(`\b(?:__)?kernel\s+(?:__attribute__\s*\(\([^;{]*?\)\)\s*)*void\s+(\w+)\s*\(`)

// readSource reads the source that key gives, and its defines and options.
func readSource(s *lower.Step, key string) kernelsource.Program {
	program := kernelsource.Program{Folder: filepath.Dir(s.Plan().File()), File: kernelsource.InPlan}
	switch key {
	case "source":
		program.Text = s.Text(s.Arg(key))
	case "file":
		program.File = s.Arg(key).String()
		program.Text = string(s.File(s.Arg(key)))
	}
	program.Defines = readDefines(s)
	program.Options = readOptions(s)
	return program
}

func ownKernel(s *lower.Step, memory *kernelMemory) command.Kernel {
	key := s.OneOf(s.Args, []string{"source", "file", "program"})
	if key == "program" {
		return kernelOfProgram(s, memory)
	}
	requireCompiler(s)
	program := readSource(s, key)
	var name string
	if s.Has("name") {
		name = s.Text(s.Arg("name"))
	}
	if s.Failed() {
		return command.Kernel{Options: program.Options}
	}
	if memory.program != program || memory.name != name {
		k := assemble(s, program, name, s.Arg(key))
		if s.Failed() {
			return k
		}
		memory.program = program
		memory.name = name
		memory.kernel = k
		memory.uses = kernelsource.Uses(k.Source, k.Options, k.Name)
	}
	return memory.kernel
}

// assemble makes the kernel that is given to the driver. written is the value of source or file.
func assemble(s *lower.Step, program kernelsource.Program, name string, written plan.Value) command.Kernel {
	source, options, err := program.Inline()
	if err != nil {
		s.Refuse(written, "%v", err)
	}
	if name == "" {
		name = onlyKernel(s, program.Text, source)
	}
	return command.Kernel{Source: source, Options: withArgumentInfo(source, options), Name: name, Origin: originOf(s, written)}
}

// originOf says where the step gives its code, which is written, and its options.
func originOf(s *lower.Step, written plan.Value) *command.KernelOrigin {
	origin := &command.KernelOrigin{Source: written.Pos(), Options: written.Pos()}
	if s.Has("options") {
		origin.Options = s.Arg("options").Pos()
	}
	if s.Has("source") {
		origin.Lines = linesInPlan(s.Plan(), written)
	}
	return origin
}

// onlyKernel names the kernel in the first of the texts that has exactly one.
func onlyKernel(s *lower.Step, texts ...string) string {
	for _, text := range texts {
		if found := kernelHeader.FindAllStringSubmatch(kernelsource.WithoutComments(text), 2); len(found) == 1 {
			return found[0][1]
		}
	}
	if !s.Failed() {
		s.RefuseStep("say which kernel to run, with name")
	}
	return ""
}

// linesInPlan finds where each line of a source starts, if it is written as a block that keeps its lines.
func linesInPlan(p *plan.Plan, source plan.Value) []plan.Pos {
	planLines := strings.Split(strings.ReplaceAll(p.Text(), "\r\n", "\n"), "\n")
	var starts []plan.Pos
	at := source.Pos()
	for line := range strings.Lines(source.String()) {
		at.Line++
		if at.Line > len(planLines) {
			return nil
		}
		indent, found := strings.CutSuffix(planLines[at.Line-1], strings.TrimSuffix(line, "\n"))
		if !found || strings.TrimSpace(indent) != "" {
			return nil
		}
		at.Column = len(indent) + 1
		starts = append(starts, at)
	}
	return starts
}

var optionsArg = syntax.Arg{Name: "options", Role: syntax.Option, Doc: "Compiler options."}

func requireCompiler(s *lower.Step) {
	for _, d := range s.Devices {
		if !d.Properties.Bools["compiler_available"] {
			s.SkipCase("the device has no compiler")
		}
	}
}

func readOptions(s *lower.Step) string {
	var options []string
	for _, option := range lower.Flatten(s.Arg("options")) {
		s.Text(option)
		options = append(options, option.Spliced())
	}
	joined := strings.Join(options, " ")
	requireLanguage(s, joined)
	return joined
}

var macroName = lazy.NewRegexp(`^[A-Za-z_]\w*(\([\w, .]*\))?$`)

// readDefines returns #define lines. They go before the source, since drivers split options at spaces in different ways.
func readDefines(s *lower.Step) string {
	if !s.Has("defines") {
		return ""
	}
	if !s.Arg("defines").IsMapping() {
		s.Refuse(s.Arg("defines"), "expected a mapping of macros to values, such as {N: 4}")
	}
	var lines strings.Builder
	for macro, value := range s.Arg("defines").Fields() {
		if !macroName.MatchString(macro.String()) {
			s.Refuse(macro, "%q cannot name a macro", macro)
		}
		if value.IsNull() {
			continue
		}
		s.Text(value)
		text := strings.ReplaceAll(strings.TrimSpace(value.Spliced()), "\n", " \\\n")
		if on, err := value.Bool(); err == nil {
			text = map[bool]string{false: "0", true: "1"}[on]
		}
		fmt.Fprintf(&lines, "#define %s %s\n", macro, text)
	}
	return lines.String()
}
