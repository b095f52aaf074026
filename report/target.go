package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// target is a column of a report: the cases of one device, from one run or from several that complete each other.
type target struct {
	letter string
	device Device
	runs   []Results
	cases  []Case
	// recipes says how each plan was run.
	recipes map[string]string
	ids     map[string]bool
}

// kind leaves out the index, which differs between machines.
func (d Device) kind() Device {
	d.Index = 0
	return d
}

// takes reports whether cases belong in the column. A repeat does not, so that no result hides another.
func (t *target) takes(cases []Case, recipe string) bool {
	return t.device == cases[0].Device.kind() && !slices.ContainsFunc(cases, func(c Case) bool {
		known, has := t.recipes[c.Plan]
		return t.ids[c.ID] || has && known != recipe
	})
}

func (r *Results) targets() (targets []*target) {
	type origin struct {
		run    int
		device Device
	}
	var recipes []string
	portions := map[*target][]portion{}
	for _, cases := range gatherWithoutCopying(r.Cases, func(c *Case) origin { return origin{c.Run, c.Device} }) {
		run := r.runs()[cases[0].Run]
		recipe := run.recipe()
		recipes = appendNew(recipes, recipe)
		at := slices.IndexFunc(targets, func(t *target) bool { return t.takes(cases, recipe) })
		if at < 0 {
			at = len(targets)
			targets = append(targets, &target{letter: letter(at), device: cases[0].Device.kind(), recipes: map[string]string{}, ids: map[string]bool{}})
		}
		t := targets[at]
		t.runs = append(t.runs, run)
		for _, c := range cases {
			t.recipes[c.Plan] = recipe
			t.ids[c.ID] = true
		}
		portions[t] = append(portions[t], portion{cases, slices.Index(recipes, recipe), run.Shard})
	}
	for _, t := range targets {
		t.cases = inDealtOrder(portions[t])
	}
	return targets
}

// portion is the cases that one run gives to a target.
type portion struct {
	cases         []Case
	recipe, shard int
}

// inDealtOrder gives each case its place in the run that its shard was dealt from.
func inDealtOrder(portions []portion) []Case {
	if len(portions) == 1 {
		return slices.Clip(portions[0].cases)
	}
	type placed struct {
		*Case
		recipe, round, shard int
	}
	var all []placed
	for _, p := range portions {
		for round := range p.cases {
			all = append(all, placed{&p.cases[round], p.recipe, round, p.shard})
		}
	}
	slices.SortStableFunc(all, func(a, b placed) int { return cmp.Or(a.recipe-b.recipe, a.round-b.round, a.shard-b.shard) })
	cases := make([]Case, len(all))
	for i, p := range all {
		cases[i] = *p.Case
	}
	return cases
}

// letter names columns as a spreadsheet does.
func letter(index int) string {
	if index >= 26 {
		return letter(index/26-1) + letter(index%26)
	}
	return string(rune('A' + index))
}

func (t *target) title() string { return t.letter + ": " + cmp.Or(t.device.Name, "no device") }

// uniqueIDs tells apart the cases of plans that share a name.
func uniqueIDs(cases []Case) []string {
	ids := make([]string, len(cases))
	seen := map[string]int{}
	for i, c := range cases {
		ids[i] = c.ID
		seen[c.ID]++
		if seen[c.ID] > 1 {
			ids[i] += "#" + strconv.Itoa(seen[c.ID])
		}
	}
	return ids
}

// lineup is one case on each target, or nil where it did not run.
type lineup []*Case

func lineUp(targets []*target) (all []lineup) {
	places := map[string]int{}
	// The fullest column sets the order.
	for _, t := range slices.SortedStableFunc(slices.Values(targets), func(a, b *target) int { return len(b.cases) - len(a.cases) }) {
		column := slices.Index(targets, t)
		for i, id := range uniqueIDs(t.cases) {
			id = fmt.Sprintf("%q", append(axisNames(&t.cases[i]), id)) // cases on one line must share their axes
			if _, seen := places[id]; !seen {
				places[id] = len(all)
				all = append(all, make(lineup, len(targets)))
			}
			all[places[id]][column] = &t.cases[i]
		}
	}
	return all
}

func (u lineup) first() *Case { return u[slices.IndexFunc(u, func(c *Case) bool { return c != nil })] }

func (u lineup) present() (cases []Case) {
	for _, c := range u {
		if c != nil {
			cases = append(cases, *c)
		}
	}
	return cases
}

func allOf(lineups []lineup) []Case { return slices.Concat(lineups...).present() }

func columnOf(lineups []lineup, column int) []Case {
	var own lineup
	for _, u := range lineups {
		own = append(own, u[column])
	}
	return own.present()
}

func (u lineup) gravity() int { return worst(u.present()).gravity() }

func (u lineup) alarming() bool {
	return slices.ContainsFunc(u, func(c *Case) bool { return c != nil && c.Alarming() })
}
