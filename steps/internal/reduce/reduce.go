// Package reduce makes a failing plan smaller for as long as it stays valid and fails in the same way.
// It knows what a step does only by the roles of its arguments, so a new verb needs no change here.
package reduce

import (
	"context"
	"slices"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// Runner runs plans on one device.
type Runner interface {
	// Run runs a plan in the process that has run the last ones, which is quick.
	Run(context.Context, edit.Plan) Outcome
	// RunAlone runs a plan in a process of its own.
	RunAlone(context.Context, edit.Plan) Outcome
}

// Failure is a plan and how it failed.
type Failure struct {
	Plan edit.Plan
	Outcome
	// It failed so in Failed of Runs runs, each in a process of its own.
	Failed, Runs int
}

// Confirm runs a plan alone, so that no earlier plan can have a part in it, until it has shown a
// symptom enough or had a fair chance to. Failed is 0 if it never did.
func Confirm(ctx context.Context, runner Runner, p edit.Plan, seen Outcome, mostRuns int) Failure {
	f := Failure{Plan: p, Outcome: seen}
	enough := 2
	if seen.TookTimeout() { // each takes long
		enough = 1
	}
	for f.Failed < enough && f.Runs < mostRuns {
		outcome := runner.RunAlone(ctx, p)
		if ctx.Err() != nil {
			break
		}
		f.Runs++
		if outcome.Symptom == seen.Symptom {
			f.Outcome = outcome
			f.Failed++
		}
	}
	return f
}

// Reduce returns the smallest plan that it finds before searching ends. That is then confirmed alone, unless ctx
// has ended too. progress hears of the smallest plan so far, before each run.
func Reduce(ctx, searching context.Context, runner Runner, f Failure, progress func(edit.Plan)) Failure {
	// A process that has run many plans is quick, but may not behave as a new one does.
	s := search{ctx: searching, runner: runner, alone: f.Late, progress: progress, pass: (*search).shrink}
	smallest, held := s.run(ctx, f)
	if !held && !s.alone {
		s.alone = true
		smallest, _ = s.run(ctx, smallest)
	}
	return smallest
}

// search is one attempt to reduce a failure.
type search struct {
	ctx      context.Context
	runner   Runner
	alone    bool
	progress func(edit.Plan)
	// pass goes once through the edits.
	pass func(*search)
	// found lists the plans that failed, each smaller than the last.
	found []Failure
	tried map[string]bool
	// tries is how often a candidate may pass before it counts as passing.
	tries int
}

// run returns the smallest plan that also fails alone. held says that this is the smallest of all.
func (s *search) run(confirming context.Context, f Failure) (smallest Failure, held bool) {
	const mostTries = 20
	s.found = []Failure{f}
	s.tried = map[string]bool{f.Plan.Text(): true}
	s.tries = 1
	if f.Failed < f.Runs {
		s.tries = min(3*f.Runs/max(f.Failed, 1), mostTries)
	}
	for known := 0; known < len(s.found) && s.ctx.Err() == nil; {
		known = len(s.found)
		s.pass(s)
	}
	// This goes back from the smallest plan in ever longer strides.
	for back := 1; back < len(s.found); back *= 2 {
		last := s.found[len(s.found)-back]
		confirmed := Confirm(confirming, s.runner, last.Plan, last.Outcome, max(2*s.tries, 6))
		if confirmed.Failed > 0 || confirming.Err() != nil {
			return confirmed, back == 1
		}
	}
	return f, len(s.found) == 1 && s.tries == 1
}

func (s *search) best() Failure { return s.found[len(s.found)-1] }

// A planEdit offers smaller plans to try, the boldest first, until try reports that it needs no more.
type planEdit func(f Failure, try func(edit.Plan) bool) bool

// A stepEdit lists the lists of steps that may stand in the place of a step, the boldest first.
type stepEdit func(edit.Plan, edit.Step) [][]edit.Step

// shrink tries each kind of edit, those that gain most first.
func (s *search) shrink() {
	s.exhaust(fewerLoops, oneDevice, dropUnrelated, dropRuns, earlierCheck, dropEverywhere)
	s.exhaustOnEachStep(dropStep, plainerVerb, dropParts)
	s.exhaust(fewerViews, plainerFormats, plainerTypes, smallerEverywhere)
	s.exhaustOnEachStep(smallerNumbers)
	s.exhaust(dropParams)
}

// exhaust makes each edit for as long as it gains anything.
func (s *search) exhaust(edits ...planEdit) {
	try := func(candidate edit.Plan) bool { return s.ctx.Err() != nil || s.take(candidate) }
	for _, offer := range edits {
		for gained := true; gained && s.ctx.Err() == nil; {
			gained = offer(s.best(), try)
		}
	}
}

// exhaustOnEachStep goes from the last step to the first, so that an object shrinks after what is done with it.
func (s *search) exhaustOnEachStep(edits ...stepEdit) {
	for _, alternatives := range edits {
		for _, id := range slices.Backward(edit.IDs(s.best().Plan.All())) {
			s.exhaust(func(f Failure, try func(edit.Plan) bool) bool {
				step, found := f.Plan.Find(id)
				return found && slices.ContainsFunc(alternatives(f.Plan, step), func(with []edit.Step) bool {
					return try(f.Plan.Replace(id, with...))
				})
			})
		}
	}
}

func (s *search) isNew(p edit.Plan) bool {
	text := p.Text()
	wasTried := s.tried[text]
	s.tried[text] = true
	return !wasTried
}

// take makes a candidate the best plan, if it is valid and fails as that does.
func (s *search) take(offered edit.Plan) bool {
	best := s.best()
	if !s.isNew(offered) {
		return false
	}
	candidate, valid := offered.Mend(best.Plan)
	if !valid || len(candidate.All()) < len(offered.All()) && !s.isNew(candidate) {
		return false
	}
	sameStep := best.belongsToStep()
	if _, found := candidate.Find(best.Step); sameStep && !found {
		return false
	}
	run := s.runner.Run
	if s.alone {
		run = s.runner.RunAlone
	}
	needed := s.failuresNeeded(candidate)
	for passes := 0; passes < s.tries && s.ctx.Err() == nil; {
		s.progress(best.Plan)
		outcome := run(s.ctx, candidate)
		// A certain fault must not be traded for a failure that the specification may allow.
		isWeaker := outcome.Unclear && !best.Unclear
		if outcome.Symptom != best.Symptom || sameStep && outcome.Step != best.Step || isWeaker {
			passes++
			continue
		}
		needed--
		if needed == 0 {
			s.found = append(s.found, Failure{Plan: candidate, Outcome: outcome})
			return true
		}
	}
	return false
}

// failuresNeeded is more than 1 where a failure could be luck. A plan that fails only by luck is no use in a ticket.
func (s *search) failuresNeeded(candidate edit.Plan) int {
	best := s.best()
	switch {
	case best.TookTimeout():
		return 1
	case candidate.Loops() < best.Plan.Loops():
		return 4
	case best.Status == report.Fail && s.tries == 1 && !candidate.IsAsync():
		return 1
	}
	return 2
}

// belongsToStep reports whether a smaller plan must fail at the same step. While commands are pending, a crash or
// a hang meets whichever step waits next. A step that holds others may be taken apart.
func (f Failure) belongsToStep() bool {
	step, found := f.Plan.Find(f.Step)
	dies := f.Status == report.Crash || f.Status == report.Timeout
	return found && !step.Has(syntax.Steps) && (!dies || !f.Plan.IsAsync())
}
