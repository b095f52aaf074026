package steps

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/kernelsource"
)

// kernelMemory is what a kernel step keeps from one execution to the next.
type kernelMemory struct {
	// kernel was made from program and name.
	program kernelsource.Program
	name    string
	kernel  command.Kernel
	// onlyStores tells which of its parameters the kernel takes no input from.
	onlyStores []bool
	outputs    map[string]output
}

var kernelHeader = regexp.MustCompile(`\b(?:__)?kernel\s+(?:__attribute__\s*\(\([^;{]*?\)\)\s*)*void\s+(\w+)\s*\(`)

func (s *step) ownKernel() command.Kernel {
	program := kernelsource.Program{Folder: filepath.Dir(s.testCase.Plan().File()), File: kernelsource.InPlan}
	key := s.form(s.args, []arg{{name: "source"}, {name: "file"}})
	switch key {
	case "source":
		program.Text = s.text(s.arg(key))
	case "file":
		program.File = s.arg(key).String()
		program.Text = string(s.file(s.arg(key)))
	}
	program.Defines = s.defines()
	program.Options = s.options()
	var name string
	if s.has("name") {
		name = s.text(s.arg("name"))
	}
	memory := &s.node.kernel
	if s.failed {
		return command.Kernel{Options: program.Options}
	}
	if memory.program != program || memory.name != name {
		k := s.assemble(program, name, s.arg(key))
		if s.failed {
			return k
		}
		*memory = kernelMemory{program: program, name: name, kernel: k, outputs: map[string]output{}}
		if s.ProveWrites {
			memory.onlyStores = kernelsource.OnlyStores(k.Source, k.Options, k.Name)
		}
	}
	return memory.kernel
}

// assemble makes the kernel that is given to the driver. written is the value of source or file.
func (s *step) assemble(program kernelsource.Program, name string, written plan.Value) command.Kernel {
	source, options, err := program.Inline()
	if err != nil {
		s.refuse(written, "%v", err)
	}
	if name == "" {
		name = s.onlyKernel(program.Text, source)
	}
	origin := &command.KernelOrigin{Source: written.Pos(), Options: written.Pos()}
	if s.has("options") {
		origin.Options = s.arg("options").Pos()
	}
	if s.has("source") {
		origin.Lines = linesInPlan(s.testCase.Plan(), written)
	}
	// Argument information lets a mistake in args be told from a fault in the driver.
	return command.Kernel{Source: source, Options: strings.TrimSpace(options + " -cl-kernel-arg-info"), Name: name, Origin: origin}
}

// onlyKernel names the kernel in the first of the texts that has exactly one.
func (s *step) onlyKernel(texts ...string) string {
	for _, text := range texts {
		if found := kernelHeader.FindAllStringSubmatch(kernelsource.WithoutComments(text), 2); len(found) == 1 {
			return found[0][1]
		}
	}
	if !s.failed {
		s.refuseStep("say which kernel to run, with name")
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
