package export

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
)

// threadFunction is the C function for one list of a threads step. Its body holds every round, as main's holds every loop.
type threadFunction struct {
	name, place string
	body        loopBody
}

func (p *Program) threads(a call.Threads) {
	p.features["WITH_THREADS"] = ""
	p.label()
	start := p.current
	var names, releases []code
	var round int64
	for i, thread := range a.Lists {
		f := p.threadFunction(fmt.Sprintf("%s, thread %d", start.Command.Step.Pos, i+1))
		round = f.body.loops
		names = append(names, text(f.name))
		releases = append(releases, p.writeThread(f, thread.Instructions)...)
	}
	p.current = start
	p.labelled = start.Command.Step
	p.say(form("RUN_THREADS($, $);", number(round), list(names...)))
	for _, release := range releases {
		p.minor(release)
	}
}

func (p *Program) threadFunction(place string) *threadFunction {
	for _, f := range p.threadFunctions {
		if f.place == place {
			return f
		}
	}
	f := &threadFunction{name: fmt.Sprintf("thread_%d", len(p.threadFunctions)+1), place: place, body: loopBody{ofThread: true}}
	p.threadFunctions = append(p.threadFunctions, f)
	return f
}

// writeThread adds a round to a thread's function, and returns the statements that release its kernels.
// A thread has its own variables and kernels, and cannot count on what another has built or asked.
func (p *Program) writeThread(f *threadFunction, instructions []call.Instruction) (releases []code) {
	around := *p
	p.pending = nil
	p.ofThread = "_of_" + f.name
	p.kernels = map[command.Kernel]string{}
	p.kernelsOf = map[*call.Handle]map[string]string{}
	p.programs = maps.Clone(p.programs)
	p.askedFormats = maps.Clone(p.askedFormats)
	_ = p.writeAll(instructions) // the list around this one finds the same error
	f.body.add(rolled(p.pending))

	p.pending = nil
	maps.DeleteFunc(p.programs, func(key [2]string, _ string) bool { return around.programs[key] != "" })
	p.releasePrograms()
	byName := func(a, b *call.Handle) int { return cmp.Compare(p.names[a], p.names[b]) }
	for _, program := range slices.SortedFunc(maps.Keys(p.kernelsOf), byName) {
		p.releaseKernels(program)
	}
	for _, s := range p.pending {
		releases = append(releases, s.code)
	}
	for _, name := range p.kernels {
		delete(p.inUse, name)
	}
	for _, name := range p.programs {
		delete(p.inUse, name)
	}
	p.pending = around.pending
	p.ofThread = ""
	p.kernels = around.kernels
	p.kernelsOf = around.kernelsOf
	p.programs = around.programs
	p.askedFormats = around.askedFormats
	return releases
}

// defineThreads is the text of the threads' functions.
func (p *Program) defineThreads() string {
	var out strings.Builder
	for _, f := range p.threadFunctions {
		f.body.tables = p.body.tables
		fmt.Fprintf(&out, "static void %s(void) {\n%s}\n\n", f.name, f.body.lines("    "))
		p.body.tables = f.body.tables
	}
	return out.String()
}

// perThread resolves the marks on the C variables that threads must not share.
func perThread(source string, features map[string]string) string {
	if _, threaded := features["WITH_THREADS"]; threaded {
		return strings.ReplaceAll(source, "PER_THREAD ", "__thread ")
	}
	return strings.ReplaceAll(source, "PER_THREAD ", "")
}

// threadsHeading follows the other includes.
func (p *Program) threadsHeading() string {
	if p.threadFunctions == nil {
		return ""
	}
	return `#include <pthread.h>
#include <sched.h>
// An early end must not run the driver's destructors, since other threads may still be in its calls.
#define exit(code) (fflush(NULL), _Exit(code))
`
}
