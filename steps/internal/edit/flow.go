package edit

import (
	"slices"
	"strings"

	"github.com/clplan/clplan/steps/internal/syntax"
)

// changingRoles are the roles of the names whose objects a step may make, change or tie to others.
var changingRoles = []syntax.Role{syntax.Makes, syntax.Writes, syntax.Uses, syntax.Parent, syntax.Backing}

// ObjectRoles are the roles of the names of objects.
var ObjectRoles = append([]syntax.Role{syntax.Reads}, changingRoles...)

// Feeding lists the steps that may have shaped what the step with an ID finds in its objects.
func (p Plan) Feeding(id int) []Step {
	all := p.All()
	at := slices.Index(IDs(all), id)
	if at < 0 {
		return nil
	}
	target := all[at]
	inLoop := p.Loops() > 1 && target.Section == Looped
	var earlier []Step
	for i, s := range all {
		// Where steps are repeated, those that follow the target also come before it.
		if i < at || inLoop && s.Section == Looped || s.enclosing != nil && target.enclosing != nil {
			earlier = append(earlier, s)
		}
	}
	var names nameSet
	names.add(target.Values(ObjectRoles...))
	feeds := map[int]bool{}
	for known := -1; known < len(feeds); {
		known = len(feeds)
		for _, s := range slices.Backward(earlier) {
			if !feeds[s.ID] && slices.ContainsFunc(s.Values(changingRoles...), names.mayHave) {
				feeds[s.ID] = true
				names.add(s.Values(ObjectRoles...))
			}
		}
	}
	return slices.DeleteFunc(earlier, func(s Step) bool { return !feeds[s.ID] })
}

// nameSet is a set of names, in which an expression may stand for any name.
type nameSet struct {
	names         []string
	hasExpression bool
}

func (set *nameSet) add(names []string) {
	for _, name := range names {
		set.hasExpression = set.hasExpression || strings.Contains(name, "$")
		if !slices.Contains(set.names, name) {
			set.names = append(set.names, name)
		}
	}
}

func (set *nameSet) mayHave(name string) bool {
	return set.hasExpression || strings.Contains(name, "$") || slices.Contains(set.names, name)
}
