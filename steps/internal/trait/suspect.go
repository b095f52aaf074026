package trait

import (
	"math"
	"slices"

	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// Suspect describes the rarest step of a reduced plan. sample holds the traits of many generated steps.
// Every step that is left is needed, but the common ones are mostly seen to work.
func Suspect(p edit.Plan, failing int, sample []Set) Set {
	var rarest Set
	least := math.MaxInt
	steps := p.All()
	for i, traits := range OfSteps(p) {
		rank := 0
		for _, other := range sample {
			if other.Includes(traits) {
				rank++
			}
		}
		s := steps[i]
		args := s.Filter(func(f edit.Field) bool { return !f.IsModifier }).Fields
		switch {
		case isInvalid(s): // the others only lead up to it
			rank = -2
			traits = traits.withoutPlace()
		case s.ID == failing && onlyAsks(s): // it has the traits of what it asks about
			rank = -2
		case isBasicCheck(s) && (len(args) == 1 || slices.ContainsFunc(steps, writes)) && traits[0] == "read": // it is only the witness
			rank += 2 * len(sample)
		case creates(s) && s.ID != failing: // an object's traits also show in the steps that use it
			rank += len(sample)
		case s.ID != failing && MayEndLoopWithFinish(p, failing) && onlyEndsTheLoop(s, steps[i:]):
			continue
		case s.Verb.Name == "finish" || s.Verb.Name == "barrier": // it was to prevent the race that is left
			rank = -1
		case s.Verb.Name == "migrate", traits.Includes(Set{"release", pending}): // it should change nothing that the plan can see
			rank = -1
		case p.IsAsync() && !slices.Contains(traits, pending): // in a race, it is the later command that does not wait
			rank += len(sample) / 2
		}
		if rank < least || rank == least && len(traits) >= len(rarest) {
			rarest = traits
			least = rank
		}
	}
	return rarest
}

// MayEndLoopWithFinish reports whether a finish at the end of the loop has no part in a failure, so that a reducer may
// add one. It may have a part if the failing step does not wait for itself.
func MayEndLoopWithFinish(p edit.Plan, failing int) bool {
	step, found := p.Find(failing)
	return p.Loops() > 1 && found && !step.IsAsync()
}

// onlyEndsTheLoop reports whether a step and the rest of its section are all a finish.
func onlyEndsTheLoop(s edit.Step, fromThereOn []edit.Step) bool {
	return s.Section == edit.Looped && !slices.ContainsFunc(fromThereOn, func(later edit.Step) bool {
		return later.Section == edit.Looped && later.Verb.Name != "finish"
	})
}

// onlyAsks leaves out a callback that holds steps, since one of those is more likely to be at fault.
func onlyAsks(s edit.Step) bool {
	return s.Verb.Name == "query" || s.Verb.Name == "timestamps" || s.Verb.Name == "callback" && !s.Has(syntax.Steps)
}

func writes(s edit.Step) bool { return s.Has(syntax.Writes) }

// Matching lists the IDs of the steps that have all the traits of one of the sets, or hide a copy that has.
func Matching(p edit.Plan, sets ...Set) []int {
	var ids []int
	steps := p.All()
	for i, traits := range OfSteps(p) {
		hidesCopy := p.UploadsThroughRelay(steps[i]) || p.ProvesThroughRelay(steps[i])
		if slices.ContainsFunc(sets, traits.Includes) || hidesCopy && slices.ContainsFunc(sets, traits.asRelay().Includes) {
			ids = append(ids, steps[i].ID)
		}
	}
	return ids
}
