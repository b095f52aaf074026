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
		got := Steady(t.Context(), c.fails, flaky, flaky, earlier)
		if got.Plan.Text() != c.want.Text() || got.Failed != c.failed || got.Runs != c.runs {
			t.Errorf("%s: it failed in %d of %d runs of\n%s", name, got.Failed, got.Runs, got.Plan.Text())
		}
	}
}

func TestSteadyReportsNoLuckyCount(t *testing.T) {
	p := edit.Plan{Language: language}
	p.Add(edit.Looped, edit.Map("create-buffer", edit.Map("name", edit.Text("b")).With("size", edit.Int(1))))
	// With 10 loops, the first five runs fail, and then every other one. With one loop, none does.
	runs := 0
	lucky := fakeDriver(func(p edit.Plan, _ edit.Step, _ bool) bool {
		if p.Loops() == 10 {
			runs++
		}
		return p.Loops() == 10 && (runs <= 5 || runs%2 == 0)
	})
	flaky := Failure{Plan: p, Outcome: Outcome{Symptom: refusal}, Failed: 1, Runs: 4}
	seemsSteady := Failure{Plan: p, Outcome: flaky.Outcome, Failed: 2, Runs: 2}
	if got := Steady(t.Context(), lucky, flaky, seemsSteady, []edit.Plan{p}); got.Plan.Loops() != 10 || got.Failed != 3 || got.Runs != 5 {
		t.Errorf("it failed in %d of %d runs of\n%s", got.Failed, got.Runs, got.Plan.Text())
	}
}

func TestSteadyGivesNoMoreLoopsToAPlansOwnWant(t *testing.T) {
	p := edit.Plan{Language: language}.WithLoops(10)
	p.Add(edit.Looped, edit.Map("create-buffer", edit.Map("name", edit.Text("b")).With("size", edit.Int(1)).With("data", edit.Int(1))))
	if len(likelierToFail(p, nil)) != 2 {
		t.Error("a plan whose results clplan knows gets no more loops")
	}
	p.Add(edit.Looped, edit.Map("read", edit.Map("from", edit.Text("b")).With("want", edit.Map("value", edit.Text("$(loop < 10 ? 1 : 2)")))))
	for _, longer := range likelierToFail(p, nil) {
		t.Errorf("the want was not given for\n%s", longer.Text())
	}
}

func TestSteadyCountsAPlanWithPendingCommandsThatHasNeverPassed(t *testing.T) {
	for sync, wantRuns := range map[string]int{"none": 7, "enqueue": 7, "wait": 2} {
		p := edit.Plan{Language: language}
		p.Add(edit.Looped, edit.Map("marker", edit.Text("default")).With("sync", edit.Text(sync)))
		lucky := Failure{Plan: p, Outcome: Outcome{Symptom: refusal}, Failed: 2, Runs: 2}
		neverAgain := fakeDriver(func(edit.Plan, edit.Step, bool) bool { return false })
		if got := Steady(t.Context(), neverAgain, lucky, lucky, nil); got.Failed != 2 || got.Runs != wantRuns {
			t.Errorf("sync: %s: it failed in %d of %d runs, want 2 of %d", sync, got.Failed, got.Runs, wantRuns)
		}
	}
}
