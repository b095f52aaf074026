package edit

import (
	"slices"

	"github.com/clplan/clplan/plan"
)

// Mend makes a plan right that was edited from a right one. It drops the steps that the checker refuses and the claims
// that no longer hold, and then the steps that needed those. It reports whether a valid plan is left.
func (p Plan) Mend(original Plan) (Plan, bool) {
	for {
		wrong, mendable := p.WrongSteps(original)
		if len(wrong) == 0 || !mendable {
			return p, mendable
		}
		p = p.Drop(wrong...)
	}
}

// WrongSteps lists the IDs of the steps that Mend drops first. It reports false if a mistake lies outside the steps.
func (p Plan) WrongSteps(original Plan) (ids []int, mendable bool) {
	ids = p.changedClaims(original)
	if len(ids) > 0 {
		return ids, true
	}
	err := p.Language.Check(p.Text())
	if err == nil {
		return nil, true
	}
	for _, mistake := range plan.Mistakes(err) {
		ids = append(ids, p.StepAt(mistake.Pos.Line))
	}
	return ids, len(ids) > 0 && !slices.Contains(ids, 0)
}
