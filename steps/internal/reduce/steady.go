package reduce

import (
	"context"

	"github.com/clplan/clplan/steps/internal/edit"
)

// Steady looks for a form of a race that fails in every one of a few runs. Reducing leaves a plan that only just fails,
// and a maintainer would run that once and see it pass. earlier lists the plans that the reduction of original went through.
func Steady(ctx context.Context, runner Runner, original, f Failure, earlier []edit.Plan) Failure {
	if !mayBeARace(original, f) {
		return f
	}
	own := tally(ctx, runner, f)
	best := own
	tried := map[string]bool{f.Plan.Text(): true}
	for _, p := range likelierToFail(f.Plan, earlier) {
		if best.Failed == best.Runs || tried[p.Text()] {
			continue
		}
		tried[p.Text()] = true
		other := tally(ctx, runner, Failure{Plan: p, Outcome: f.Outcome})
		if other.Failed > best.Failed {
			best = other
		}
	}
	if best.Failed > own.Failed {
		// The best of several counts is partly luck, so it is not the one to report.
		if afresh := tally(ctx, runner, best); afresh.Failed > 0 {
			return afresh
		}
	}
	own.Failed += f.Failed
	own.Runs += f.Runs
	return own
}

// mayBeARace also holds for a plan with pending commands that has never passed, since two failures of it can be luck.
// A hang gets the benefit of that doubt, as each further run would take a whole timeout.
func mayBeARace(original, f Failure) bool {
	hasPassed := original.Failed < original.Runs || f.Failed < f.Runs
	return hasPassed || f.Plan.Loops() > 1 || f.Plan.IsAsync() && !f.TookTimeout()
}

// likelierToFail gives a plan with more loops, and then ever earlier forms of it that are not much longer.
func likelierToFail(p edit.Plan, earlier []edit.Plan) (plans []edit.Plan) {
	const mostLoops = 20_000
	for _, times := range []int64{10, 100} {
		longer := p.WithLoops(min(times*p.Loops(), max(mostLoops, p.Loops())))
		if wrong, mendable := longer.WrongSteps(p); mendable && len(wrong) == 0 {
			plans = append(plans, longer)
		}
	}
	for back := 1; back < 2*len(earlier); back *= 2 {
		larger := earlier[max(len(earlier)-back, 0)]
		if len(larger.All()) <= 2*len(p.All()) {
			plans = append(plans, larger)
		}
	}
	return plans
}

// tally runs a plan a few times alone, unless ctx ends, and counts afresh how often it fails as it did.
func tally(ctx context.Context, runner Runner, f Failure) Failure {
	runs := 5
	if f.TookTimeout() { // each takes long
		runs = 3
	}
	f.Failed = 0
	for f.Runs = 0; f.Runs < runs && ctx.Err() == nil; f.Runs++ {
		outcome := runner.RunAlone(ctx, f.Plan)
		if ctx.Err() != nil {
			break
		}
		if outcome.Symptom == f.Symptom {
			f.Outcome = outcome
			f.Failed++
		}
	}
	return f
}
