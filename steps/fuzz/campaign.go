package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/generate"
	"github.com/clplan/clplan/steps/internal/trait"
)

// Campaign is a search on one device. A plan follows from its number, Seed, Verbs, Invalid, Memory, the devices and the formats.
type Campaign struct {
	Seed uint64
	// Verbs narrows the choice of steps, unless it is empty.
	Verbs []string
	// Invalid adds to each plan a few calls that the driver must refuse.
	Invalid bool
	Device  device.Info
	// Others join Device in some plans. They must be the first other devices of its platform.
	Others []device.Info
	// Memory is the most bytes that the objects of all the running plans may take together. With 0, it is a quarter
	// of the device's memory or of the host's, whichever is less, and at most 4.25 GiB.
	Memory int64
	// Readable and Writable are the formats that kernels can read, and write, in each type of image.
	Readable, Writable map[device.ImageType][]device.Format
	// Plans are run from First to Last, until Duration is over. A Duration of 0 is no limit.
	First, Last int
	Duration    time.Duration
	// ReduceFor bounds each reduction. FailFast ends the search after the first.
	ReduceFor time.Duration
	FailFast  bool
	// Known are plans of faults. The suspect steps of those that fail are left out of most plans or all, and a
	// failure that one of them explains is only counted.
	Known []*plan.Case
	// From, unless it is empty, has the plans be variants of these cases, in turn. Before them, the first case
	// that fails is searched for the edges of its fault, for at most Duration too.
	From []*plan.Case
}

// Observer follows a campaign. An error from it ends the search. Its methods are called one at a time.
type Observer interface {
	// Working is told what takes the time now, if that is not a generated plan.
	Working(sofar *Summary, activity string)
	// Passed is called after each plan that passes, and after the release of each runner's last context.
	// The runner of that plan does nothing more until it returns.
	Passed(number int)
	// Found hears of a failure before it is reduced, so that nothing can lose it. It then hears of the
	// group once more, or Merged does if the failure turns out to belong to an earlier group.
	Found(*Group) error
	Merged(*Group) error
}

// Summary is what a campaign has found.
type Summary struct {
	Passed, Skipped, Failed int
	// SkipReason is why the first of the skipped plans was skipped, of those for which that is known.
	SkipReason string
	// Trimmed counts the plans that ran without steps that are known to fail or stall.
	Trimmed int
	// OutOfMemory counts those of the skipped plans in which memory ran out.
	OutOfMemory int
	// KnownFailed counts the known plans that failed.
	KnownFailed int
	// KnownFaults describes them.
	KnownFaults []KnownFault
	// Stalls says that the driver waits behind unset user events, which it may.
	Stalls bool
	Groups []*Group
	// Edges is nil unless a case in From failed.
	Edges *Edges
}

// Verbs lists the verbs that generated plans are made of.
func Verbs() []string { return generate.Verbs() }

func (c *Campaign) generator() (*generate.Generator, error) {
	g := &generate.Generator{
		Language: edit.NewLanguage(generate.DataSeed),
		Seed:     c.Seed,
		Verbs:    c.Verbs,
		Device:   c.Device,
		Others:   c.Others,
		Memory:   c.memoryBudget(),
		Readable: c.Readable,
		Writable: c.Writable,
	}
	if !g.CanCreate() {
		return nil, fmt.Errorf("%w has the objects that --verbs asks for", device.ErrNone)
	}
	return g, nil
}

// Plan is the text of the plan with a number. The error is [device.ErrNone] if Verbs allows no object that the device has.
func (c *Campaign) Plan(number int) (string, error) {
	g, err := c.generator()
	if err != nil {
		return "", err
	}
	source, err := c.planSource(g)
	if err != nil {
		return "", err
	}
	return source(number).Text(), nil
}

// search is one run of a campaign.
type search struct {
	*Campaign
	Summary
	generator *generate.Generator
	// source gives the plan with a number.
	source   func(int) edit.Plan
	observer Observer
	jobs     []*job
	// job is the one whose plan is being judged.
	*job
	// sample holds the traits of many generated steps, once they are needed.
	sample []trait.Set
	// alwaysStalls says that the plainest wait for a user event stalls. stalledPlans counts the generated plans that did.
	alwaysStalls bool
	stalledPlans int
	// unwanted is all that the jobs read of what has been found.
	unwanted atomic.Pointer[unwanted]
}

// Run searches until a limit is reached or ctx ends. The runner must run plans with the seed 1, as clplan run does
// by default. Even with an error, the summary has all that was found.
func (c *Campaign) Run(ctx context.Context, runner Runner, observer Observer) (Summary, error) {
	return c.RunJobs(ctx, []Runner{runner}, observer)
}

// RunJobs is Run with several runners at a time. They take the plans in turn, and the first runner takes plan First.
// Failures are looked into in the order of their plans' numbers, whichever runner is ahead.
func (c *Campaign) RunJobs(ctx context.Context, runners []Runner, observer Observer) (Summary, error) {
	s := &search{Campaign: c, observer: &oneAtATime{observer: observer}}
	shared := c.newBudget()
	for i, runner := range runners {
		defer runner.Stop()
		s.jobs = append(s.jobs, newJob(runner, c.First+i))
		s.jobs[i].bench.budget = shared
	}
	if len(s.jobs) == 0 {
		return Summary{}, errors.New("a campaign needs a runner")
	}
	s.job = s.jobs[0]
	var err error
	s.generator, err = c.generator()
	if err == nil {
		s.source, err = c.planSource(s.generator)
	}
	if err != nil {
		return Summary{}, err
	}
	err = s.run(ctx)
	return s.Summary, err
}

func (s *search) run(ctx context.Context) error {
	started := time.Now()
	s.alwaysStalls = s.driverStalls(ctx)
	s.Stalls = s.alwaysStalls
	if err := s.runKnown(ctx); err != nil {
		return err
	}
	left := s.Duration - time.Since(started)
	if err := s.findEdges(ctx); err != nil {
		return err
	}
	starting, stop := context.WithCancel(ctx)
	defer stop()
	if s.Duration > 0 {
		defer time.AfterFunc(left, stop).Stop()
	}
	if s.FailFast && len(s.Groups) > 0 {
		stop()
	}
	s.updateUnwanted()
	for i, j := range s.jobs {
		j.bench.skipsUnclear = true
		go s.work(ctx, starting, j, s.First+i)
	}
	if err := s.judgeInTurn(ctx, stop); err != nil {
		return err
	}
	return s.releaseJobs(ctx)
}

// judgeInTurn takes the jobs' trials in the order of their numbers, until every job has stopped.
func (s *search) judgeInTurn(ctx context.Context, stopJobs func()) (err error) {
	isOver := false
	for working := true; working; {
		working = false
		for _, j := range s.jobs {
			t, open := <-j.trials
			if !open {
				if j.bench.broken != nil {
					stopJobs()
				}
				continue
			}
			working = true
			if !isOver {
				s.job = j
				err = s.judge(ctx, t)
				isOver = err != nil || s.FailFast && len(s.Groups) > 0
			} else if t.outcome.Failed() {
				j.bench.runner.Stop() // its release could only show the same damage
			}
			if isOver {
				stopJobs()
			}
			if t.outcome.Failed() {
				s.updateUnwanted()
				j.judged <- struct{}{}
			}
		}
	}
	return err
}

// releaseJobs ends each job's process, where damage from any of its plans may show.
func (s *search) releaseJobs(ctx context.Context) (broken error) {
	for _, j := range s.jobs {
		s.job = j
		outcome := j.bench.release(ctx)
		switch {
		case j.last.plan.Language == nil: // none of its plans was judged
		case outcome.Failed():
			if err := s.investigate(ctx, j.last.number, j.last.plan, outcome); err != nil {
				return err
			}
		default:
			s.observer.Passed(j.last.number)
		}
		broken = cmp.Or(broken, j.bench.broken)
	}
	return broken
}

// driverStalls finds out in a second what would otherwise take a whole timeout.
func (s *search) driverStalls(ctx context.Context) bool {
	const probe = `steps:
  - create-buffer: {name: buffer, size: 4}
  - create-event: gate
  - {write: {to: buffer}, wait-for: gate, sync: none}
`
	defer s.bench.runner.Stop()
	result, _ := s.bench.runner.Run(ctx, probe, time.Second) // the next run meets the same error
	return slices.ContainsFunc(result.Findings, func(f report.Finding) bool { return f.Kind == report.KindStall })
}

func (s *search) judge(ctx context.Context, t trial) error {
	s.observer.Working(&s.Summary, "")
	s.last = t
	if t.trimmed {
		s.Trimmed++
	}
	switch {
	case t.interrupted:
	case t.outcome.Kind == report.KindStall:
		s.Skipped++
		s.Stalls = true
		s.stalledPlans++
		s.endedProcess(t.number)
	case t.outcome.Reason == outOfMemory:
		s.Skipped++
		s.OutOfMemory++
		s.endedProcess(t.number)
	case t.outcome.Failed():
		s.Failed++
		return s.explain(ctx, t.number, t.plan, t.outcome)
	case t.passed():
		s.Passed++
	default:
		s.Skipped++
		s.SkipReason = cmp.Or(s.SkipReason, t.outcome.Reason)
	}
	return nil
}

// endedProcess notes that the job's plans after this one run in a new process.
func (s *search) endedProcess(number int) { s.firstInProcess = number + len(s.jobs) }

// updateUnwanted has the jobs take out of most plans the steps that have failed often. They cost
// a new context or a new process each time, and hide whatever follows them.
func (s *search) updateUnwanted() {
	const often = 5
	u := &unwanted{always: s.avoided()}
	for _, known := range s.KnownFaults {
		u.mostly = append(u.mostly, known.suspect)
	}
	// A stall costs a whole timeout. But a driver that stalls once in thousands of plans may have faults in the rest.
	const mostStalls = 3
	switch userEvents := (trait.Set{"create-event"}); {
	case s.alwaysStalls || s.stalledPlans >= mostStalls:
		u.always = append(u.always, userEvents)
	case s.Stalls:
		u.mostly = append(u.mostly, userEvents)
	}
	for _, g := range s.Groups {
		if g.failure.TookTimeout() {
			u.always = append(u.always, g.suspect)
		} else if g.Plans >= often && len(s.From) == 0 { // a variant is of little use without that step
			u.mostly = append(u.mostly, g.suspect)
		}
	}
	s.unwanted.Store(u)
}
