package steps

import (
	"errors"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/driver"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/record"
)

// Describe returns what is known of a case before it runs: a pass with no checks.
func Describe(c *plan.Case, on device.Info) report.Case {
	result := report.Case{
		ID: c.ID, Plan: c.PlanName(), Status: report.Pass, Rows: []report.Row{},
		Device: report.Device{
			Index: on.Index, Name: on.Name(), Type: on.Type(), Vendor: on.Properties.Texts["vendor"],
			Version: on.Properties.Texts["version"], Driver: on.Driver, Platform: on.Platform, PlatformVersion: on.PlatformVersion,
		},
	}
	for _, axis := range c.Axes {
		result.Axes = append(result.Axes, report.Param{Name: axis.Name, Value: axis.Label})
	}
	// A case that cannot be evaluated says why when it runs.
	if instance, err := c.Instantiate(); err == nil {
		result.Description = instance.Description
		result.Spec = instance.Spec
		result.Warmup = instance.Warmup
		result.Loops = instance.Loops
		if instance.RankAxis != "" {
			result.Ranking = &report.Ranking{Axis: instance.RankAxis, Bytes: instance.RankBytes}
		}
		for _, param := range instance.Params {
			result.Params = append(result.Params, report.Param{Name: param.Name, Value: param.Value.String()})
		}
	}
	return result
}

// recordEnding records what ended a case. Only what the driver said or did counts against it.
func recordEnding(recorder *record.Recorder, result *report.Case, err error) {
	if err == nil || errors.Is(err, driver.ErrConcluded) || errors.Is(err, lower.ErrDiffers) {
		return
	}
	if mistakes := plan.Mistakes(err); mistakes != nil {
		for _, m := range mistakes {
			_, excerpt, _ := strings.Cut(m.Annotated(), "\n")
			recorder.Conclude(nil, report.Finding{Kind: report.KindMistake, Position: m.Pos.String(), Message: m.Message, Log: excerpt})
		}
		return
	}
	if skip, ok := errors.AsType[*command.Skip](err); ok {
		if result.Status == report.Pass {
			result.Status = report.Skip
			result.Reason = skip.Reason
		}
		return
	}
	var step *command.Step
	if stopped, ok := errors.AsType[*driver.StepError](err); ok {
		step = stopped.Step
	}
	// After one error in clean-up, the others rarely say anything new.
	message, _, _ := strings.Cut(err.Error(), "\n")
	finding := report.Finding{Kind: report.KindMistake, Message: message}
	if refusal, ok := errors.AsType[*device.Error](err); ok {
		finding.Kind = report.KindWrongStatus
		finding.Call = refusal.Call
		finding.Code = device.StatusNames()[refusal.Code]
	} else if _, ok := errors.AsType[*device.Violation](err); ok {
		finding.Kind = report.KindViolation
	}
	step = driver.DescribeBuild(err, step, &finding)
	recorder.Conclude(step, finding)
}
