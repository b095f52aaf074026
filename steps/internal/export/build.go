package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/kernelsource"
)

// makeProgram writes one of the plan's builds.
func (p *Program) makeProgram(a call.MakeProgram) {
	p.label()
	for _, header := range a.Headers {
		p.say(form("$;\nCHECK(status);", p.assignment(header)))
	}
	if a.BinaryOf != nil {
		p.say(form("fetch_binaries($);", p.variable(a.BinaryOf)))
	}
	program := p.variable(a.Handle)
	calls := p.assignment(a.Calls[0])
	for _, next := range a.Calls[1:] {
		calls = form("$;\nif (!status) $", calls, p.assignment(next))
	}
	// One statement holds the rest, since it must run even if an expected status stops the step.
	whole := form("$\n$", p.timed(calls), p.judgeLog(a.Program, program))
	if a.Program.From == command.FromSource && !p.expectsFailedBuild() && !kernelsource.NeedsNothingOptional(a.Program.Source, *a.Program.Options) {
		whole = form("$\nif (status) $;", whole, p.skipForLack(form("log_of($)", program), *a.Program.Options))
	}
	for _, header := range a.Headers {
		whole = form("$\nCHECK($);", whole, p.expression(call.Release(header.Makes)))
	}
	if a.Program.From == command.FromBinaryFile && !p.expectsRefusal() {
		whole = form("$\n"+`if (status == CL_INVALID_BINARY || status == CL_BUILD_PROGRAM_FAILURE) SKIP("the binary is not one for this device");`, whole)
	}
	if p.current.When == call.Attempted {
		p.say(form("$\nif (status && $) CHECK(clReleaseProgram($));", whole, program, program))
	} else {
		p.say(p.thenChecked(whole))
	}
}

func (p *Program) expectsRefusal() bool {
	attempt := p.current.Command.Attempt
	return attempt != nil && slices.ContainsFunc(attempt.Codes, func(code int32) bool { return code != 0 })
}

func (p *Program) judgeLog(built *command.Program, program code) code {
	if built.Log == nil {
		return form("if (status) puts(log_of($));", program)
	}
	return form("MATCH_LOG($, $);", program, text(quoted(posixPattern(built.Log.String()))))
}

func (p *Program) programArgument(arg call.ProgramArg) code {
	switch a := arg.(type) {
	case call.Text:
		return p.textConstant(a.Value)
	case call.Texts:
		if len(a.Values) == 0 {
			return text("NULL")
		}
		var texts []code
		for _, value := range a.Values {
			texts = append(texts, p.textConstant(value))
		}
		return form("(const char *[]){$}", list(texts...))
	case call.Binaries:
		return p.binaries(a)
	}
	return text("devices")
}

func (p *Program) binaries(a call.Binaries) code {
	forEachDevice := func(one code) code { return list(slices.Repeat([]code{one}, len(p.Devices))...) }
	switch {
	case a.File == nil && a.Lengths:
		return text("binary_sizes")
	case a.File == nil:
		return text("(const unsigned char **)binaries")
	case a.Lengths:
		return form("(size_t[]){$}", forEachDevice(number(int64(len(a.File)))))
	}
	return form("(const unsigned char *[]){$}", forEachDevice(form("(const unsigned char *)$", p.bytes(a.File))))
}

// textConstant declares a text of several lines once, and spells any other in place.
func (p *Program) textConstant(value string) code {
	if !strings.HasSuffix(value, "\n") && !strings.HasPrefix(value, "#") {
		return text(quoted(value))
	}
	key := "text " + value
	if p.constants[key] == "" {
		p.constants[key] = fmt.Sprintf("source_%d", len(p.constants))
		p.declarations += sourceLiteral(p.constants[key], value, false)
	}
	return text(p.constants[key])
}

// kernelOfProgram creates a kernel of one of the plan's programs, the first time that it is asked for.
func (p *Program) kernelOfProgram(a call.Build) {
	p.label()
	made := p.kernelsOf[a.Program]
	if made == nil {
		made = map[string]string{}
		p.kernelsOf[a.Program] = made
	}
	key := fmt.Sprint(a.Kernel.Name, " ", a.Kernel.Arguments)
	name, exists := made[key]
	if !exists {
		name = p.newName(a.Kernel.Name, "kernel", "cl_kernel")
		made[key] = name
		delete(p.runsAnywhere, name)
	}
	p.names[a.Handle] = name
	// An earlier step that expected an error may or may not have created it.
	p.say(under(text("!$", name), p.createKernel(name, p.variable(a.Program).text, a.Kernel.Name)))
}

func (p *Program) releaseKernels(program *call.Handle) {
	made := p.kernelsOf[program]
	for _, kernel := range slices.Sorted(maps.Keys(made)) {
		p.minor(text("if ($) CHECK(clReleaseKernel($));\n$ = NULL;", made[kernel], made[kernel], made[kernel]))
		delete(p.inUse, made[kernel])
	}
	delete(p.kernelsOf, program)
}
