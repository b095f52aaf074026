// Package export writes a case as a standalone C program, by printing the instructions of package call.
package export

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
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
	Warmup  int64
	Devices []device.Info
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
	usesUSM      bool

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
		Case:         c,
		variables:    variables{names: map[*call.Handle]string{}, types: map[string]string{}, inUse: map[string]bool{}},
		version:      120,
		repeats:      map[int]int64{},
		programs:     map[[2]string]string{},
		kernels:      map[command.Kernel]string{},
		kernelsOf:    map[*call.Handle]map[string]string{},
		askedFormats: map[string]bool{},
		rowIndex:     map[row]int{},
		features:     map[string]string{},
		constants:    map[string]string{},
	}
	p.lowerer = call.NewLowerer(c.Devices, p.writeAll)
	if len(c.Devices) > 1 {
		p.features["WITH_DEVICES"] = ""
	}
	return p
}

// Add takes the next commands.
func (p *Program) Add(commands []command.Command) error { return p.lowerer.Lower(commands) }

func (p *Program) writeAll(instructions []call.Instruction) error {
	for _, next := range instructions {
		if next.When == call.Attempted && p.current.When != call.Attempted {
			p.current = call.Instruction{Command: next.Command}
			p.label()
			p.minor(text("status = CL_SUCCESS;"))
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
	p.body.add(rolled(p.pending))
	p.pending = nil
}

// say adds a statement, under its step's label.
func (p *Program) say(c code) {
	p.label()
	p.add(statement{code: c})
}

// minor adds a statement that may share a line with others.
func (p *Program) minor(c code) { p.add(statement{code: c, minor: true}) }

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
	p.pending = append(p.pending, statement{code: code{text: remark(label)}, series: step.Pos.String(), place: step.Pos.String()})
}

func (p *Program) add(s statement) {
	if p.current.When != call.Always {
		s.code = form("if (!status) { $ }", s.code)
	}
	s.series = p.series
	s.place = p.current.Command.Step.Pos.String()
	p.series = ""
	p.pending = append(p.pending, s)
	p.size += 1 + len(s.numbers)/16
}

// cleanUp releases what clplan has kept for the length of the case.
func (p *Program) cleanUp() error {
	if p.SkipsCleanUp {
		return nil
	}
	if err := p.lowerer.End(); err != nil {
		return err
	}
	p.current = call.Instruction{Command: &command.Command{Step: &command.Step{}}}
	p.releasePrograms()
	p.minor(text("CHECK(clReleaseContext(context));"))
	return nil
}

// Finish returns the whole file.
func (p *Program) Finish() (string, error) {
	if err := p.cleanUp(); err != nil {
		return "", err
	}
	main := p.defineThreads() + p.mainFunction()
	globals := p.declarations + p.declareVariables() + p.tables.declaration()
	for i, table := range p.body.tables {
		globals += wrap(fmt.Sprintf("static const uint64_t by_loop_%d[] = {%s};", i, table), "", ", ")
	}
	return p.heading() + p.rowTable() + helpersFor(globals+main, p.features) + globals + "\n" + main, nil
}

func (p *Program) mainFunction() string {
	var out strings.Builder
	out.WriteString("int main(int argc, char **argv) {\n    open_context(argc > 1 ? argv[1] : NULL);\n")
	if p.Skip != "" {
		fmt.Fprintf(&out, "    if (strstr(device_name, DEVICE_NAME)) skip(%s);\n", quoted(plan.Printable(p.Skip)))
	}
	if p.usesUSM {
		out.WriteString("    load_usm();\n")
	}
	out.WriteString(lines(p.setup, "    "))
	if p.body.loops > 0 {
		fmt.Fprintf(&out, "\n    for (size_t next = 0; next < %d; next++) {\n        loop = next, timed = loop + 1 > %d;\n%s    }\n\n",
			p.body.loops, p.Warmup, p.body.lines("        "))
	}
	out.WriteString(lines(rolled(p.pending), "    ") + p.budgetChecks() + "    return conclude();\n}\n")
	return out.String()
}

func (p *Program) heading() string {
	const usage = "Build with: cc repro.c -lOpenCL. It exits with 0 for a pass, 1 for a failure and 3 for a skip. An argument picks a device by its number."
	var out strings.Builder
	for _, line := range append(slices.Clone(p.Heading), p.withThreadsOption(usage)) {
		out.WriteString(remark(line) + "\n")
	}
	fmt.Fprintf(&out, "#define _POSIX_C_SOURCE 200809L\n#define CL_TARGET_OPENCL_VERSION %d\n", p.version)
	if p.version > 120 {
		out.WriteString("#define CL_USE_DEPRECATED_OPENCL_1_2_APIS\n")
	}
	for _, header := range []string{"CL/cl", "stdio", "stdlib", "string", "time"} {
		fmt.Fprintf(&out, "#include <%s.h>\n", header)
	}
	out.WriteString(p.threadsHeading())
	fmt.Fprintf(&out, "\n#define DEVICE_NAME %s\n#define SEED %#xu\nenum { DEVICES = %d, EVENTS = %d };\n",
		quoted(plan.Printable(p.Devices[0].Name())), uint32(p.Seed), len(p.Devices), max(p.lengths[call.Event], 1))
	out.WriteString(perThread("cl_device_id devices[DEVICES]; cl_context context; cl_event event[EVENTS]; PER_THREAD cl_int status;\nsize_t loop; int timed = 1;\n", p.features))
	return out.String()
}
