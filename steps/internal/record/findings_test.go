package record

import (
	"testing"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/command"
)

func TestLimitOnFindingsDropsNoKind(t *testing.T) {
	result := report.Case{Status: report.Pass}
	recorder := New(&result, func() {})
	failStep := func(number int, loop int64) {
		step := &command.Step{Number: number, Section: "steps", Loop: loop}
		row := recorder.Row(&command.Command{Step: step, Row: command.Row{Call: "read"}})
		row.Check(step, false, func() report.Finding { return report.Finding{} })
	}
	for number := range maxFindings + 1 {
		failStep(number, 0)
	}
	recorder.Conclude(nil, report.Finding{Kind: report.KindMistake})
	// This row's finding was dropped, so the loop must be counted against no other.
	failStep(maxFindings, 1)
	last := result.Findings[len(result.Findings)-1]
	if len(result.Findings) != maxFindings+1 || last.Kind != report.KindMistake || last.FailedLoops != 0 || result.Status != report.Error {
		t.Errorf("%s with %d findings, the last %+v", result.Status, len(result.Findings), last)
	}
}
