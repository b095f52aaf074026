package vary

import (
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// WithPatterns gives a plan the pattern for its data, wherever no want or kernel depends on that. A ramp or a constant
// repeats, and an empty object may hold what the last variant left there, so either can hide a fault at some sizes.
// A file's bytes fit only one size.
func WithPatterns(p edit.Plan) edit.Plan {
	if all, valid := firstValid([]edit.Plan{p.Edit(withPattern)}, p); valid {
		return all
	}
	const mostTries = 50 // each takes a pass over a plan that may be long
	tries := 0
	for _, s := range p.All() {
		if changed := withPattern(s); !changed.Get(syntax.Data).Equal(s.Get(syntax.Data)) && tries < mostTries {
			tries++
			p, _ = firstValid([]edit.Plan{p.Replace(s.ID, changed)}, p)
		}
	}
	return p
}

func withPattern(s edit.Step) edit.Step {
	hasOwnMemory := s.Made().Kind != "" && !s.Has(syntax.Parent) && !s.Has(syntax.Backing) && s.Arg("touch").IsNull()
	// The length of a fill's data is an argument of its call.
	if hasOwnMemory || s.Has(syntax.Data) && s.Verb.Name != "fill" {
		return s.With(syntax.Data, edit.Pattern)
	}
	return s
}
