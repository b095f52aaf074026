package fuzz

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/generate"
	"github.com/clplan/clplan/steps/internal/reduce"
	"github.com/clplan/clplan/steps/internal/syntax"
	"github.com/clplan/clplan/steps/internal/trait"
	"github.com/clplan/clplan/steps/internal/vary"
)

// Edges says which values a fault needs.
type Edges struct {
	// Failure is the plan whose values were changed. WasReduced says that it is not the case as it was given.
	Failure
	Case       string
	WasReduced bool
	// Values are those for which another could be tried. Complete says that there was time for all.
	Values   []Edge
	Complete bool
}

// Edge is how a plan ends with other values in the place of one.
type Edge struct {
	// Step is a step's number and verb. Name is as in "size[1]", and Now is the value that the plan has.
	Step, Name, Now string
	// Fails describes the values with which it fails as it does now, and Passes those with which it passes.
	Fails, Passes string
	// Otherwise describes the values for each other symptom.
	Otherwise map[string]string
}

// planSource gives the plan with a number.
func (c *Campaign) planSource(g *generate.Generator) (func(int) edit.Plan, error) {
	valid, err := c.validPlans(g)
	if !c.Invalid {
		return valid, err
	}
	return func(number int) edit.Plan { return g.WithInvalidCalls(valid(number), number) }, err
}

// validPlans gives a variant of one of the cases in From, which take turns, or else a generated one.
func (c *Campaign) validPlans(g *generate.Generator) (func(int) edit.Plan, error) {
	if len(c.From) == 0 {
		return g.Plan, nil
	}
	var originals []edit.Plan
	for _, from := range c.From {
		p, err := g.Language.Flatten(from)
		if err != nil {
			return nil, err
		}
		originals = append(originals, vary.WithPatterns(p))
	}
	return func(number int) edit.Plan {
		return vary.Variant(originals[(number-1)%len(originals)], c.Readable, rand.New(rand.NewPCG(c.Seed, uint64(number))))
	}, nil
}

// findEdges looks for the first case in From that fails, and for the edges of its fault. Each takes at most Duration.
func (s *search) findEdges(ctx context.Context) error {
	limited, stop := s.limited(ctx)
	defer stop()
	for _, c := range s.From {
		s.observer.Working(&s.Summary, "running "+c.ID)
		p, err := s.generator.Language.Flatten(c)
		if err != nil || limited.Err() != nil {
			return err
		}
		outcome := s.bench.Run(limited, p)
		if !outcome.Failed() || outcome.Kind == report.KindStall {
			continue
		}
		if f := reduce.Confirm(ctx, s.bench, p, outcome, 6); f.Failed > 0 {
			return s.edgesOf(ctx, c.ID, f)
		}
	}
	return nil
}

func (s *search) limited(ctx context.Context) (limited context.Context, stop func()) {
	if s.Duration == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, s.Duration)
}

// edgesOf also gives a group to the plan's own failure, and to each other symptom that turns up.
func (s *search) edgesOf(ctx context.Context, id string, f reduce.Failure) error {
	s.Edges = &Edges{Case: id, WasReduced: len(f.Plan.All()) > mostStepsIfReduced}
	if s.Edges.WasReduced {
		f, _ = s.bench.reduce(ctx, f, s.ReduceFor, func(best edit.Plan) {
			s.observer.Working(&s.Summary, fmt.Sprintf("reducing %s, now %d steps", id, len(best.Steps)))
		})
	}
	if patterned := reduce.Confirm(ctx, s.bench, vary.WithPatterns(f.Plan), f.Outcome, max(f.Runs, 2)); patterned.Failed > 0 {
		f = patterned
	}
	s.Edges.Failure = describe(f)
	if err := s.group(ctx, f); err != nil {
		return err
	}
	limited, stop := s.limited(ctx)
	defer stop()
	s.observer.Working(&s.Summary, "looking for the edges of "+id)
	probe := &prober{original: f}
	for _, e := range probe.findEdges(limited, s.jobs, vary.Values(f.Plan, s.Readable)) {
		if e.Tried() > 0 {
			s.Edges.Values = append(s.Edges.Values, describeEdge(f.Plan, e))
		}
	}
	s.Edges.Complete = limited.Err() == nil
	return s.group(ctx, probe.others...)
}

// group treats failures as those of a plan with the number 0, unless they have a step that is left out as known.
func (s *search) group(ctx context.Context, failures ...reduce.Failure) error {
	for _, f := range failures {
		if ctx.Err() != nil || len(trait.Matching(f.Plan, s.avoided()...)) > 0 {
			continue
		}
		if err := s.explain(ctx, 0, f.Plan, f.Outcome); err != nil {
			return err
		}
	}
	return nil
}

func describeEdge(p edit.Plan, e *vary.Edge) Edge {
	at := slices.Index(edit.IDs(p.All()), e.Step())
	step := p.All()[at]
	edge := Edge{Step: fmt.Sprint(at+1, " ", step.Verb.Name), Name: e.Name(), Now: e.Now(), Otherwise: map[string]string{}}
	if names := step.Values(syntax.Makes); step.Made().Kind != "" {
		edge.Step += " " + names[0]
	}
	for _, result := range e.Results() {
		switch result {
		case vary.Fails:
			edge.Fails = e.With(result)
		case vary.Passes:
			edge.Passes = e.With(result)
		default:
			edge.Otherwise[string(result)] = e.With(result)
		}
	}
	return edge
}

// prober runs the variants of a plan that fails.
type prober struct {
	original reduce.Failure
	lock     sync.Mutex
	// others has the first variant with each other symptom.
	others []reduce.Failure
}

// findEdges shares the values out among the jobs.
func (p *prober) findEdges(ctx context.Context, jobs []*job, values []vary.Value) []*vary.Edge {
	edges := make([]*vary.Edge, len(values))
	shareOut(ctx, jobs, len(values), func(b *bench, i int) {
		edges[i] = vary.FindEdge(p.original.Plan, values[i], func(variant edit.Plan) vary.Result { return p.run(ctx, b, variant) })
	})
	return slices.DeleteFunc(edges, func(e *vary.Edge) bool { return e == nil })
}

func (p *prober) run(ctx context.Context, b *bench, variant edit.Plan) vary.Result {
	if ctx.Err() != nil {
		return vary.Untried
	}
	run := b.Run
	if p.original.Late {
		run = b.RunAlone
	}
	outcome := run(ctx, variant)
	// A failure that comes only now and then gets more chances.
	for chances := p.chances(); chances > 1 && outcome.Status == report.Pass; chances-- {
		outcome = run(ctx, variant)
	}
	if outcome.Failed() && outcome.Symptom != p.original.Symptom { // it may be damage from an earlier variant
		outcome = b.RunAlone(ctx, variant)
	}
	switch {
	case outcome.Unclear && !p.original.Unclear, outcome.Kind == report.KindStall, outcome.Status == report.Skip:
		return vary.Untried
	case outcome.Status == report.Pass:
		return vary.Passes
	case outcome.Symptom == p.original.Symptom:
		return vary.Fails
	}
	other := reduce.Failure{Plan: variant, Outcome: outcome}
	p.lock.Lock()
	defer p.lock.Unlock()
	if !slices.ContainsFunc(p.others, func(f reduce.Failure) bool { return f.Symptom == other.Symptom }) {
		p.others = append(p.others, other)
	}
	return vary.Result(symptomOf(other))
}

func (p *prober) chances() int {
	const most = 10
	if p.original.Failed >= p.original.Runs && !p.original.Plan.IsAsync() {
		return 1
	}
	return min(3*p.original.Runs/max(p.original.Failed, 1), most)
}
