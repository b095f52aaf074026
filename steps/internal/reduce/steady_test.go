package reduce

import (
	"testing"

	"github.com/clplan/clplan/steps/internal/edit"
)

func TestSteadyPrefersAPlanThatAlwaysFails(t *testing.T) {
	withBuffer := func(size int64) edit.Plan {
		p := edit.Plan{Language: language}
		p.Add(edit.Looped, edit.Map("create-buffer", edit.Map("name", edit.Text("b")).With("size", edit.Int(size))))
		return p
	}
	earlier := []edit.Plan{withBuffer(4096), withBuffer(64), withBuffer(2)}
	for name, c := range map[string]struct {
		fails        fakeDriver
		want         edit.Plan
		failed, runs int
	}{
		"as it is":   {func(edit.Plan, edit.Step, bool) bool { return true }, withBuffer(1), 6, 9},
		"more loops": {func(p edit.Plan, _ edit.Step, _ bool) bool { return p.Loops() > 50 }, withBuffer(1).WithLoops(100), 5, 5},
		"larger":     {func(p edit.Plan, _ edit.Step, _ bool) bool { return p.Room("b") > 50 }, withBuffer(64), 5, 5},
		"none":       {func(edit.Plan, edit.Step, bool) bool { return false }, withBuffer(1), 1, 9},
	} {
		flaky := Failure{Plan: withBuffer(1), Outcome: Outcome{Symptom: refusal}, Failed: 1, Runs: 4}
		got := Steady(t.Context(), c.fails, flaky, earlier)
		if got.Plan.Text() != c.want.Text() || got.Failed != c.failed || got.Runs != c.runs {
			t.Errorf("%s: it failed in %d of %d runs of\n%s", name, got.Failed, got.Runs, got.Plan.Text())
		}
	}
}
