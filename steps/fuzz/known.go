package fuzz

import (
	"context"
	"slices"

	"github.com/clplan/clplan/plan"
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
	defer s.bench.runner.Stop() // they may have damaged its process
	for _, known := range s.Known {
		s.observer.Working(&s.Summary, "running the known plans")
		if err := s.learn(ctx, known); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) learn(ctx context.Context, known *plan.Case) error {
	p, err := s.generator.Language.Flatten(known)
	if err != nil {
		return err
	}
	f := reduce.Failure{Plan: p, Outcome: s.bench.Run(ctx, p)}
	if !f.Outcome.Failed() || f.Kind == report.KindStall {
		return nil
	}
	s.bench.runner.Stop() // a plan that fails from its damage would have steps left out for nothing
	s.KnownFailed++
	isInvalid := slices.ContainsFunc(p.All(), func(step edit.Step) bool { return step.Get(syntax.Expect).Has("error") })
	if len(p.All()) > mostStepsIfReduced && !isInvalid {
		f, _ = s.bench.reduce(ctx, f, s.ReduceFor, func(edit.Plan) {})
	}
	suspect := s.suspect(f.Plan, f.Step).Essence()
	fault := KnownFault{Case: known.ID, Suspect: suspect.String(), suspect: suspect}
	if f.Kind == report.KindWrongStatus && !isInvalid && !f.Plan.IsAsync() {
		fault.refusal = f.Code
	}
	s.KnownFaults = append(s.KnownFaults, fault)
	return nil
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
