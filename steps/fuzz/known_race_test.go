package fuzz

import (
	"context"
	"testing"
	"time"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/edit"
)

// racing crashes in its third run.
type racing struct {
	stoppable
	runs int
}

func (r *racing) Run(context.Context, string, time.Duration) (report.Case, error) {
	r.runs++
	if r.runs == 3 {
		return report.Case{Status: report.Crash}, nil
	}
	return report.Case{Status: report.Pass}, nil
}

func TestOnlyAKnownPlanWithThreadsOrLoopsIsTriedAgain(t *testing.T) {
	p := withBuffer(4)
	if runUntilFailure(t.Context(), &bench{runner: &racing{}}, p).Failed() {
		t.Error("a plan without threads was run three times")
	}
	if !runUntilFailure(t.Context(), &bench{runner: &racing{}}, p.WithLoops(2)).Failed() {
		t.Error("the race in a loop was missed")
	}
	p.Add(edit.Looped, edit.Map("threads", edit.List(edit.List(edit.Map("finish", edit.Text("default"))))))
	if !runUntilFailure(t.Context(), &bench{runner: &racing{}}, p).Failed() {
		t.Error("the race was missed")
	}
}
