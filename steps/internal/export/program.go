// Package export writes a case as a standalone C program, by printing the instructions of package call.
package export

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
)

// maxSize bounds the statements and the words of data that an export goes through.
const maxSize = 2_000_000

// Case is what a program needs to know besides its commands.
type Case struct {
	// Heading is the lines of the first comment.
	Heading []string
	Seed    uint64
	// Loops does not count those of the Warmup.
	Warmup, Loops int64
	Devices       []device.Info
	// Skip is why clplan skips the case on these devices, if it does.
	Skip string
	// SkipsCleanUp is set if the program is to end with nothing released.
	SkipsCleanUp bool
}

// Program gathers a case's statements.
type Program struct {
	Case
	lowerer *call.Lowerer
	// pending are the statements since the setup, or since the last loop.
	setup, pending  []statement
	body            loopBody
	size            int
	threadFunctions []*threadFunction
	// current is the instruction that is being written, and labelled the last step that got a comment.
	current  call.Instruction
	labelled *command.Step
	// series is what the next statement starts a round of, if anything.
	series string

	variables
	// version is the OpenCL version that the calls need.
	version int
	// repeats has, by the slot of its event, how often an op's call was repeated.
	repeats      map[int]int64
	mostRepeats  int64
	programs     map[[2]string]string
	kernels      map[command.Kernel]string
	kernelsOf    map[*call.Handle]map[string]string
	fittedGroup  code
	askedFormats map[string]bool
	tables       pointerTables
	// runsAnywhere has the variables of the kernels that no device can lack anything for.
	runsAnywhere map[string]bool
	// extensionFunctions are those that the platform must be asked for.
	extensionFunctions map[string]bool
	// clocks has, by the slot of its event, the row of an op that is timed.
	clocks map[int]code
	// statusIsClear is set while no call of an attempt has been made.
	statusIsClear bool
	// keptMemory lists the host memory that is never freed, and dueGuards that whose guards are yet to be checked.
	keptMemory, dueGuards []*call.Handle
	// isEnding is set once only the clean-up is left.
	isEnding bool
	// plainData has the expression for each run of bytes that is written without a generator.
	plainData map[string]string

	rows     []row
	rowIndex map[row]int
	budgets  []*command.Step
	// features are the WITH_ conditions that the helpers need, and constants the names of long values.
	features     map[string]string
	constants    map[string]string
	declarations string
}

// New starts a program.
func New(c Case) *Program {
	p := &Program{
		Case:               c,
		variables:          newVariables(),
		version:            120,
		repeats:            map[int]int64{},
		programs:           map[[2]string]string{},
		kernels:            map[command.Kernel]string{},
		kernelsOf:          map[*call.Handle]map[string]string{},
		askedFormats:       map[string]bool{},
		rowIndex:           map[row]int{},
		features:           map[string]string{},
		constants:          map[string]string{},
		extensionFunctions: map[string]bool{},
		runsAnywhere:       map[string]bool{},
		clocks:             map[int]code{},
		plainData:          map[string]string{},
	}
	p.lowerer = call.NewLowerer(c.Devices, p.writeAll)
	for feature, holds := range map[string]bool{
		"WITH_DEVICES": len(c.Devices) > 1, "WITH_LOOPS": p.hasLoops(),
	} {
		if holds {
			p.features[feature] = ""
		}
	}
	return p
}

func (p *Program) hasLoops() bool { return p.Warmup+p.Loops > 1 }

// Add takes the next commands.
func (p *Program) Add(commands []command.Command) error { return p.lowerer.Lower(commands) }

func (p *Program) writeAll(instructions []call.Instruction) error {
	for _, next := range instructions {
		if next.When == call.Attempted && p.current.When != call.Attempted {
			p.current = call.Instruction{Command: next.Command}
			p.label()
			p.add(statement{code: text("status = CL_SUCCESS;"), role: resetsStatus})
			p.statusIsClear = true
		}
		p.current = next
		p.write(next.Action)
		if p.size > maxSize {
			return errors.New("the case is too long to export; give it fewer loops or repeats, or less data from files")
		}
	}
	return nil
}

// EndLoop follows the commands of each loop.
func (p *Program) EndLoop() {
	if p.hasLoops() {
		p.body.add(rolled(p.pending))
		p.pending = nil
	}
}

// say adds a statement, under its step's label.
func (p *Program) say(c code) {
	p.label()
	p.add(statement{code: c})
}

// minor adds a statement that needs no label.
func (p *Program) minor(c code) { p.add(statement{code: c}) }

// label adds a comment with the step's label, unless the step has one.
func (p *Program) label() {
	step := p.current.Command.Step
	if step == p.labelled || step.Verb == "loop" {
		return
	}
	label := step.Label
	if step.Section == "steps" {
		label = fmt.Sprintf("%d %s", step.Number, label)
	}
	p.labelled = step
	p.series = ""
	comment := statement{code: text(remark(label)), role: hostWork, series: step.Pos.String(), place: step.Pos.String()}
	if strings.HasPrefix(step.Label, step.Verb) {
		comment.role = plainLabel
	}
	p.pending = append(p.pending, comment)
}

func (p *Program) add(s statement) {
	switch when := p.current.When; {
	case when == call.IfAccepted && !slices.Contains(p.current.Command.Attempt.Codes, 0):
		return // the program has ended if the call was accepted
	case when == call.Attempted && p.statusIsClear:
		p.statusIsClear = !strings.Contains(s.text, "status")
		if !p.statusIsClear && !strings.HasPrefix(s.text, "if ") {
			p.dropLast(resetsStatus)
		}
	case when != call.Always:
		s.code = under(text("!status"), s.code)
		s.role = ordinary
	}
	s.series = p.series
	s.place = p.current.Command.Step.Pos.String()
	p.series = ""
	p.pending = append(p.pending, s)
	p.size += 1 + len(s.numbers)/16
}

// dropLast takes back the last statement, if it has the role.
func (p *Program) dropLast(r role) {
	if last := len(p.pending) - 1; last >= 0 && p.pending[last].role == r && p.pending[last].series == "" {
		p.pending = p.pending[:last]
	}
}

// cleanUp releases what clplan has kept for the length of the case.
func (p *Program) cleanUp() error {
	ending := call.Instruction{Command: &command.Command{Step: &command.Step{}}}
	if p.SkipsCleanUp {
		p.current = ending
		p.checkDueGuards()
		return nil
	}
	p.isEnding = true
	if err := p.lowerer.End(); err != nil {
		return err
	}
	p.current = ending
	p.releasePrograms()
	p.minor(text("CHECK(clReleaseContext(context));"))
	p.checkDueGuards()
	return nil
}
