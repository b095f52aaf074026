package reduce

import (
	"context"
	"slices"
	"strings"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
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
	s.exhaust(statedUpload, statedRead, rampsEverywhere)
	s.exhaustOnEachStep(plainerData)
}

// isUnexplained reports whether a check finds wrong data that no step has put there, except as an object's first data.
func (f Failure) isUnexplained() bool {
	writes := func(s edit.Step) bool { return s.Has(syntax.Uses) || s.Has(syntax.Writes) && !s.Verb.Basic }
	return f.Kind == report.KindWrongData && !slices.ContainsFunc(f.Plan.All(), writes)
}

// statedUpload turns an object's first data into a write, if that write may be at fault.
func statedUpload(f Failure, try func(edit.Plan) bool) bool {
	return slices.ContainsFunc(f.Plan.Steps, func(create edit.Step) bool {
		name := create.Made().Value
		if name.IsNull() || !create.Has(syntax.Data) || create.ID != f.Step && !f.isUnexplained() {
			return false
		}
		p := f.Plan
		p.Steps = slices.Clip(p.Steps)
		p.Add(create.Section, edit.Map(basicVerb(p, syntax.Writes).Name, edit.Map("to", name).With("data", create.Get(syntax.Data))))
		write := p.Steps[len(p.Steps)-1]
		p = p.Drop(write.ID)
		empty := create.Without(syntax.Data)
		if create.ID == f.Step {
			empty.ID = write.ID
			write.ID = f.Step
		}
		return try(p.Replace(create.ID, empty, write))
	})
}

// statedRead turns a verify into a read, unless it is only the witness of another step's fault.
func statedRead(f Failure, try func(edit.Plan) bool) bool {
	check, found := f.Plan.Find(f.Step)
	hasFirstData := slices.ContainsFunc(f.Plan.Steps, func(s edit.Step) bool { return !s.Made().Value.IsNull() && s.Has(syntax.Data) })
	isWitness := f.Kind == report.KindWrongData && (hasFirstData || !f.isUnexplained())
	if !found || !check.Verb.Basic || !check.IsCheck() || isWitness {
		return false
	}
	verbs := f.Plan.Language.Verbs
	read := &verbs[slices.IndexFunc(verbs, func(v syntax.Verb) bool { return v.Name == "read" })]
	return try(f.Plan.Replace(check.ID, recast(check, read)))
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
