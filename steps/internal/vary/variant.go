package vary

import (
	"math/rand/v2"
	"slices"

	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// Variant makes a few random changes to a valid plan, and verifies its objects at the end.
func Variant(original edit.Plan, formats Formats, random *rand.Rand) edit.Plan {
	const mostAttempts = 30
	p := original
	// A step that rests on its author's word, such as a kernel or a want, cannot follow most changes.
	mayDropSteps := random.IntN(3) == 0
	changes := 1 + random.IntN(4)
	for attempt := 0; changes > 0 && attempt < mostAttempts; attempt++ {
		candidates := anyChange(p, formats, random)
		next, valid := firstValid(candidates, p)
		if !valid && mayDropSteps && len(candidates) > 0 && !isTooLarge(candidates[0], p) {
			next, valid = candidates[0].Mend(p)
			valid = valid && 2*len(next.All()) > len(original.All())
		}
		if valid && !isTooLarge(next, original) && next.Text() != p.Text() {
			p = next
			changes--
		}
	}
	return verified(p)
}

func anyChange(p edit.Plan, formats Formats, random *rand.Rand) []edit.Plan {
	values := Values(p, formats)
	if len(values) == 0 || random.IntN(5) == 0 {
		return reordered(p, random)
	}
	v := pick(random, values...)
	switch {
	case v.isNumber():
		return v.withNumber(p, otherNumber(v.number(), random))
	case len(v.words) == 0:
		return nil
	}
	return v.withWord(p, pick(random, v.words...))
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// otherNumber leans towards n's neighbours and the powers of two.
func otherNumber(n int64, random *rand.Rand) int64 {
	near := pick[int64](random, -4, -2, -1, 1, 2, 3, 4)
	power := int64(1) << random.IntN(17)
	return max(pick(random, n+near, n+near, n/2, 2*n, 2*n+1, n+power, power, power+near, random.Int64N(2*n+8)), 0)
}

// reordered moves a step within its section, or makes it twice.
func reordered(p edit.Plan, random *rand.Rand) []edit.Plan {
	if len(p.Steps) == 0 {
		return nil
	}
	from := random.IntN(len(p.Steps))
	to := min(max(from+pick(random, -3, -2, -1, -1, 1, 1, 2, 3), 0), len(p.Steps)-1)
	s := p.Steps[from]
	if p.Steps[to].Section != s.Section {
		return nil
	}
	steps := slices.Clone(p.Steps)
	if len(s.Inner()) > 0 || random.IntN(3) > 0 {
		steps = slices.Delete(steps, from, from+1)
	} else {
		s.ID = p.NewStep(s.Section, edit.Node{}).ID
	}
	p.Steps = slices.Insert(steps, to, s)
	return []edit.Plan{p}
}

// verified checks each object at the end, where that is valid. A changed step may write where the plan's own checks do not look.
func verified(p edit.Plan) edit.Plan {
	checked := p
	checked.Steps = slices.Clone(p.Steps)
	for _, s := range p.Steps {
		if !slices.Contains([]syntax.Kind{syntax.Buffer, syntax.Image, syntax.SVM}, s.Made().Kind) {
			continue
		}
		section := edit.Teardown
		if s.Section == edit.Looped { // its name ends with the loop
			section = edit.Looped
		}
		check := checked.NewStep(section, edit.Map("verify", edit.Map("object", s.Made().Value)))
		end := len(checked.Steps)
		for section == edit.Looped && checked.Steps[end-1].Section == edit.Teardown {
			end--
		}
		checked.Steps = slices.Insert(checked.Steps, end, check)
	}
	mended, valid := checked.Mend(p)
	isWhole := !slices.ContainsFunc(p.Steps, func(s edit.Step) bool { return !slices.Contains(edit.IDs(mended.Steps), s.ID) })
	if !valid || !isWhole {
		return p
	}
	return mended
}
