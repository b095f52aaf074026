// Package reduce makes a failing plan smaller for as long as it stays valid and fails in the same way.
package reduce

import (
	"context"
	"iter"
	"slices"

	"github.com/clplan/clplan/cmd/clplan/internal/draft"
	"github.com/clplan/clplan/cmd/clplan/internal/trial"
	"github.com/clplan/clplan/report"
)

// Runner runs plans, as a trial.Bench does.
type Runner interface {
	Run(context.Context, draft.Plan) trial.Outcome
	RunAlone(context.Context, draft.Plan) trial.Outcome
}

// Failure is a plan and how it failed.
type Failure struct {
	Plan draft.Plan
	trial.Outcome
	// It failed so in Failed of Runs runs, each in a process of its own.
	Failed, Runs int
}

// Flaky reports whether some runs did not show the failure.
func (f Failure) Flaky() bool { return f.Failed < f.Runs }

// Confirm runs a plan alone, so that no earlier plan can have a part in it, until it has shown a
// symptom enough or had a fair chance to. Failed is 0 if it never did.
func Confirm(ctx context.Context, runner Runner, p draft.Plan, seen trial.Outcome, mostRuns int) Failure {
	f := Failure{Plan: p, Outcome: seen}
	enough := 2
	if seen.Status == report.Timeout { // each takes long
		enough = 1
	}
	for f.Failed < enough && f.Runs < mostRuns {
		o := runner.RunAlone(ctx, p)
		if ctx.Err() != nil {
			break
		}
		if f.Runs++; o.Symptom == seen.Symptom {
			f.Outcome, f.Failed = o, f.Failed+1
		}
	}
	return f
}

// Reducer reduces one failure.
type Reducer struct {
	Runner Runner
	Seed   uint64
	// OnProgress hears of the smallest plan so far, before each run.
	OnProgress func(best draft.Plan)

	ctx context.Context
	// found lists the plans that failed, each smaller than the last.
	found []Failure
	tried map[string]bool
	// tries is how often a candidate may pass before it counts as passing.
	tries int
	alone bool
}

// Reduce returns the smallest plan that it finds before search ends. That is then
// confirmed alone, unless ctx has ended too. complete says that nothing was left to try.
func (r *Reducer) Reduce(ctx, search context.Context, f Failure) (smallest Failure, complete bool) {
	// A worker that has run many plans is quick, but may not behave as a new one does.
	smallest, held := r.search(ctx, search, f, f.Late)
	if !held && !f.Late {
		smallest, _ = r.search(ctx, search, smallest, true)
	}
	return smallest, search.Err() == nil
}

// search runs each candidate alone or not. held says that its last plan also failed alone.
func (r *Reducer) search(ctx, search context.Context, f Failure, alone bool) (smallest Failure, held bool) {
	const mostTries = 20
	r.ctx, r.alone, r.found, r.tried, r.tries = search, alone, []Failure{f}, map[string]bool{f.Plan.Text(): true}, 1
	if f.Flaky() {
		r.tries = min(3*f.Runs/max(f.Failed, 1), mostTries)
	}
	for known := 0; known < len(r.found) && search.Err() == nil; {
		known = len(r.found)
		r.pass()
	}
	for at, back := len(r.found)-1, 1; at > 0; at, back = at-back, 2*back {
		last := r.found[at]
		if confirmed := Confirm(ctx, r.Runner, last.Plan, last.Outcome, max(2*r.tries, 6)); confirmed.Failed > 0 || ctx.Err() != nil {
			return confirmed, back == 1
		}
	}
	return f, len(r.found) == 1 && r.tries == 1
}

func (r *Reducer) best() Failure { return r.found[len(r.found)-1] }

// pass tries each kind of edit, those that gain most first.
func (r *Reducer) pass() {
	r.exhaust(fewerLoops, dropUnrelated, dropRuns, earlierCheck, dropEverywhere)
	r.eachStep(dropStep, plainerVerb, dropParts)
	r.exhaust(fewerViews, plainerFormats, plainerTypes, smallerEverywhere)
	r.eachStep(smallerNumbers)
	r.exhaust(dropParams)
}

// edit offers smaller plans, the boldest first.
type edit func(Failure) iter.Seq[draft.Plan]

func (r *Reducer) exhaust(edits ...edit) {
	for _, e := range edits {
		for r.takeFirst(e(r.best())) {
			continue
		}
	}
}

// stepEdit offers what may stand in the place of a step.
type stepEdit func(draft.Step) iter.Seq[[]draft.Step]

// eachStep goes from the last step to the first, so that an object shrinks after what is done with it.
func (r *Reducer) eachStep(edits ...stepEdit) {
	for _, e := range edits {
		for _, step := range slices.Backward(r.best().Plan.Steps) {
			r.exhaust(func(f Failure) iter.Seq[draft.Plan] {
				return func(yield func(draft.Plan) bool) {
					at := slices.IndexFunc(f.Plan.Steps, func(s draft.Step) bool { return s.ID == step.ID })
					if at >= 0 {
						e(f.Plan.Steps[at])(func(with []draft.Step) bool { return yield(f.Plan.Replace(at, with...)) })
					}
				}
			})
		}
	}
}

func (r *Reducer) takeFirst(candidates iter.Seq[draft.Plan]) bool {
	for candidate := range candidates {
		if r.ctx.Err() != nil {
			return false
		}
		if r.take(candidate) {
			return true
		}
	}
	return false
}

func (r *Reducer) isNew(p draft.Plan) bool {
	text := p.Text()
	defer func() { r.tried[text] = true }()
	return !r.tried[text]
}

// take makes a candidate the best plan, if it is valid and fails as that does.
func (r *Reducer) take(offered draft.Plan) bool {
	best := r.best()
	if !r.isNew(offered) {
		return false
	}
	candidate, valid := offered.Mend(best.Plan, r.Seed)
	if !valid || len(candidate.Steps) < len(offered.Steps) && !r.isNew(candidate) {
		return false
	}
	if pinned(best) && !slices.ContainsFunc(candidate.Steps, func(s draft.Step) bool { return s.ID == best.Step }) {
		return false
	}
	// One failure could be luck, and a plan that fails only by luck is no use in a ticket.
	needed := 2
	switch {
	case best.Status == report.Timeout:
		needed = 1
	case candidate.Loops() < best.Plan.Loops():
		needed = 4
	case best.Status == report.Fail && r.tries == 1 && !slices.ContainsFunc(candidate.Steps, draft.Step.Hurries):
		needed = 1
	}
	run := r.Runner.Run
	if r.alone {
		run = r.Runner.RunAlone
	}
	for passes := 0; passes < r.tries && r.ctx.Err() == nil; {
		r.OnProgress(best.Plan)
		o := run(r.ctx, candidate)
		// A certain fault must not be traded for a failure that the specification may allow.
		if o.Symptom != best.Symptom || pinned(best) && o.Step != best.Step || o.Unclear && !best.Unclear {
			passes++
		} else if needed--; needed == 0 {
			r.found = append(r.found, Failure{Plan: candidate, Outcome: o})
			return true
		}
	}
	return false
}

// pinned reports whether the failure belongs to its step. A crash or a hang meets whichever step
// waits next, and an overlap may be taken apart.
func pinned(f Failure) bool {
	dies := f.Status == report.Crash || f.Status == report.Timeout
	inOverlap := slices.ContainsFunc(f.Plan.Steps, func(s draft.Step) bool { return s.ID == f.Step && s.Verb() == "overlap" })
	return f.Step != 0 && !inOverlap && (!dies || !slices.ContainsFunc(f.Plan.Steps, draft.Step.Hurries))
}
