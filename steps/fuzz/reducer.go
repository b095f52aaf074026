package fuzz

import (
	"context"
	"fmt"
	"time"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/reduce"
)

// Reducer makes a failing case smaller for as long as it stays valid and fails in the same way.
type Reducer struct {
	// Runner gives the runner for a case and for the plans that are made from it. It must run them with Seed.
	Runner func(*plan.Case) Runner
	Seed   uint64
	// Tries is how often a case is run to see it fail.
	Tries int
	// Limit bounds the search for a failure, and then the search for a smaller plan.
	Limit time.Duration
	// Working is told what takes the time now.
	Working func(activity string)
}

// Reduction is the smallest plan that was found. If no case failed, there is no plan, and the status says why:
// Pass after so many Runs, Skip if every case was skipped, or Error for a mistake in Case.
type Reduction struct {
	Failure
	Case *plan.Case
	// StepsBefore counts the steps of the case.
	StepsBefore int
	// Complete says that nothing was left to try.
	Complete bool
}

// Reduce goes round the cases until one fails, and reduces that. If ctx ends, it returns what it has.
func (r *Reducer) Reduce(ctx context.Context, cases []*plan.Case) (Reduction, error) {
	passed := Failure{Status: report.Pass}
	skipped := passed
	started := time.Now()
	for i := 0; i < r.Tries*len(cases) && ctx.Err() == nil && time.Since(started) < r.Limit; i++ {
		r.Working(fmt.Sprintf("looking for a failure, run %d", i+1))
		c := cases[i%len(cases)]
		p, err := edit.NewLanguage(r.Seed).Flatten(c)
		if err != nil {
			return Reduction{}, err
		}
		b := &bench{runner: r.Runner(c)}
		run := b.Run
		if len(cases) == 1 {
			run = b.RunAlone
		}
		outcome := run(ctx, p)
		switch {
		case b.broken != nil:
			return Reduction{}, b.broken
		case outcome.Status == report.Error:
			return Reduction{Failure: Failure{Status: report.Error, Reason: outcome.Reason}, Case: c}, nil
		case outcome.Status == report.Skip:
			skipped = Failure{Status: report.Skip, Reason: outcome.Reason}
			continue
		case outcome.Failed():
			f := reduce.Confirm(ctx, b, p, outcome, max(r.Tries, 2))
			if f.Failed > 0 || len(cases) == 1 {
				// The runs of this case so far count too.
				f.Failed++
				f.Runs += 1 + i/len(cases)
				return r.reduce(ctx, b, c, f), nil
			}
		}
		passed.Runs++
	}
	if passed.Runs == 0 {
		return Reduction{Failure: skipped}, nil
	}
	return Reduction{Failure: passed}, nil
}

func (r *Reducer) reduce(ctx context.Context, b *bench, c *plan.Case, f reduce.Failure) Reduction {
	earlier := []edit.Plan{f.Plan}
	latest := f.Plan.Text()
	progress := func(best edit.Plan) {
		r.Working(fmt.Sprintf("reducing, now %d steps", len(best.Steps)))
		if text := best.Text(); text != latest {
			latest = text
			earlier = append(earlier, best)
		}
	}
	smallest, complete := b.reduce(ctx, f, r.Limit, progress)
	smallest = b.clarify(ctx, smallest, r.Limit, progress)
	r.Working("seeing how often it fails")
	steadying, stop := context.WithTimeout(ctx, r.Limit)
	defer stop()
	smallest = reduce.Steady(steadying, b, f, smallest, earlier)
	return Reduction{Failure: describe(smallest), Case: c, StepsBefore: len(f.Plan.Steps), Complete: complete}
}
