package export

import (
	"fmt"
	"maps"
	"slices"

	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/kernelsource"
)

// build builds a kernel the first time that it is asked for.
func (p *Program) build(a call.Build) {
	if a.Program != nil {
		p.kernelOfProgram(a)
		return
	}
	k := a.Kernel
	bundled := k.Origin == nil
	k.Origin = nil
	p.label()
	if name, built := p.kernels[k]; built {
		p.names[a.Handle] = name
		return
	}
	key := [2]string{k.Source, k.Options}
	program, built := p.programs[key]
	if !built {
		program = p.newName("program", "program", "cl_program")
		source := fmt.Sprintf("source_%d", len(p.constants))
		p.constants[source] = source
		p.declarations += sourceLiteral(source, k.Source, bundled)
		p.buildProgram(program, source, k, bundled)
	}
	name := p.newName(k.Name, "kernel", "cl_kernel")
	p.names[a.Handle] = name
	p.runsAnywhere[name] = !bundled && kernelsource.NeedsNothingOptional(k.Source, k.Options)
	p.say(p.createKernel(name, program, k.Name))
	// What a call that is to be refused has built cannot be counted on.
	if attempt := p.current.Command.Attempt; attempt == nil || attempt.Accepted {
		p.programs[key] = program
		p.kernels[k] = name
	}
}

// buildProgram writes out the first build, since most programs have only one. Any other goes through a helper.
func (p *Program) buildProgram(program, source string, k command.Kernel, bundled bool) {
	var excuses []code
	if !bundled && !p.expectsFailedBuild() && !kernelsource.NeedsNothingOptional(k.Source, k.Options) {
		excuses = append(excuses, form("if (status) $;", p.skipForLack(text("build_log"), k.Options)))
	}
	options := quoted(k.Options)
	byHelper := text("build(&$, $, $)", program, source, options)
	switch {
	case len(p.programs) == 0 && len(p.Devices) == 1 && p.current.When == call.Always:
		p.say(p.thenChecked(text(`$ = clCreateProgramWithSource(context, 1, (const char *[]){$}, NULL, &status);
CHECK(status);
status = clBuildProgram($, 1, &device, $, NULL, NULL);
if (status) clGetProgramBuildInfo($, device, CL_PROGRAM_BUILD_LOG, sizeof build_log, build_log, NULL);
if (status) puts(build_log);`, program, source, program, options, program), excuses...))
	case excuses == nil:
		p.say(untimed(p.checked(byHelper)))
	default:
		p.say(p.thenChecked(form("status = $;", byHelper), excuses...))
	}
}

func (p *Program) createKernel(variable, program, name string) code {
	return p.thenChecked(text("$ = clCreateKernel($, $, &status);", variable, program, quoted(name)))
}

func (p *Program) fitGroup(a call.FitGroup) {
	launch := a.Launch
	kernel := list(p.variable(a.Kernel), p.argument(call.Device(launch.Op.Queue.Device)))
	local := p.argument(call.Sizes(launch.Range.Local))
	given := launch.Range.Local != [3]int64{}
	limited := !p.current.Command.Attempt.AllowsExceedingLimits()
	if !launch.Bundled && limited && !p.runsAnywhere[p.names[a.Kernel]] {
		p.minor(form("need_local_memory($);", kernel))
	}
	switch {
	case launch.MayRequireGroup && !given:
		p.fittedGroup = text("required_group")
		p.minor(form("find_required($);", kernel))
	case launch.Shrink:
		p.fittedGroup = text("group")
		p.minor(form("fit($, $);", kernel, local))
	case given && limited:
		p.minor(form("need_group($, $);", kernel, local))
	}
}

func (p *Program) releasePrograms() {
	for _, kernel := range slices.Sorted(maps.Values(p.kernels)) {
		p.minor(text("CHECK(clReleaseKernel($));", kernel))
	}
	for _, program := range slices.Sorted(maps.Values(p.programs)) {
		p.minor(text("CHECK(clReleaseProgram($));", program))
	}
}
