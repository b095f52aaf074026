package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/report/internal/spec"
)

// Ticket is a bug report about one failure, for the maintainers of a driver.
type Ticket struct {
	// Results holds one case, which has a finding, with its plan and that plan's files.
	Results *Results
	// Reference names the device whose results the plan wants, if there is one.
	Reference string
	// The plan failed in Failed of Runs runs, each in a new process.
	Failed, Runs int
	// Calls lists the case's calls, as steps.ListCalls does.
	Calls string
	// Program is the case as C, or empty. ProgramCommand builds and runs it.
	Program, ProgramCommand string
	// ProgramVerdict says what came of that, and ProgramOutput is what it printed.
	ProgramVerdict, ProgramOutput string
	// Others are the results of the same plan on the machine's other devices.
	Others []Case
	// Machine adds to what Results says of the host.
	Machine []Param
	// Notes say what could not be done, and what else a reader must know.
	Notes []string
}

// Verdict is the finding that gave the case its status.
func (t *Ticket) Verdict() Finding {
	c := &t.Results.Cases[0]
	at := slices.IndexFunc(c.Findings, func(f Finding) bool { return f.Kind.Status() == c.Status })
	return c.Findings[max(at, 0)]
}

// Write writes the ticket in GitHub's Markdown. Its first line is the title.
func (t *Ticket) Write(w io.Writer) error {
	p := newTicketPage("markdown", t.Results)
	p.add("# " + p.prose(t.title()) + "\n\n")
	t.describeProblem(p)
	t.describeSteps(p)
	t.describeOthers(p)
	p.heading("Environment")
	c := &t.Results.Cases[0]
	p.fields(slices.Concat(c.Device.describe(), describeRuns(t.Results.runs()), t.Machine))
	p.resume("Some of the above is left out, to fit a ticket. results.json has the findings.")
	t.describeCalls(p)
	t.attachFiles(p)
	return writeText(w, p.out.String())
}

var (
	functionName = lazy.NewRegexp(`\bcl[A-Z]\w+`)
	// rightAnswer matches the message about a query.
	rightAnswer = lazy.NewRegexp(`^(CL_\w+) is .*, and (?:should be|the plan wants) ([^;]*).*$`)
	// expectedStatus ends the message about a call that the plan expects a status of.
	expectedStatus = lazy.NewRegexp(`, and the plan expects (.*)$`)
)

// doubt says why the specification may allow the finding, if it may.
func (f Finding) doubt() string {
	if f.Kind == KindStall {
		return cmp.Or(f.Unclear, "a driver may wait for a user event before it goes on")
	}
	return f.Unclear
}

// suspectCall is the call to name in a title. For wrong data, that is the last one to bring the first wrong byte.
func (f Finding) suspectCall() string {
	if f.Mismatch == nil {
		return cmp.Or(f.Call, strings.Join(slices.Compact(functionName.FindAllString(f.Arguments, -1)), " or "))
	}
	for _, step := range slices.Backward(f.Mismatch.Route) {
		calls := functionName.FindAllString(step[strings.LastIndex(step, ": ")+1:], -1)
		calls = slices.DeleteFunc(calls, func(name string) bool { return name == f.Call })
		if len(calls) > 0 {
			return calls[0]
		}
	}
	return f.Call
}

func (t *Ticket) title() string {
	f := t.Verdict()
	call := cmp.Or(f.suspectCall(), f.Label)
	symptom, _, _ := strings.Cut(f.Message, "; ")
	switch {
	case f.Kind == KindWrongData && t.Reference != "":
		symptom = "results of " + call + " differ from another driver's"
	case f.Call == "printf":
	case f.Kind == KindWrongData && call != f.Call && strings.HasPrefix(f.Call, "cl"):
		symptom = "wrong data from " + f.Call + " after " + call
	case f.Kind == KindWrongData:
		symptom = "wrong data from " + call
	case f.Kind == KindCrash && strings.HasPrefix(f.Call, "cl"):
		symptom = strings.Replace(symptom, "the process died", "crash", 1)
	case !strings.Contains(symptom, call):
		symptom = call + ": " + symptom
	}
	symptom = expectedStatus.ReplaceAllString(symptom, ", not $1")
	d := t.Results.Cases[0].Device
	// GitHub takes a title of 256 characters.
	return textIf(f.doubt() != "", unclearPrefix) + truncate(symptom, 150) + truncate(" ("+d.driverName()+")", 70)
}

// driverName is the platform's name and the driver's version, which may start with that name too.
func (d Device) driverName() string {
	return d.Platform + " " + strings.TrimPrefix(d.Driver, d.Platform+" ")
}

// expected says what should have happened in place of a finding.
func (t *Ticket) expected(f Finding) string {
	call := cmp.Or(f.Call, "The step")
	if match := expectedStatus.FindStringSubmatch(f.Message); match != nil && f.Kind == KindWrongStatus {
		return call + " returns " + match[1] + "."
	}
	switch {
	case f.Kind == KindWrongData && t.Reference != "":
		return "The same results as on " + t.Reference + ". Two drivers that differ do not show which is wrong."
	case f.Kind == KindWrongData && f.Mismatch != nil && len(f.Mismatch.Examples) > 0:
		first := f.Mismatch.Examples[0]
		base := textIf(f.Mismatch.Unit == "bytes", "0x")
		return fmt.Sprintf("At %s the data should be %s. The driver gave %s.", first.At, base+first.Want, base+first.Got)
	case f.Call == "printf":
		return "The kernel prints what the plan states."
	case strings.HasPrefix(f.Message, "something wrote "):
		return "The driver writes to no host memory but that which a call names."
	case strings.HasPrefix(f.Message, "the callback "):
		return "A callback is called once, when it is due, with its own object and status."
	case strings.HasPrefix(f.Message, "the build log does not match"):
		return strings.Replace(f.Message, "the build log does not match", "The build log matches", 1) + "."
	case rightAnswer.MatchString(f.Message):
		return rightAnswer.ReplaceAllString(f.Message, "$1 is $2.")
	case f.Kind == KindWrongStatus && f.Code != "CL_SUCCESS":
		return call + " succeeds."
	case f.Kind == KindBuild:
		return "The program builds."
	case f.Kind == KindCrash:
		return "Every call returns, and the process ends normally."
	case f.Kind == KindTimeout || f.Kind == KindStall:
		return call + " returns."
	case f.Kind == KindGrowth:
		return "The process gets its memory back."
	case f.Kind == KindBudget:
		return "The step keeps to the plan's budget. The specification sets none."
	}
	return "What is described below does not happen."
}

func (t *Ticket) describeProblem(p *ticketPage) {
	c := &t.Results.Cases[0]
	f := t.Verdict()
	p.heading("Expected behavior")
	p.paragraph(t.expected(f))
	if link := spec.Link(c.Spec); link != "" {
		p.add("The plan tests this section of the specification: [" + escapeMarkup(c.Spec) + "](" + link + ").\n\n")
	} else if c.Spec != "" {
		p.paragraph("The plan tests this section of the specification: " + c.Spec + ".")
	}
	p.heading("Actual behavior")
	f.Unclear = f.doubt()
	layout{Results: t.Results, page: p}.finding(c, f, true)
	if len(c.Findings) > 1 {
		p.paragraph("results.json has " + plural(len(c.Findings)-1, "more finding") + ".")
	}
	p.heading("How often")
	p.paragraph(fmt.Sprintf("The plan failed in %d of %s. Each run had a new process.", t.Failed, plural(t.Runs, "run")))
}

func (t *Ticket) describeSteps(p *ticketPage) {
	p.heading("Steps to reproduce")
	if t.Program != "" {
		p.add("Without clplan:\n\n" + fenced("sh", t.ProgramCommand) + "\n\n")
	}
	p.paragraph(t.ProgramVerdict)
	if t.ProgramOutput != "" {
		p.code(t.ProgramOutput)
	}
	p.command("With clplan", t.Results.Command)
	p.notes(t.Notes)
}

func (t *Ticket) describeOthers(p *ticketPage) {
	p.heading("Other devices")
	if len(t.Others) == 0 {
		p.paragraph("None was tried.")
		return
	}
	g := grid{columns: []column{{title: "device"}, {title: "driver"}, {title: "result"}}}
	for _, c := range t.Others {
		result := string(c.Status)
		if len(c.Findings) > 0 {
			result += ": " + c.Findings[0].headline()
		} else if c.Reason != "" {
			result += ": " + c.Reason
		}
		g.add(false, c.Device.Name, c.Device.driverName(), result)
	}
	p.table(g)
}

// describeCalls keeps the start of a long list, and what is around the failing call.
func (t *Ticket) describeCalls(p *ticketPage) {
	const first, before, after, maxWidth = 30, 60, 10, 300
	if t.Calls == "" {
		return
	}
	all := strings.Split(t.Calls, "\n")
	if len(all) > first+before+after {
		failing := slices.IndexFunc(all, func(line string) bool { return strings.HasPrefix(line, ">") })
		if failing < 0 {
			failing = len(all) - 1
		}
		all = leaveOut(all, max(failing+after, first), len(all))
		all = leaveOut(all, first, failing-before)
	}
	all = mapSlice(all, func(line string) string { return truncate(p.hide(line), maxWidth) })
	p.heading("Calls")
	p.add("In order, under the plan's steps. `>` marks where the failure shows, and `+` a call that clplan adds, such as an upload. " +
		"Of several loops, the first and the failing one are listed. Queries of events and limits are not. " +
		"The calls after a crash or an unexpected error are not made.\n\n")
	p.add(fenced("", strings.Join(all, "\n")) + "\n\n")
	p.resume("The calls are left out, to fit a ticket.")
}

// leaveOut puts a notice in place of the lines from one index up to another.
func leaveOut(lines []string, from, to int) []string {
	if to-from < 2 {
		return lines
	}
	return slices.Replace(lines, from, to, fmt.Sprintf("(%d lines left out)", to-from))
}

func (t *Ticket) attachFiles(p *ticketPage) {
	p.heading("Files")
	files := []File{{Name: "repro.c", Size: int64(len(t.Program)), Text: t.Program}}
	if t.Program == "" {
		files = nil
	}
	for _, source := range t.Results.Plans {
		files = append(files, File{Name: source.File, Size: int64(len(source.Text)), Text: source.Text})
	}
	p.attachFiles(append(files, t.Results.Files...))
}
