package reduce

import (
	"slices"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// The edits in this file leave out steps, or make them plainer.

func fewerLoops(f Failure, try func(edit.Plan) bool) bool {
	p := f.Plan
	for _, loops := range []int64{1, 2, 10, 100, 1000} {
		if loops < p.Loops() && try(p.WithLoops(loops)) {
			return true
		}
	}
	if p.Loops() == 1 && try(p.Merged()) {
		return true
	}
	// A check may be seeing what the last loop did after it.
	if check, found := p.Find(f.Step); found && check.IsCheck() && p.Loops() > 1 {
		moved := p.Drop(check.ID).WithLoops(1)
		moved.Steps = append(moved.Steps, check)
		if try(moved.Merged()) {
			return true
		}
	}
	p.Head = p.Head.With("prove-writes", edit.Node{})
	return try(p)
}

// keepOnly drops all steps but those with the IDs, and those that hold them.
func keepOnly(p edit.Plan, ids []int) edit.Plan {
	return p.Drop(edit.IDs(slices.DeleteFunc(p.All(), func(s edit.Step) bool { return s.Holds(ids...) }))...)
}

// cutAfter drops the steps that follow one.
func cutAfter(p edit.Plan, last edit.Step) edit.Plan {
	ids := edit.IDs(p.All())
	return p.Drop(ids[slices.Index(ids, last.ID)+len(last.All()):]...)
}

// dropUnrelated keeps the failing step and what fed it. Failing that, it cuts what follows.
func dropUnrelated(f Failure, try func(edit.Plan) bool) bool {
	failing, found := f.Plan.Find(f.Step)
	if !found {
		return false
	}
	var related []edit.Step
	for _, s := range failing.All() {
		related = append(append(related, s), f.Plan.Feeding(s.ID)...)
	}
	return try(keepOnly(f.Plan, edit.IDs(related)).Edit(edit.Step.Unordered)) || try(cutAfter(f.Plan, failing))
}

// dropRuns leaves out halves, then quarters, and so on.
func dropRuns(f Failure, try func(edit.Plan) bool) bool {
	ids := edit.IDs(f.Plan.Steps)
	for length := len(ids) / 2; length > 1; length /= 2 {
		for end := len(ids); end >= length; end -= length {
			if try(f.Plan.Drop(ids[end-length : end]...)) {
				return true
			}
		}
	}
	return false
}

// basicVerb finds the basic verb that Reads an object, or the one that Writes one.
func basicVerb(p edit.Plan, role syntax.Role) *syntax.Verb {
	verbs := p.Language.Verbs
	return &verbs[slices.IndexFunc(verbs, func(v syntax.Verb) bool { return v.Basic && v.Takes(role) })]
}

// earlierCheck looks for the wrong data further up its route, where fewer steps lead to it.
func earlierCheck(f Failure, try func(edit.Plan) bool) bool {
	if f.Kind != report.KindWrongData {
		return false
	}
	for _, s := range f.Plan.Feeding(f.Step) {
		shorter := cutAfter(f.Plan, s)
		_, stillFails := shorter.Find(f.Step)
		if !s.Has(syntax.Writes) || stillFails || len(shorter.Steps)+1 >= len(f.Plan.Steps) {
			continue
		}
		check := edit.Step{ID: f.Step, Section: s.Section, Verb: basicVerb(f.Plan, syntax.Reads)}
		shorter.Steps = append(shorter.Steps, check.With(syntax.Reads, s.Get(syntax.Writes)))
		if try(shorter) {
			return true
		}
	}
	return false
}

// dropEverywhere takes one kind of field from all steps at once.
func dropEverywhere(f Failure, try func(edit.Plan) bool) bool {
	kinds := [][]syntax.Role{{syntax.Label}, {syntax.NamesQueue}, {syntax.Sync}, {syntax.Count}, {syntax.Flags, syntax.Backing}}
	return try(f.Plan.Edit(edit.Step.Unordered)) || slices.ContainsFunc(kinds, func(roles []syntax.Role) bool {
		return try(f.Plan.Edit(func(s edit.Step) edit.Step { return s.Without(roles...) }))
	})
}

func dropStep(edit.Plan, edit.Step) [][]edit.Step { return [][]edit.Step{nil} }

// plainerVerb turns a step into a basic write or check, and takes apart a step that holds others.
func plainerVerb(p edit.Plan, s edit.Step) [][]edit.Step {
	switch {
	case s.Has(syntax.Steps):
		inner := s.Inner()
		for i := range inner {
			inner[i] = inner[i].Without(syntax.Sync)
		}
		return [][]edit.Step{inner}
	case s.Verb.Basic:
	case s.IsCheck():
		return [][]edit.Step{{recast(s, basicVerb(p, syntax.Reads))}}
	case s.Has(syntax.Writes) && s.Has(syntax.Reads): // its places may be those of the source
		return [][]edit.Step{{recast(s.Without(placeRoles...), basicVerb(p, syntax.Writes))}}
	case s.Has(syntax.Writes):
		return [][]edit.Step{{recast(s, basicVerb(p, syntax.Writes))}}
	}
	return nil
}

// recast gives a step another verb, with each argument whose role that verb has too.
func recast(s edit.Step, verb *syntax.Verb) edit.Step {
	other := s.Filter(func(f edit.Field) bool { return f.IsModifier })
	other.Verb = verb
	for _, field := range s.Fields {
		if !field.IsModifier && !field.Is(syntax.Option) {
			other = other.With(field.Role, field.Value)
		}
	}
	return other
}

var placeRoles = []syntax.Role{syntax.Origin, syntax.Region, syntax.Offset, syntax.Size, syntax.Pitch, syntax.StagingPitch}

// withOwnMemory makes an object that lay in another, or over host memory, an ordinary one.
func withOwnMemory(s edit.Step) edit.Step {
	return s.Without(syntax.Parent, syntax.Backing, syntax.Offset, syntax.Pitch).With(syntax.Data, edit.Pattern)
}

// dropParts leaves out several fields that belong together, or one field, or one item of a list.
func dropParts(_ edit.Plan, s edit.Step) [][]edit.Step {
	var offers [][]edit.Step
	offer := func(changed edit.Step) { offers = append(offers, []edit.Step{changed}) }
	if s.Has(syntax.Parent) || s.Has(syntax.Backing) {
		offer(withOwnMemory(s))
		offer(s.Without(syntax.Backing).With(syntax.Data, edit.Pattern))
	}
	offer(s.Without(placeRoles...))
	offer(s.Without(syntax.Flags, syntax.Pitch))
	for at, field := range s.Fields {
		switch {
		case field.Is(syntax.Data) && !s.Made().Value.IsNull():
			// An object without data would be shorter, but its first contents show what a step failed to write.
			offer(s.WithField(at, edit.Pattern))
		case field.IsOptional():
			offer(s.WithField(at, edit.Node{}))
		case field.Is(syntax.NamesQueue):
			offer(s.WithField(at, edit.Text("default")))
		}
		// In these lists, an item's meaning depends on its index.
		positional := field.Is(syntax.Origin, syntax.Region, syntax.Shape, syntax.Option)
		if field.Value.IsList() && len(field.Value.Items) > 1 && !positional {
			for i := range field.Value.Items {
				offer(s.WithField(at, field.Value.WithoutItem(i)))
			}
		}
	}
	return offers
}

func dropParams(f Failure, try func(edit.Plan) bool) bool {
	params := f.Plan.Head.Get("params")
	for i := range params.Keys {
		fewer := f.Plan
		fewer.Head = fewer.Head.With("params", params.WithoutItem(i))
		if try(fewer) {
			return true
		}
	}
	return false
}
