package steps

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/listing"
	"github.com/clplan/clplan/steps/internal/lower"
)

// AddArguments fills in the Arguments of a result's findings. It works them out from the plan and touches
// no driver, so it serves after a crash too. devices are all that were found, and the reference may be nil.
func AddArguments(result *report.Case, c *plan.Case, devices []device.Info, reference *Reference) {
	// A step may make one call several times, and only a failed check says which of them it was.
	const mostAlternatives = 4
	findings := result.Findings
	if result.Status == report.Error || !slices.ContainsFunc(findings, namesCall) {
		return
	}
	failedIn := func(step *command.Step) bool {
		return slices.ContainsFunc(findings, func(f report.Finding) bool { return isIn(f, step) })
	}
	texts := make([][]string, len(findings))
	lister := caseLister{testCase: c, devices: devices, reference: reference, wanted: failedIn, lastLoop: lastLoopOf(findings)}
	err := lister.list(result.Device.Index, func(line listing.Line) {
		for i, f := range findings {
			if isAbout(f, line) && len(texts[i]) <= mostAlternatives && !slices.Contains(texts[i], line.Text) {
				texts[i] = append(texts[i], line.Text)
			}
		}
	})
	for i := range findings {
		if err == nil && len(texts[i]) <= mostAlternatives {
			findings[i].Arguments = strings.Join(texts[i], " or ")
		}
	}
}

// ListCalls lists a case's calls with their arguments, under their steps, without touching a driver. Those that
// clplan adds start with +, and that of the finding with >. Of the loops it has the first, and the finding's.
func ListCalls(c *plan.Case, devices []device.Info, on device.Info, reference *Reference, finding report.Finding) (string, error) {
	const mostLines = 10_000
	var lines []string
	var last *command.Step
	wanted := func(step *command.Step) bool {
		return len(lines) < mostLines && (step.Section != "steps" || step.Loop == 0 || finding.When == whenOf(step))
	}
	lister := caseLister{testCase: c, devices: devices, reference: reference, wanted: wanted, lastLoop: math.MaxInt64}
	err := lister.list(on.Index, func(line listing.Line) {
		if last == nil || stepHeading(line.Step) != stepHeading(last) {
			lines = append(lines, stepHeading(line.Step))
		}
		last = line.Step
		marks := []byte("   ")
		if isAbout(finding, line) {
			marks[0] = '>'
		}
		if line.Added {
			marks[1] = '+'
		}
		lines = append(lines, string(marks)+plan.Printable(line.Text))
	})
	if len(lines) >= mostLines {
		lines = append(lines, "(the rest is left out)")
	}
	return strings.Join(lines, "\n"), err
}

func stepHeading(step *command.Step) string {
	heading := step.Label
	if step.Verb == "loop" {
		heading = "End of the loop"
	}
	if step.Thread > 0 {
		heading += fmt.Sprintf(", on thread %d", step.Thread)
	}
	if step.Section == "steps" && step.Loop > 0 {
		heading += fmt.Sprintf(", in loop %d", step.Loop)
	}
	return plan.Printable(heading) + ":"
}

func whenOf(step *command.Step) string {
	if step.Section == "steps" {
		return fmt.Sprintf("loop %d", step.Loop)
	}
	return step.Section
}

func namesCall(f report.Finding) bool {
	return strings.HasPrefix(f.Call, "cl") && f.Kind.Status() != report.Error || blamesWholeStep(f)
}

// blamesWholeStep is true of a wrong answer that is put down to no one call. The step's own calls then stand for it.
func blamesWholeStep(f report.Finding) bool { return f.Kind == report.KindViolation && f.Call == "" }

func isIn(f report.Finding, step *command.Step) bool {
	if f.Label != step.Label || f.When != whenOf(step) {
		return false
	}
	if f.Execution > 0 {
		return f.Execution == step.Serial
	}
	// A failed build points into the kernel's source, and not at its step.
	return f.Position == step.Pos.String() || f.Position == "" || f.Kind == report.KindBuild
}

func isAbout(f report.Finding, line listing.Line) bool {
	if line.Function == "" || !namesCall(f) || !isIn(f, line.Step) {
		return false
	}
	return f.Call == line.Function || blamesWholeStep(f) && !line.Added
}

// lastLoopOf is the last loop that must be gone through to reach all the findings' calls.
func lastLoopOf(findings []report.Finding) (last int64) {
	for _, f := range findings {
		if f.When == "teardown" && namesCall(f) {
			return math.MaxInt64
		}
		var loop int64
		_, _ = fmt.Sscanf(f.When, "loop %d", &loop) // the setup counts as loop 0
		last = max(last, loop)
	}
	return last
}

// caseLister goes through a case without a driver, and lists the calls of the wanted steps up to a loop.
type caseLister struct {
	testCase  *plan.Case
	devices   []device.Info
	reference *Reference
	wanted    func(*command.Step) bool
	lastLoop  int64
}

func (l caseLister) list(deviceIndex int, take func(listing.Line)) error {
	const mostCommands = 1_000_000
	errEnough := errors.New("listed enough")
	if deviceIndex >= len(l.devices) {
		return fmt.Errorf("there is no device %d", deviceIndex)
	}
	session := Session{devices: l.devices, driverless: true}
	rehearsal, err := session.rehearse(l.testCase, l.devices[deviceIndex], false)
	if err != nil {
		return err
	}
	rehearsal.compareWith(against(l.reference, lower.ExportSnapshots))
	lister := listing.New(rehearsal.options.Devices, l.wanted, take)
	var commands, loop int64
	err = rehearsal.perform(func(batch []command.Command) error {
		commands += int64(len(batch))
		switch {
		case loop > l.lastLoop:
			return errEnough
		case commands > mostCommands:
			return errors.New("the case is too long to list")
		}
		return lister.Add(batch)
	}, func() { loop++ })
	switch {
	case errors.Is(err, errEnough):
		return nil
	case err != nil || rehearsal.SkipsCleanUp:
		return err
	}
	return lister.End()
}
