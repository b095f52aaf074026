package fuzz

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/generate"
	"github.com/clplan/clplan/steps/internal/trait"
)

// Campaign is a search on one device. A plan follows from its number, Seed, Verbs, Device and the formats.
type Campaign struct {
	Seed uint64
	// Verbs narrows the choice of steps, unless it is empty.
	Verbs  []string
	Device device.Info
	// Readable and Writable are the formats that kernels can read, and write, in each type of image.
	Readable, Writable map[device.ImageType][]device.Format
	// Plans are run from First to Last, until Duration is over. A Duration of 0 is no limit.
	First, Last int
	Duration    time.Duration
	// ReduceFor bounds each reduction. FailFast ends the search after the first.
	ReduceFor time.Duration
	FailFast  bool
	// Known are reduced plans. The suspect steps of those that fail are left out of every plan.
	Known []*plan.Case
}

// Observer follows a campaign. An error from it ends the search.
type Observer interface {
	// Working is told what takes the time now, if that is not a generated plan.
	Working(sofar *Summary, activity string)
	// Passed is called after each plan that passes, and after the release of the last context.
	Passed(number int)
	// Found hears of a failure before it is reduced, so that nothing can lose it. It then hears of the
	// group once more, or Merged does if the failure turns out to belong to an earlier group.
	Found(*Group) error
	Merged(*Group) error
}

// Summary is what a campaign has found.
type Summary struct {
	Passed, Skipped, Failed int
	// Trimmed counts the plans that ran without steps that are known to fail or stall.
	Trimmed int
	// KnownFailed counts the known plans that failed.
	KnownFailed int
	// Stalls says that the driver waits behind unset user events, which it may.
	Stalls bool
	Groups []*Group
}

// Verbs lists the verbs that generated plans are made of.
func Verbs() []string { return generate.Verbs() }

func (c *Campaign) generator() (*generate.Generator, error) {
	g := &generate.Generator{
		Language: edit.NewLanguage(generate.DataSeed),
		Seed:     c.Seed,
		Verbs:    c.Verbs,
		Device:   c.Device,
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
	return g.Plan(number).Text(), nil
}

// search is one run of a campaign.
type search struct {
	*Campaign
	Summary
	generator *generate.Generator
	bench     *bench
	observer  Observer
	// sample holds the traits of many generated steps, once they are needed.
	sample []trait.Set
	// avoided are the traits of steps that no plan keeps.
	avoided []trait.Set
	// firstInProcess is the first plan that the runner's process has run.
	firstInProcess int
}

// Run searches until a limit is reached or ctx ends. The runner must run plans with the seed 1, as clplan run does
// by default. Even with an error, the summary has all that was found.
func (c *Campaign) Run(ctx context.Context, runner Runner, observer Observer) (Summary, error) {
	defer runner.Stop()
	g, err := c.generator()
	if err != nil {
		return Summary{}, err
	}
	s := &search{Campaign: c, generator: g, bench: &bench{runner: runner, prefersWrongData: true}, observer: observer, firstInProcess: c.First}
	err = s.run(ctx)
	return s.Summary, err
}

func (s *search) run(ctx context.Context) error {
	started := time.Now()
	s.Stalls = s.driverStalls(ctx)
	if err := s.runKnown(ctx); err != nil {
		return err
	}
	ahead, stop := context.WithCancel(ctx)
	defer stop()
	number := s.First - 1
	last := edit.Plan{Language: s.generator.Language}
	for p := range s.generateAhead(ahead) {
		timeIsUp := s.Duration > 0 && time.Since(started) > s.Duration
		if ctx.Err() != nil || s.bench.broken != nil || timeIsUp || s.FailFast && len(s.Groups) > 0 {
			break
		}
		number++
		last = s.trim(number, p)
		if err := s.try(ctx, number, last); err != nil {
			return err
		}
	}
	if outcome := s.bench.release(ctx); outcome.Failed() {
		return s.investigate(ctx, number, last, outcome)
	}
	s.observer.Passed(number)
	return s.bench.broken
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

func (s *search) runKnown(ctx context.Context) error {
	defer s.bench.runner.Stop() // they may have damaged its process
	for _, known := range s.Known {
		s.observer.Working(&s.Summary, "running the known plans")
		p, err := s.generator.Language.Flatten(known)
		if err != nil {
			return err
		}
		if outcome := s.bench.Run(ctx, p); outcome.Failed() {
			s.avoided = append(s.avoided, s.suspect(p, outcome.Step))
			s.KnownFailed++
		}
	}
	return nil
}

// generateAhead works while the device is busy.
func (s *search) generateAhead(ctx context.Context) <-chan edit.Plan {
	plans := make(chan edit.Plan, 16)
	go func() {
		defer close(plans)
		for number := s.First; number <= s.Last; number++ {
			select {
			case plans <- s.generator.Plan(number):
			case <-ctx.Done():
				return
			}
		}
	}()
	return plans
}

func (s *search) try(ctx context.Context, number int, p edit.Plan) error {
	s.observer.Working(&s.Summary, "")
	if len(p.Steps) == 0 {
		s.Skipped++
		return nil
	}
	outcome := s.bench.Run(ctx, p)
	switch {
	case ctx.Err() != nil && !outcome.Failed():
	case outcome.Kind == report.KindStall:
		s.Skipped++
		s.Stalls = true
		s.firstInProcess = number + 1
	case outcome.Failed():
		s.Failed++
		return s.explain(ctx, number, p, outcome)
	case outcome.Status == report.Skip:
		s.Skipped++
	default:
		s.Passed++
		s.observer.Passed(number)
	}
	return nil
}

// trim takes out of most plans the steps that have failed often. They cost
// a new context or a new process each time, and hide whatever follows them.
func (s *search) trim(number int, p edit.Plan) edit.Plan {
	const often, wholeEvery = 5, 16
	unwanted := slices.Clone(s.avoided)
	if s.Stalls {
		unwanted = append(unwanted, trait.Set{"create-event"})
	}
	for _, g := range s.Groups {
		if g.Status == report.Timeout || g.Plans >= often && number%wholeEvery != 0 {
			unwanted = append(unwanted, g.suspect)
		}
	}
	ids := trait.Matching(p, unwanted...)
	if len(ids) == 0 {
		return p
	}
	s.Trimmed++
	rest, valid := p.Drop(ids...).Mend(p)
	if !valid {
		rest.Steps = nil
	}
	return rest
}
