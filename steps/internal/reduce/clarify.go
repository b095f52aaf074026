package reduce

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
	"github.com/clplan/clplan/steps/internal/trait"
)

// The edits in this file make a reduced plan easier to read, though it may gain a step. They come after all the
// others, which would undo them.

// Clarify gives the call at fault a step of its own, and makes the data plain, as far as the failure stays.
// Its arguments are those of Reduce.
func Clarify(ctx, searching context.Context, runner Runner, f Failure, progress func(edit.Plan)) Failure {
	s := search{ctx: searching, runner: runner, alone: true, progress: progress, pass: (*search).clarify}
	clearest, _ := s.run(ctx, f)
	return clearest
}

func (s *search) clarify() {
	s.exhaust(s.statedUpload, s.statedRead, rampsEverywhere)
	s.exhaustOnEachStep(plainerData)
	s.exhaust(finishedLoops)
}

// finishedLoops ends the loop with a finish of each queue that it leaves busy. Otherwise the objects of
// every loop live on until the plan ends, and the exported C needs arrays and a second loop for them.
func finishedLoops(f Failure, try func(edit.Plan) bool) bool {
	p := f.Plan
	if !trait.MayEndLoopWithFinish(p, f.Step) {
		return false
	}
	looped := p
	looped.Steps = slices.DeleteFunc(slices.Clone(p.Steps), func(s edit.Step) bool { return s.Section != edit.Looped })
	var busy []string
	createsObjects := false
	for _, s := range looped.All() {
		createsObjects = createsObjects || !s.Made().Value.IsNull()
		queue := cmp.Or(s.Get(syntax.NamesQueue).Text, "default")
		switch {
		case s.Verb.Name == "finish":
			busy = slices.DeleteFunc(busy, func(other string) bool { return other == queue })
		case s.IsAsync() && !s.Has(syntax.Steps) && !slices.Contains(busy, queue):
			busy = append(busy, queue)
		}
	}
	if !createsObjects || len(busy) == 0 {
		return false
	}
	last := looped.Steps[len(looped.Steps)-1]
	ending := []edit.Step{last}
	for _, queue := range busy {
		ending = append(ending, p.NewStep(edit.Looped, edit.Map("finish", edit.Text(queue))))
	}
	return try(p.Replace(last.ID, ending...))
}

// isUnexplained reports whether a check finds wrong data that no step has put there, except as an object's first data.
func (f Failure) isUnexplained() bool {
	writes := func(s edit.Step) bool {
		isLikeFirstData := s.Verb.Basic && len(s.Values(placeRoles...)) == 0
		return s.Has(syntax.Uses) || s.Has(syntax.Writes) && !isLikeFirstData
	}
	return f.Kind == report.KindWrongData && !slices.ContainsFunc(f.Plan.All(), writes)
}

// cures reports whether a plan passes that takes another way for one call, which is then the one at fault.
// A race may pass by luck, so it proves nothing there.
func (s *search) cures(other edit.Plan) bool {
	best := s.best()
	wrong, mendable := other.WrongSteps(best.Plan)
	if !mendable || len(wrong) > 0 || best.Plan.IsAsync() || s.tries > 1 {
		return false
	}
	return s.runner.RunAlone(s.ctx, other).Status == report.Pass
}

// statedUpload turns an object's first data into a write, if that write may be at fault.
func (s *search) statedUpload(f Failure, try func(edit.Plan) bool) bool {
	return slices.ContainsFunc(f.Plan.Steps, func(create edit.Step) bool {
		name := create.Made().Value
		if name.IsNull() || !create.Has(syntax.Data) {
			return false
		}
		p := f.Plan
		write := p.NewStep(create.Section, edit.Map("write", edit.Map("to", name).With("data", create.Get(syntax.Data))))
		empty := create.Without(syntax.Data)
		if create.ID == f.Step {
			empty.ID = write.ID
			write.ID = f.Step
		} else if !f.isUnexplained() && !s.cures(p.Replace(create.ID, empty, recast(write, p.Language.Verb("map-write")))) {
			return false
		}
		return try(p.Replace(create.ID, empty, write))
	})
}

// statedRead turns a verify into a read, unless it is only the witness of another step's fault.
func (s *search) statedRead(f Failure, try func(edit.Plan) bool) bool {
	p := f.Plan
	check, found := p.Find(f.Step)
	if !found || !check.Verb.Basic || !check.IsCheck() {
		return false
	}
	hasFirstData := slices.ContainsFunc(p.Steps, func(s edit.Step) bool { return !s.Made().Value.IsNull() && s.Has(syntax.Data) })
	mayBeWitness := f.Kind == report.KindWrongData && (hasFirstData || !f.isUnexplained())
	if mayBeWitness && !s.cures(p.Replace(check.ID, recast(check, p.Language.Verb("map-read")))) {
		return false
	}
	return try(p.Replace(check.ID, recast(check, p.Language.Verb("read"))))
}

func hasPattern(s edit.Step) bool {
	data := s.Get(syntax.Data)
	isDefault := data.IsNull() && s.Verb.Takes(syntax.Data) && s.Has(syntax.Writes)
	return isDefault || strings.EqualFold(data.Text, edit.Pattern.Text)
}

// firstValue differs from step to step, so that one step's data is not taken for another's.
func firstValue(p edit.Plan, s edit.Step) int64 {
	return int64(1 + 50*slices.Index(edit.IDs(p.All()), s.ID)%249)
}

func withRamp(p edit.Plan, s edit.Step) edit.Step {
	return s.With(syntax.Data, edit.Map("ramp", edit.Ints(firstValue(p, s), 1)))
}

func rampsEverywhere(f Failure, try func(edit.Plan) bool) bool {
	return try(f.Plan.Edit(func(s edit.Step) edit.Step {
		if hasPattern(s) {
			return withRamp(f.Plan, s)
		}
		return s
	}))
}

// plainerData prefers a ramp, which still shows where a byte came from.
func plainerData(p edit.Plan, s edit.Step) [][]edit.Step {
	if !hasPattern(s) {
		return nil
	}
	return [][]edit.Step{{withRamp(p, s)}, {s.With(syntax.Data, edit.Int(firstValue(p, s)))}}
}
