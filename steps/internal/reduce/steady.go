package reduce

import (
	"context"

	"github.com/clplan/clplan/steps/internal/edit"
)

// Steady looks for a form of a race that fails in every one of a few runs. Reducing leaves a plan that only just fails,
// and a maintainer would run that once and see it pass. earlier lists the plans that the reduction went through.
func Steady(ctx context.Context, runner Runner, f Failure, earlier []edit.Plan) Failure {
	if f.Failed == f.Runs && f.Plan.Loops() == 1 {
		return f
	}
	own := tally(ctx, runner, f)
	if ctx.Err() != nil {
		return f
	}
	best := own
	for _, p := range likelierToFail(f.Plan, earlier) {
		if best.Failed == best.Runs {
			break
		}
		other := tally(ctx, runner, Failure{Plan: p, Outcome: f.Outcome})
		if ctx.Err() == nil && other.Failed > best.Failed {
			best = other
		}
	}
	if best.Failed == own.Failed { // it is the same plan, so all its runs count
		best.Failed += f.Failed
		best.Runs += f.Runs
	}
	return best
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

// tally runs a plan a few times alone, and counts afresh how often it fails as it did.
func tally(ctx context.Context, runner Runner, f Failure) Failure {
	f.Failed = 0
	f.Runs = 5
	if f.TookTimeout() { // each takes long
		f.Runs = 3
	}
	for i := 0; i < f.Runs && ctx.Err() == nil; i++ {
		if outcome := runner.RunAlone(ctx, f.Plan); outcome.Symptom == f.Symptom {
			f.Outcome = outcome
			f.Failed++
		}
	}
	return f
}
