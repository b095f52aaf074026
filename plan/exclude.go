package plan

import "slices"

// axisUsage says how much of a case its expansions so far depend on. A nil one notes nothing.
type axisUsage struct {
	axes []*Axis
	// leading is how many axes there are up to the last that was used.
	leading int
}

func (u *axisUsage) noteName(name string) {
	if u != nil {
		u.leading = max(u.leading, 1+slices.IndexFunc(u.axes, func(axis *Axis) bool { return axis.Name == name }))
	}
}

// noteRandom notes a random number, which comes from the case's whole id.
func (u *axisUsage) noteRandom() {
	if u != nil {
		u.leading = len(u.axes)
	}
}

// outcome is what a condition gave, and the values of the leading axes that decided it.
type outcome struct {
	known, holds bool
	axes         []*Axis
}

func (o outcome) appliesTo(c *Case) bool {
	return o.known && slices.Equal(o.axes, c.Axes[:len(o.axes)])
}

// exclude drops the cases for which a condition holds. Every new worker expands the plan again, so this
// must be quick: neighbours differ in their last axes, and a condition that ignores those is evaluated once.
func exclude(cases []*Case, conditions Value) ([]*Case, error) {
	if conditions.IsNull() {
		return cases, nil
	}
	items := conditions.Items()
	latest := make([]outcome, len(items))
	var kept []*Case
	for _, c := range cases {
		excluded, err := isExcluded(c, items, latest)
		if err != nil {
			return nil, err
		}
		if !excluded {
			kept = append(kept, c)
		}
	}
	return kept, nil
}

// isExcluded evaluates no condition after one that holds. It updates the latest outcome of each.
func isExcluded(c *Case, conditions []Value, latest []outcome) (bool, error) {
	var scope *Scope
	for i, condition := range conditions {
		if !latest[i].appliesTo(c) {
			if scope == nil {
				scope = c.scope()
				scope.usage = &axisUsage{axes: c.Axes}
			}
			holds, err := scope.Condition(condition)
			if err != nil {
				return false, err
			}
			// What earlier conditions used counts too, since the scope has kept the params that they expanded.
			latest[i] = outcome{known: true, holds: holds, axes: c.Axes[:scope.usage.leading]}
		}
		if latest[i].holds {
			return true, nil
		}
	}
	return false, nil
}
