// Package lower is the interpreter: it turns the steps of a case into commands. It needs no driver, and what a
// driver does changes the commands only where the plan allows a call to be refused.
//
// It knows no verb by name. [Run] takes a table of them, and calls a [Verb] with a [Step] for each execution.
// A verb uses these methods of the step:
//
//   - To read arguments: Arg, Has, Int, Bool, Text, Choice and the like (arguments.go); Object, Event and NewName
//     (names.go); Place (place.go); Data (data.go); Want (want.go).
//   - To turn a step down (step.go): Refuse for a mistake in the plan, and SkipCase if the device lacks something. RefuseUnlessExpected
//     and SkipUnlessExpected do the same, but let a step that expects a status make its call. RefuseAs (breach.go) also names the rule.
//   - To add commands (schedule.go): NewOp and Submit for an enqueue, Emit for any other call, Prepare for clplan's
//     own untimed work, and EmitAfter for what must wait until an enqueue is complete.
//   - To name what it has made: DefineObject and the like (names.go).
//
// The modifiers, such as sync, wait-for and expect, need no code in a verb.
package lower

import (
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/model"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// Verb is one word of the language. It has either Lower or NewLower.
type Verb struct {
	syntax.Verb
	// Lower reads the arguments of one execution of a step, and adds its commands.
	Lower func(*Step)
	// NewLower is for a verb that remembers something from one execution of a step to the next.
	// It is called once for each step in the plan.
	NewLower func() func(*Step)
}

func findVerb(table []*Verb, name string) *Verb {
	at := slices.IndexFunc(table, func(v *Verb) bool { return v.Name == name })
	if at < 0 {
		return nil
	}
	return table[at]
}

// Options say how to lower a case. Table and Devices are required.
type Options struct {
	Table []*Verb
	// Devices are those of the context.
	Devices []device.Info
	// Nominal takes the devices to lack nothing, so that no case is skipped.
	Nominal bool
	// Rehearsal lets the interpreter leave out loops that can show nothing new.
	Rehearsal bool
	// SpecialValueMask is that of a rehearsal's [Summary].
	SpecialValueMask data.SpecialValueMask
	// CarryOut takes each batch of commands. Its error ends the case.
	CarryOut func([]command.Command) error
	// BetweenLoops is called after each loop.
	BetweenLoops func()
	// PixelSize asks the driver about a format with an x channel, which may or may not take room.
	PixelSize func(device.Format) (int64, error)
	// Against is set if there is a reference device.
	Against *Against
	// Trail, if set, is filled in.
	Trail *Trail
	// OnContradiction, if set, is called with the line of each step whose want is not what earlier steps wrote.
	OnContradiction func(line int)
	// OnBreach, if set, is called for each call that a step expects a status of.
	OnBreach func(line int, b Breach)
}

// Summary is what lowering a case has found out.
type Summary struct {
	Checks int
	// HasOwnKernel is set if the plan launches a kernel of its own.
	HasOwnKernel bool
	// SpecialValueMask makes a pattern safe to copy into any of the case's images.
	SpecialValueMask data.SpecialValueMask
}

// Run lowers a case. The instance must be a fresh one, since its random numbers get used up.
// The error is the plan's mistakes, a [command.Skip], or what CarryOut or PixelSize returned.
func Run(c *plan.Case, instance *plan.Instance, options Options) (Summary, error) {
	if options.CarryOut == nil {
		options.CarryOut = func([]command.Command) error { return nil }
	}
	if options.BetweenLoops == nil {
		options.BetweenLoops = func() {}
	}
	if options.PixelSize == nil {
		options.PixelSize = func(f device.Format) (int64, error) { return f.PixelSize(), nil }
	}
	in := &interpreter{
		Instance:         instance,
		Devices:          options.Devices,
		Nominal:          options.Nominal,
		Model:            model.New(),
		testCase:         c,
		options:          options,
		names:            newNames(),
		schedule:         schedule{blocked: map[*command.Op][]deferral{}, mappedOn: map[*command.Queue]bool{}},
		intervals:        intervals{built: map[command.Kernel]bool{}, launched: map[launchShape]bool{}, primed: map[priming]bool{}},
		specialValueMask: options.SpecialValueMask,
		files:            map[string][]byte{},
	}
	in.Model.IsRehearsal = options.Rehearsal
	err := in.run()
	return Summary{Checks: in.checks, HasOwnKernel: in.firstLaunches > 0, SpecialValueMask: in.specialValueMask}, err
}
