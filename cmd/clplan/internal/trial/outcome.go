package trial

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/clplan/clplan/cmd/clplan/internal/draft"
	"github.com/clplan/clplan/report"
)

// Symptom is a way of failing, with nothing in it that is particular to one plan.
type Symptom struct {
	Status report.Status
	What   string
	// Code is the status that a call should not have given.
	Code string
}

// WrongData is the symptom of every check that finds other bytes than it should.
var WrongData = Symptom{Status: report.Fail, What: "wrong data"}

// Stall is a wait behind an unset user event, which a correct driver may make.
var Stall = Symptom{Status: report.Timeout, What: "stall"}

// Outcome is how a run ended. Of several wrong results, it has the first.
type Outcome struct {
	Symptom
	// Step is the ID of the step that failed, or 0.
	Step int
	// Late is set if it showed only as the context was released or the process exited.
	Late bool
	// Unclear is set if the specification may allow the failure.
	Unclear bool
	// Reason is the finding on one line, without its position. Log is the finding's.
	Reason, Log string
	// Chatter is what the driver printed meanwhile.
	Chatter string
}

// Failed reports whether the plan neither passed nor was skipped.
func (o Outcome) Failed() bool { return o.Status != report.Pass && o.Status != report.Skip }

// particulars are numbers, and generated names, which end in one.
var particulars = regexp.MustCompile(`-?\b[a-z]*\d+\b`)

func symptomOf(finding report.Finding) Symptom {
	symptom := Symptom{Status: finding.Kind.Status()}
	switch finding.Kind {
	case report.KindWrongData:
		return WrongData
	case report.KindStall:
		return Stall
	case report.KindWrongStatus:
		symptom.What = "wrong status from " + finding.Call
		symptom.Code = finding.Code
	case report.KindViolation, report.KindBuild, report.KindMistake, report.KindInternal:
		// Only their words tell two of these apart.
		symptom.What = particulars.ReplaceAllString(finding.Message, "N")
	}
	return symptom
}

// wholeLoop labels the end of a loop, which has the position of its first step.
const wholeLoop = "Whole loop"

func describe(p draft.Plan, result report.Case) Outcome {
	o := Outcome{Symptom: Symptom{Status: result.Status}, Reason: result.Reason}
	decisive := slices.IndexFunc(result.Findings, func(f report.Finding) bool { return f.Kind.Status() == result.Status })
	if decisive < 0 {
		return o
	}
	finding := result.Findings[decisive]
	o.Symptom = symptomOf(finding)
	var line, column int
	_, err := fmt.Sscanf(finding.Position, "plan:%d:%d", &line, &column)
	if err == nil && finding.Label != wholeLoop {
		o.Step = p.StepAt(line)
	}
	o.Unclear = finding.Unclear != ""
	finding.Position = ""
	o.Reason = finding.Summary()
	o.Log = finding.Log
	return o
}

// Brief is the symptom in a word or two.
func (s Symptom) Brief() string {
	const longest = 40
	switch {
	case s.Status != report.Fail:
		return string(s.Status)
	case s.Code != "":
		return s.Code
	case len(s.What) > longest:
		return fmt.Sprintf("%.*s...", longest-3, s.What)
	}
	return s.What
}
