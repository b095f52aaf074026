package reduce

import (
	"slices"
	"strconv"
	"strings"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/edit"
)

// Symptom is a way of failing, with nothing in it that is particular to one plan.
type Symptom struct {
	Status report.Status
	Kind   report.Kind
	// Call and Code are set where a call gave a wrong answer.
	Call string
	Code string
}

// Outcome is how a run ended.
type Outcome struct {
	Symptom
	// Step is the ID of the step that failed, or 0.
	Step int
	// Late is set if it showed only as the context was released or the process exited.
	Late bool
	// Unclear is set if the specification may allow the failure.
	Unclear bool
	// Reason is the finding on one line, without its position. Message is its message alone.
	Reason  string
	Message string
}

// Failed reports whether the plan neither passed nor was skipped.
func (o Outcome) Failed() bool { return o.Status != report.Pass && o.Status != report.Skip }

// TookTimeout reports whether it is known only after a whole timeout: a hang, or a callback that never comes.
func (o Outcome) TookTimeout() bool {
	return o.Status == report.Timeout || o.Kind == report.KindViolation && strings.Contains(o.Message, "not called within")
}

// wholeLoop labels the end of a loop, which has the position of its first step.
const wholeLoop = "Whole loop"

// OutcomeOf describes the result of running a plan's Text, by the first finding that has the result's status.
func OutcomeOf(p edit.Plan, result report.Case) Outcome {
	if result.Status == "" {
		return Outcome{Symptom: Symptom{Status: report.Skip}, Reason: "interrupted"}
	}
	at := slices.IndexFunc(result.Findings, func(f report.Finding) bool { return f.Kind.Status() == result.Status })
	if at < 0 {
		return Outcome{Symptom: Symptom{Status: result.Status}, Reason: result.Reason}
	}
	finding := result.Findings[at]
	o := Outcome{Symptom: Symptom{Status: result.Status, Kind: finding.Kind}, Unclear: finding.Unclear != "", Message: finding.Message}
	if finding.Kind == report.KindWrongStatus || finding.Kind == report.KindViolation {
		o.Call = finding.Call
		o.Code = finding.Code
	}
	if position := strings.Split(finding.Position, ":"); len(position) >= 3 && finding.Label != wholeLoop {
		line, _ := strconv.Atoi(position[len(position)-2]) // no step is on line 0
		o.Step = p.StepAt(line)
	}
	finding.Position = ""
	o.Reason = finding.Summary()
	return o
}
