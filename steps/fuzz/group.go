package fuzz

import (
	"context"
	"fmt"
	"slices"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/reduce"
	"github.com/clplan/clplan/steps/internal/trait"
)

// Group is the failures that have one cause, as far as can be told.
type Group struct {
	// Failure is the first of them, reduced.
	Failure
	// Number is that of the first plan, and Plans counts them all.
	Number, Plans int
	// Symptom is the way of failing, in a word or two.
	Symptom string
	// Suspect describes the step that is most likely at fault. It is empty until the plan is reduced.
	Suspect string
	// Doubt says why the plan may not be the one to blame, if it may not.
	Doubt string

	failure reduce.Failure
	suspect trait.Set
}

func (s *search) newGroup(number int, f reduce.Failure, doubt string) *Group {
	g := &Group{Number: number, Plans: 1, Doubt: doubt}
	g.setFailure(f)
	s.Groups = append(s.Groups, g)
	return g
}

func (g *Group) setFailure(f reduce.Failure) {
	g.failure = f
	g.Failure = describe(f)
	g.Symptom = symptomOf(f)
}

// symptomOf is the way of failing, in a word or two.
func symptomOf(f reduce.Failure) string {
	const longest = 40
	switch {
	case f.Status != report.Fail:
		return string(f.Status)
	case f.Kind == report.KindWrongData:
		return "wrong data"
	case f.Code != "":
		return f.Code
	case len(f.Message) > longest:
		return fmt.Sprintf("%.*s...", longest-3, f.Message)
	}
	return f.Message
}

// mayShowAs allows for a race, which has many faces, and for a stray write, which may crash whatever comes later.
func (g *Group) mayShowAs(s reduce.Symptom) bool {
	hasManyFaces := g.failure.Kind == report.KindWrongData && (g.failure.Plan.IsAsync() || s.Status == report.Crash)
	hasManyFaces = hasManyFaces || g.failure.Code == acceptance && s.Status == report.Crash
	return s == g.failure.Symptom || hasManyFaces && s.Status != report.Error
}

// covers reports whether another group is a special case of this one.
func (g *Group) covers(other *Group) bool {
	return g != other && g.failure.Symptom == other.failure.Symptom && other.suspect.Includes(g.suspect)
}

// explain finds the groups that a failure belongs to. It belongs to one if it has a fitting symptom and the suspect
// steps, and goes away or changes without them. What is left of the plan may then show another.
func (s *search) explain(ctx context.Context, number int, p edit.Plan, outcome reduce.Outcome) error {
	if outcome.Status == report.Crash || outcome.Status == report.Timeout {
		defer s.endedProcess(number)
	}
	for outcome.Failed() && outcome.Kind != report.KindStall {
		count, rest, after := s.knownCause(ctx, p, outcome)
		if count == nil {
			return s.investigate(ctx, number, p, outcome)
		}
		*count++
		p = rest
		outcome = after
	}
	return nil
}

// knownCause returns the count of the known fault or the group that explains a failure, if one does, with the rest
// of the plan and how that ends.
func (s *search) knownCause(ctx context.Context, p edit.Plan, outcome reduce.Outcome) (*int, edit.Plan, reduce.Outcome) {
	type cause struct {
		count   *int
		suspect trait.Set
	}
	var causes []cause
	for i, known := range s.KnownFaults {
		if known.refusal != "" && known.refusal == outcome.Code {
			causes = append(causes, cause{&s.KnownFaults[i].Explains, known.suspect})
		}
	}
	for _, g := range s.Groups {
		if g.mayShowAs(outcome.Symptom) {
			causes = append(causes, cause{&g.Plans, g.suspect})
		}
	}
	for _, c := range causes {
		ids := trait.Matching(p, c.suspect)
		if len(ids) == 0 {
			continue
		}
		rest, valid := p.Drop(ids...).Mend(p)
		if !valid {
			return c.count, rest, reduce.Outcome{Symptom: reduce.Symptom{Status: report.Skip}}
		}
		after := s.bench.Run(ctx, rest)
		if ctx.Err() == nil && (after.Symptom != outcome.Symptom || after.Step != outcome.Step) {
			return c.count, rest, after
		}
	}
	return nil, p, outcome
}

// investigate confirms and reduces a failure that no group explains.
func (s *search) investigate(ctx context.Context, number int, p edit.Plan, outcome reduce.Outcome) error {
	seen := reduce.Failure{Plan: p, Outcome: outcome}
	g := s.newGroup(number, seen, "It has not been run alone, or reduced.")
	if err := s.observer.Found(g); err != nil {
		return err
	}
	defer s.endedProcess(number)
	s.observer.Working(&s.Summary, fmt.Sprintf("confirming plan %d", number))
	f := s.confirm(ctx, p, outcome)
	if ctx.Err() != nil || s.bench.broken != nil {
		return nil
	}
	if f.Failed == 0 {
		if err := s.remove(g); err != nil {
			return err
		}
		return s.noteUnrepeated(number, seen)
	}
	progress := func(best edit.Plan) {
		s.observer.Working(&s.Summary, fmt.Sprintf("reducing plan %d, now %d steps", number, len(best.Steps)))
	}
	f = s.reduceNew(ctx, f, progress)
	g.setFailure(f)
	g.suspect = s.suspect(f.Plan, f.Step)
	g.Suspect = g.suspect.String()
	g.Doubt = ""
	if at := slices.IndexFunc(s.Groups, func(earlier *Group) bool { return earlier.covers(g) }); at >= 0 {
		s.Groups[at].Plans++
		return s.remove(g)
	}
	// Other failures are compared with the smallest plan. People get the clearest.
	g.Failure = describe(s.bench.clarify(ctx, f, s.ReduceFor, progress))
	return s.takeIn(g)
}

// takeIn has a new group take in the earlier ones that it covers.
func (s *search) takeIn(g *Group) error {
	err := s.observer.Found(g)
	for _, narrower := range slices.Clone(s.Groups) {
		if err == nil && g.covers(narrower) {
			g.Plans += narrower.Plans
			err = s.remove(narrower)
		}
	}
	return err
}

func (s *search) remove(g *Group) error {
	s.Groups = slices.DeleteFunc(s.Groups, func(other *Group) bool { return other == g })
	return s.observer.Merged(g)
}

// confirm gives a race many loops to show in, unless one will do.
func (s *search) confirm(ctx context.Context, p edit.Plan, outcome reduce.Outcome) reduce.Failure {
	const manyLoops = 200
	f := reduce.Confirm(ctx, s.bench, p, outcome, 2)
	if f.Failed > 1 || outcome.TookTimeout() {
		return f
	}
	if looped, valid := p.Merged().WithLoops(manyLoops).Mend(p); valid {
		if often := reduce.Confirm(ctx, s.bench, looped, outcome, 4); often.Failed > 0 {
			return often
		}
	}
	return f
}

// noteUnrepeated keeps a failure that its plan does not show alone: a rare race, or damage from an earlier plan.
func (s *search) noteUnrepeated(number int, f reduce.Failure) error {
	for _, g := range s.Groups {
		if g.suspect == nil && g.failure.Symptom == f.Symptom {
			g.Plans++
			return nil
		}
	}
	doubt := "Plan %d does not show this alone. It is a rare race, or damage done in the same process since plan %d."
	if len(s.jobs) > 1 {
		doubt += fmt.Sprintf(" That process ran one plan in every %d.", len(s.jobs))
	}
	isInnocent := f.Status == report.Crash || f.Late // most likely
	if isInnocent {
		f.Plan.Steps = nil
	}
	g := s.newGroup(number, f, fmt.Sprintf(doubt, number, min(s.firstInProcess, number)))
	if isInnocent {
		return nil
	}
	return s.observer.Found(g)
}

func (s *search) suspect(p edit.Plan, failing int) trait.Set {
	const samplePlans = 200
	if s.sample == nil {
		for number := range samplePlans {
			s.sample = append(s.sample, trait.OfSteps(s.generator.Plan(1+number))...)
		}
	}
	return trait.Suspect(p, failing, s.sample)
}
