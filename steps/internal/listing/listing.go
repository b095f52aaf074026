// Package listing writes a case's OpenCL calls one to a line, with their arguments, for people to read.
package listing

import (
	"fmt"
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
)

// Line is a call, or the host's work on data.
type Line struct {
	Step *command.Step
	// Function is empty for the host's work, whose Text is a comment.
	Function, Text string
	// Added is set if the plan has not asked for it by name, as with uploads, read-backs, flushes and waits.
	Added bool
}

// Lister turns the commands of one case into lines.
type Lister struct {
	lowerer *call.Lowerer
	// wanted says whether a step's lines are worth writing, and take is given them.
	wanted  func(*command.Step) bool
	take    func(Line)
	current *command.Command
	built   map[command.Kernel]bool
}

// New starts a case on the devices of a context.
func New(devices []device.Info, wanted func(*command.Step) bool, take func(Line)) *Lister {
	l := &Lister{wanted: wanted, take: take, built: map[command.Kernel]bool{}}
	l.lowerer = call.NewLowerer(devices, func(list []call.Instruction) error {
		l.list(list)
		return nil
	})
	return l
}

// Add takes the next commands.
func (l *Lister) Add(commands []command.Command) error { return l.lowerer.Lower(commands) }

// End lists the releases of what clplan has kept for the length of the case.
func (l *Lister) End() error { return l.lowerer.End() }

func (l *Lister) list(instructions []call.Instruction) {
	for _, next := range instructions {
		l.current = next.Command
		if threads, isThreads := next.Action.(call.Threads); isThreads {
			for _, thread := range threads.Lists {
				l.list(thread.Instructions)
			}
		} else if next.When != call.IfAccepted && l.wanted(next.Command.Step) {
			l.listCalls(next.Action)
		}
	}
}

// listCalls has a case for each instruction that makes calls.
func (l *Lister) listCalls(action call.Action) {
	switch a := action.(type) {
	case call.Invoke:
		l.call(a.Call)
	case call.Enqueue:
		l.enqueue(a)
	case call.Wait:
		l.call(a.Call)
	case call.WaitForFailure:
		l.call(a.Call)
	case call.WaitForEnd:
		l.call(a.Call)
	case call.ReleaseEvent:
		l.call(a.Call)
	case call.Await:
		l.take(Line{l.current.Step, a.Function, callText(a.Call), true})
		l.call(call.Call{Function: "clWaitForEvents", Args: []call.Arg{call.Number(1), call.Handles{a.Event}}})
		l.call(call.Release(a.Event))
	case call.Query:
		a.Args = append(slices.Clip(a.Args), call.Constant{Name: "..."})
		l.call(a.Call)
	case call.RegisterCallback:
		a.Args = append(slices.Clip(a.Args), call.Constant{Name: "callback"}, call.Constant{Name: "..."})
		l.call(a.Call)
		for _, inside := range a.Do {
			l.comment("the callback calls %s", callText(inside))
		}
	case call.MakeProgram:
		for _, made := range slices.Concat(a.Headers, a.Calls) {
			l.take(Line{l.current.Step, made.Function, callText(made), false})
		}
	case call.Build:
		l.build(a)
	default:
		l.listHostWork(action)
	}
}

func (l *Lister) listHostWork(action call.Action) {
	switch a := action.(type) {
	case call.Store:
		l.comment("the host writes %s", nameOf(a.To.Memory))
	case call.Copy:
		l.comment("the host copies from %s to %s", nameOf(a.From.Memory), nameOf(a.To.Memory))
	case call.Compare:
		l.comment("the host checks %s", nameOf(a.At.Memory))
	case call.CheckKernelResult:
		l.comment("the host checks what the kernel reports in %s", nameOf(a.Result.Memory))
	case call.Retire:
		l.comment("%s must be complete", nameOf(a.Event))
	}
}

func (l *Lister) enqueue(a call.Enqueue) {
	l.call(a.Call)
	if a.Repeats > 0 {
		l.comment("and %d more times", a.Repeats)
	}
	if a.Flush != nil {
		l.call(*a.Flush)
	}
}

// build lists a kernel's build the first time. After that it only says which kernel is meant.
func (l *Lister) build(a call.Build) {
	key := a.Kernel
	key.Origin = nil
	if l.built[key] {
		if _, launching := l.current.Action.(command.Launch); launching {
			l.comment("kernel is %q", key.Name)
		}
		return
	}
	l.built[key] = true
	add := func(function, format string, args ...any) {
		l.take(Line{l.current.Step, function, fmt.Sprintf(format, args...), a.Kernel.Origin == nil})
	}
	program := "program"
	if a.Program != nil {
		program = nameOf(a.Program)
	} else {
		add("clCreateProgramWithSource", "program = clCreateProgramWithSource(context, 1, {%s}, NULL, &status)", shortText(key.Source))
		add("clBuildProgram", "clBuildProgram(program, ..., %q, NULL, NULL)", key.Options)
	}
	add("clCreateKernel", "kernel = clCreateKernel(%s, %q, &status)", program, key.Name)
}

func (l *Lister) call(c call.Call) {
	_, launching := l.current.Action.(command.Launch)
	asked := c.Function == l.current.Row.Call || launching && c.Function != "clFlush" && c.Makes == nil
	l.take(Line{l.current.Step, c.Function, callText(c), !asked})
}

func (l *Lister) comment(format string, args ...any) {
	l.take(Line{Step: l.current.Step, Text: "// " + fmt.Sprintf(format, args...)})
}
