package driver

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/record"
)

// ErrConcluded ends a case whose finding has been recorded.
var ErrConcluded = errors.New("the case cannot go on")

// expect checks the status of a call that the plan expects one of.
func (e *Engine) expect() error {
	c := e.current
	err := e.refusal
	e.refusal = nil
	e.accepted = err == nil
	var code int32
	call := c.Row.Call
	if refusal, ok := errors.AsType[*device.Error](err); ok && !refusal.Late {
		code = refusal.Code
		call = refusal.Call
	} else if err != nil {
		return err
	}
	expected := slices.Contains(c.Attempt.Codes, code)
	if _, lacking := errors.AsType[*command.Skip](err); !expected && (lacking || plan.Mistakes(err) != nil) {
		return err
	}
	var finding report.Finding
	step := c.Step
	if !expected {
		finding = wrongStatus(&device.Error{Call: call, Code: code}, c.Attempt.Codes)
		step = DescribeBuild(err, step, &finding)
	}
	e.rowOfCall(c, call).Check(step, expected, func() report.Finding { return finding })
	c.Attempt.Accepted = code == 0 && !c.Attempt.Invalid
	if !expected && (code == 0 || slices.Contains(c.Attempt.Codes, 0)) {
		return ErrConcluded // the later steps count on the other outcome
	}
	return nil
}

func wrongStatus(got *device.Error, wanted []int32) report.Finding {
	known := device.StatusNames()
	names := make([]string, len(wanted))
	for i, code := range wanted {
		names[i] = known[code]
	}
	return report.Finding{Kind: report.KindWrongStatus, Code: known[got.Code], Message: fmt.Sprintf("%v, and the plan expects %s", got, strings.Join(names, " or "))}
}

// rowOfCall is the command's row, or one of its own for a call that came before the command's, such as a build.
func (e *Engine) rowOfCall(c *command.Command, call string) *record.Row {
	if call == c.Row.Call {
		return e.recorder.Row(c)
	}
	return e.recorder.Row(&command.Command{Step: c.Step, Row: command.Row{Call: call, Untimed: true}})
}
