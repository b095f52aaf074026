// Package fuzz looks for driver bugs with generated plans, and makes failing plans smaller.
// A [Campaign] is clplan fuzz, and a [Reducer] is clplan reduce. Neither touches a driver: a [Runner] does that.
package fuzz

import (
	"context"
	"slices"
	"time"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/reduce"
	"github.com/clplan/clplan/steps/internal/syntax"
	"github.com/clplan/clplan/steps/internal/trait"
)

// Runner runs plans on one device. Since drivers crash and hang, it should do so in another process.
type Runner interface {
	// Run runs the text of a plan with one case, in the process that ran the last one, or else in a new one.
	// A timeout other than 0 shortens the limit on each driver call. A result with no status counts as
	// interrupted. An error means that no plan can be run any more.
	Run(ctx context.Context, text string, timeout time.Duration) (report.Case, error)
	// Release has the process release its context and exit. Damage from any of its plans may show then.
	Release(ctx context.Context) report.Case
	// Stop ends the process at once, if there is one.
	Stop()
}

// Failure is a plan and how it failed.
type Failure struct {
	// Plan is the plan's text, and Steps counts its steps.
	Plan   string
	Steps  int
	Status report.Status
	Reason string
	// It failed so in Failed of Runs runs, each in a process of its own.
	Failed, Runs int
}

func describe(f reduce.Failure) Failure {
	return Failure{Plan: f.Plan.Text(), Steps: len(f.Plan.Steps), Status: f.Status, Reason: f.Reason, Failed: f.Failed, Runs: f.Runs}
}

// acceptance is the code of an invalid call that the driver has carried out, which may have damaged its heap.
const acceptance = "CL_SUCCESS"

// bench runs plans through a Runner, and says how each ended.
type bench struct {
	runner Runner
	// prefersWrongData takes wrong data, or an invalid call that was accepted, over the crash or hang that followed it.
	prefersWrongData bool
	// shortTimeout is for Run while a hang is reduced. RunAlone, which has the last word, never gives up early.
	shortTimeout time.Duration
	// skipsUnclear is for plans that may stray to where the specification is unclear: variants, and those that fail an event.
	skipsUnclear bool
	// avoided are the traits of steps whose plans are skipped.
	avoided []trait.Set
	// budget is set in a search, and not for reduce.
	budget *budget
	// broken is the runner's error, once there has been one. All plans are then skipped.
	broken error
}

func (b *bench) Run(ctx context.Context, p edit.Plan) reduce.Outcome {
	if p.Head.Has("cleanup") || p.Head.Has("max-growth") {
		return b.RunAlone(ctx, p) // it is about its process
	}
	if b.shortTimeout > 0 && p.Head.Has("timeout") { // which is how long a callback is waited for
		p.Head = p.Head.With("timeout", edit.Text("500ms"))
	}
	return b.run(ctx, p, b.shortTimeout)
}

func (b *bench) RunAlone(ctx context.Context, p edit.Plan) reduce.Outcome {
	b.runner.Stop()
	outcome := b.run(ctx, p, 0)
	late := b.release(ctx)
	if late.Failed() && !outcome.Failed() {
		return late
	}
	return outcome
}

func (b *bench) run(ctx context.Context, p edit.Plan, timeout time.Duration) reduce.Outcome {
	if b.budget == nil {
		return b.runNow(ctx, p, timeout)
	}
	return b.budget.spend(ctx, p, b.runner, func() reduce.Outcome { return b.runNow(ctx, p, timeout) })
}

func (b *bench) runNow(ctx context.Context, p edit.Plan, timeout time.Duration) reduce.Outcome {
	if len(b.avoided) > 0 && len(trait.Matching(p, b.avoided...)) > 0 {
		return reduce.Outcome{Symptom: reduce.Symptom{Status: report.Skip}}
	}
	var result report.Case
	if b.broken == nil {
		result, b.broken = b.runner.Run(ctx, p.Text(), timeout)
	}
	doesDamage := func(f report.Finding) bool { return f.Kind == report.KindWrongData || f.Code == acceptance }
	if b.prefersWrongData && slices.IndexFunc(result.Findings, doesDamage) == 0 && result.Status != report.Error {
		result.Status = report.Fail
	}
	outcome := reduce.OutcomeOf(p, result)
	if b.skipsUnclear && (outcome.Unclear && outcome.Kind != report.KindStall || mayOnlyBeSlow(p, outcome)) {
		b.runner.Stop() // it may have damaged the process all the same
		return reduce.Outcome{Symptom: reduce.Symptom{Status: report.Skip}}
	}
	if outcome.Code == acceptance {
		b.runner.Stop()
	}
	return outcome
}

// mayOnlyBeSlow reports whether a call has timed out that creates or moves a lot. A correct driver may take that long:
// Oclgrind needs over 10 s to create 128 MiB when it looks for races.
func mayOnlyBeSlow(p edit.Plan, outcome reduce.Outcome) bool {
	const leastSlow = 64 << 20
	step, _ := p.Find(outcome.Step)
	size, _ := step.Get(syntax.Size).Int()
	return outcome.Status == report.Timeout && size >= leastSlow
}

func (b *bench) release(ctx context.Context) reduce.Outcome {
	outcome := reduce.OutcomeOf(edit.Plan{}, b.runner.Release(ctx))
	outcome.Late = true
	return outcome
}

// reduce searches for a smaller plan for at most limit. complete says that nothing was left to try.
func (b *bench) reduce(ctx context.Context, f reduce.Failure, limit time.Duration, progress func(edit.Plan)) (smallest reduce.Failure, complete bool) {
	searching, stop := b.searching(ctx, f, limit)
	defer stop()
	smallest = reduce.Reduce(ctx, searching, b, f, progress)
	smallest = reduce.StateRelays(ctx, searching, b, smallest, progress)
	return smallest, searching.Err() == nil
}

// clarify makes a reduced plan plain to read. It has a limit of its own, so that a long reduction cannot crowd it out.
func (b *bench) clarify(ctx context.Context, f reduce.Failure, limit time.Duration, progress func(edit.Plan)) reduce.Failure {
	searching, stop := b.searching(ctx, f, limit)
	defer stop()
	return reduce.Clarify(ctx, searching, b, f, progress)
}

// searching starts a search among the plans that are like a failing one. stop ends it.
func (b *bench) searching(ctx context.Context, f reduce.Failure, limit time.Duration) (searching context.Context, stop func()) {
	searching, cancel := context.WithTimeout(ctx, limit)
	if f.TookTimeout() {
		b.shortTimeout = 3 * time.Second
	}
	return searching, func() {
		cancel()
		b.shortTimeout = 0
	}
}
