package fuzz

import (
	"context"
	"slices"
	"sync"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/reduce"
	"github.com/clplan/clplan/steps/internal/trait"
)

// job runs its share of a search's plans, in one process at a time. Of N jobs, each takes every Nth plan,
// so that the same command gives each process the same history.
//
// A job runs ahead of the judging while its plans pass. After a failure it waits, and the search uses its bench.
type job struct {
	bench *bench
	// trials is closed once the job has stopped. judged lets it go on after a failure.
	trials chan trial
	judged chan struct{}
	// firstInProcess is the first plan that the job's process has run, and last is the latest that was judged.
	firstInProcess int
	last           trial
}

// trial is a generated plan as it ran, and how it ended.
type trial struct {
	number  int
	plan    edit.Plan
	trimmed bool
	outcome reduce.Outcome
	// interrupted says that the plan was cut short before anything failed.
	interrupted bool
}

func (t trial) passed() bool {
	return !t.interrupted && t.outcome.Status == report.Pass
}

func newJob(runner Runner, first int) *job {
	const mostAhead = 64
	return &job{
		bench:          &bench{runner: runner, prefersWrongData: true},
		trials:         make(chan trial, mostAhead),
		judged:         make(chan struct{}, 1),
		firstInProcess: first,
	}
}

// work runs a job's plans from first on. It starts none once starting has ended, and cuts one short when ctx does.
func (s *search) work(ctx, starting context.Context, j *job, first int) {
	defer close(j.trials)
	for t := range s.generateAhead(starting, first) {
		if starting.Err() != nil || j.bench.broken != nil {
			return
		}
		t.plan, t.trimmed = s.unwanted.Load().trim(t.number, t.plan)
		t.outcome.Status = report.Skip
		if len(t.plan.Steps) > 0 {
			t.outcome = j.bench.Run(ctx, t.plan)
			t.interrupted = ctx.Err() != nil && !t.outcome.Failed()
		}
		if t.passed() {
			s.observer.Passed(t.number)
		}
		j.trials <- t
		if t.outcome.Failed() {
			<-j.judged
		}
	}
}

// generateAhead works while the device is busy.
func (s *search) generateAhead(ctx context.Context, first int) <-chan trial {
	plans := make(chan trial, 16)
	go func() {
		defer close(plans)
		for number := first; number <= s.Last; number += len(s.jobs) {
			select {
			case plans <- trial{number: number, plan: s.source(number)}:
			case <-ctx.Done():
				return
			}
		}
	}()
	return plans
}

// unwanted is the traits of the steps that the search wants left out. The jobs share it, so it is replaced and never changed.
type unwanted struct{ always, mostly []trait.Set }

// trim takes the unwanted steps out of a plan, and reports whether it had any.
func (u *unwanted) trim(number int, p edit.Plan) (edit.Plan, bool) {
	const wholeEvery = 16
	traits := u.always
	if number%wholeEvery != 0 {
		traits = slices.Concat(u.always, u.mostly)
	}
	if len(traits) == 0 {
		return p, false
	}
	ids := trait.Matching(p, traits...)
	if len(ids) == 0 {
		return p, false
	}
	rest, valid := p.Drop(ids...).Mend(p)
	if !valid {
		rest.Steps = nil
	}
	return rest, true
}

// oneAtATime keeps the jobs' calls to an observer apart.
type oneAtATime struct {
	lock     sync.Mutex
	observer Observer
}

func (o *oneAtATime) Working(sofar *Summary, activity string) {
	o.lock.Lock()
	defer o.lock.Unlock()
	o.observer.Working(sofar, activity)
}

func (o *oneAtATime) Passed(number int) {
	o.lock.Lock()
	defer o.lock.Unlock()
	o.observer.Passed(number)
}

func (o *oneAtATime) Found(g *Group) error {
	o.lock.Lock()
	defer o.lock.Unlock()
	return o.observer.Found(g)
}

func (o *oneAtATime) Merged(g *Group) error {
	o.lock.Lock()
	defer o.lock.Unlock()
	return o.observer.Merged(g)
}
