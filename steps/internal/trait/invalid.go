package trait

import (
	"slices"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

const invalidPrefix = "invalid: "

func isInvalid(s edit.Step) bool { return s.Get(syntax.Expect).Has("error") }

// invalidTraits says, by their IDs, what is wrong with the calls that must fail.
func invalidTraits(p edit.Plan, steps []edit.Step) map[int]Set {
	if !slices.ContainsFunc(steps, isInvalid) {
		return nil
	}
	traits := map[int]Set{}
	breaches := p.Breaches()
	for _, s := range steps {
		for _, rule := range breaches[s.ID].Rules {
			traits[s.ID] = append(traits[s.ID], invalidPrefix+string(rule))
		}
		if isInvalid(s) && traits[s.ID] == nil {
			traits[s.ID] = Set{invalidTrait(p, s)}
		}
	}
	return traits
}

// withoutPlace leaves out of an invalid call's traits what any such call may need in order to be invalid.
func (t Set) withoutPlace() Set {
	return t.without(func(trait string) bool {
		return trait == "origin" || trait == "offset" || trait == "pitch" || strings.HasPrefix(trait, "IMAGE_")
	})
}

// particulars are the names, numbers and constants in a message. Names have been marked with an @.
var particulars = lazy.NewRegexp(`(@[^\s,;:']+|\[[^\]]*\]|-?\b\d[\dx×.d]*\b|\b[A-Z][A-Z\d_|/]{3,}\b)( (bytes?|pixels?)\b)?`)

// invalidTrait is for a call that breaks no rule with a fixed error. It is the checker's objection to the step without its
// expect, since many mistakes have one error code. If only a device can object, it is the first code.
func invalidTrait(p edit.Plan, invalid edit.Step) string {
	marked := p.Replace(invalid.ID, invalid.Without(syntax.Expect)).Edit(func(s edit.Step) edit.Step {
		for _, role := range append([]syntax.Role{syntax.NamesQueue, syntax.NamesEvents}, edit.ObjectRoles...) {
			s = s.ChangeValues(role, func(name edit.Node) edit.Node {
				if _, isMade := p.Maker(name.Text); !isMade {
					return name
				}
				return edit.Text("@" + name.Text)
			})
		}
		return s
	})
	for _, mistake := range plan.Mistakes(p.Language.Check(marked.Text())) {
		if marked.StepAt(mistake.Pos.Line) == invalid.ID {
			objection, _, _ := strings.Cut(mistake.Message, ";") // the rest is advice
			return invalidPrefix + particulars.ReplaceAllString(objection, "_")
		}
	}
	return invalidPrefix + strings.TrimPrefix(invalid.Get(syntax.Expect).Get("error").Each()[0].Text, "CL_")
}
