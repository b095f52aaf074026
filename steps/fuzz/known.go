package fuzz

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/reduce"
	"github.com/clplan/clplan/steps/internal/syntax"
	"github.com/clplan/clplan/steps/internal/trait"
)

// mostStepsIfReduced is the length of the longest plan that is taken as it is. A longer one is reduced first.
const mostStepsIfReduced = 8

// KnownFault is a known plan that fails on the device.
type KnownFault struct {
	// Case is the id of its case. Suspect describes the steps that are left out for it.
	Case, Suspect string
	// Explains counts the failures of generated plans that it has caused.
	Explains int

	suspect trait.Set
	// refusal is the error code, if the fault is that a valid call is refused. That does no harm and is easy to tell from
	// other failures, so some plans keep the suspect step, in which a new fault may then show.
	refusal string
}

// runKnown finds out which of the known plans fail, and which steps to leave out for them.
func (s *search) runKnown(ctx context.Context) error {
	known := make([]reduce.Failure, len(s.Known))
	for i, c := range s.Known {
		var err error
		known[i].Plan, err = s.generator.Language.Flatten(c)
		if err != nil {
			return err
		}
		s.observer.Working(&s.Summary, "running the known plans")
	}
	shareOut(ctx, s.jobs, len(known), func(b *bench, i int) {
		if hasInvalidCall(known[i].Plan) && !s.Invalid && len(s.From) == 0 { // no plan will have one
			return
		}
		known[i].Outcome = runUntilFailure(ctx, b, known[i].Plan)
		if known[i].Outcome.Failed() {
			b.runner.Stop() // a plan that fails from its damage would have steps left out for nothing
		}
	})
	defer s.bench.runner.Stop()
	for i, f := range known {
		// A plan that is about an unclear point shows no fault. If it fails in another way, that is a new one.
		f.Unclear = f.Unclear || strings.HasPrefix(s.Known[i].Plan().Description(), "(unclear")
		if f.Status != "" && f.Outcome.Failed() && f.Kind != report.KindStall {
			s.learn(ctx, s.Known[i].ID, f)
		}
	}
	return nil
}

// runUntilFailure gives a plan with threads several tries, and one with loops two, or more if they are quick.
// If its race did not show, the search would report it as new.
func runUntilFailure(ctx context.Context, b *bench, p edit.Plan) reduce.Outcome {
	const triesForRace, quickTry = 4, 300 * time.Millisecond
	hasThreads := len(trait.Matching(p, trait.Set{"threads"})) > 0
	for tries := 1; ; tries++ {
		started := time.Now()
		outcome := b.Run(ctx, p)
		isQuick := tries == 1 || time.Since(started) < quickTry // the first may have had to start a process
		mayRace := hasThreads || p.Loops() > 1 && isQuick
		if !mayRace || tries == triesForRace || outcome.Status != report.Pass {
			return outcome
		}
	}
}

// shareOut has the jobs do so many pieces of work, unless ctx ends. It then stops their processes, which may be damaged.
func shareOut(ctx context.Context, jobs []*job, pieces int, work func(b *bench, piece int)) {
	var taken atomic.Int64
	var working sync.WaitGroup
	for _, j := range jobs {
		working.Go(func() {
			defer j.bench.runner.Stop()
			for piece := int(taken.Add(1)) - 1; piece < pieces && ctx.Err() == nil; piece = int(taken.Add(1)) - 1 {
				work(j.bench, piece)
			}
		})
	}
	working.Wait()
}

func (s *search) learn(ctx context.Context, id string, f reduce.Failure) {
	p := f.Plan
	s.KnownFailed++
	if f.Unclear { // no plan strays there, and the plans that are merely like it are worth running
		return
	}
	isInvalid := hasInvalidCall(p)
	if len(p.All()) > mostStepsIfReduced && !isInvalid {
		f, _ = s.bench.reduce(ctx, f, s.ReduceFor, func(edit.Plan) {})
	}
	suspect := s.suspect(f.Plan, f.Step).Essence()
	fault := KnownFault{Case: id, Suspect: suspect.String(), suspect: suspect}
	// A command that fails after it has been accepted may leave the driver in any state.
	isRefusal := f.Kind == report.KindWrongStatus && !strings.Contains(f.Message, "was accepted")
	if isRefusal && !isInvalid && !f.Plan.IsAsync() {
		fault.refusal = f.Code
	}
	s.KnownFaults = append(s.KnownFaults, fault)
}

func hasInvalidCall(p edit.Plan) bool {
	return slices.ContainsFunc(p.All(), func(step edit.Step) bool { return step.Get(syntax.Expect).Has("error") })
}

// avoided lists the suspects that no plan keeps. Their faults may damage the process, or show in many ways.
func (s *search) avoided() (suspects []trait.Set) {
	for _, known := range s.KnownFaults {
		if known.refusal == "" {
			suspects = append(suspects, known.suspect)
		}
	}
	return suspects
}

// reduceNew reduces a failure, but not to a plan with an avoided step. That would trade it for a known fault.
func (s *search) reduceNew(ctx context.Context, f reduce.Failure, progress func(edit.Plan)) reduce.Failure {
	s.bench.avoided = s.avoided()
	defer func() { s.bench.avoided = nil }()
	f, _ = s.bench.reduce(ctx, f, s.ReduceFor, progress)
	return f
}
