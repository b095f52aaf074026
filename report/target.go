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
	// runKeys says how each plan was run.
	runKeys map[string]string
	ids     map[string]bool
}

// withoutIndex is the same for one device on every machine.
func (d Device) withoutIndex() Device {
	d.Index = 0
	return d
}

// accepts reports whether cases belong in the column. A repeat does not, so that no result hides another.
func (t *target) accepts(cases []Case, runKey string) bool {
	return t.device == cases[0].Device.withoutIndex() && !slices.ContainsFunc(cases, func(c Case) bool {
		known, has := t.runKeys[c.Plan]
		return t.ids[c.ID] || has && known != runKey
	})
}

func (r *Results) targets() (targets []*target) {
	type origin struct {
		run    int
		device Device
	}
	var runKeys []string
	shards := map[*target][]shardCases{}
	for _, cases := range groupByWithoutCopying(r.Cases, func(c *Case) origin { return origin{c.Run, c.Device} }) {
		run := r.runs()[cases[0].Run]
		runKey := run.runKey()
		runKeys = appendNew(runKeys, runKey)
		at := slices.IndexFunc(targets, func(t *target) bool { return t.accepts(cases, runKey) })
		if at < 0 {
			at = len(targets)
			targets = append(targets, &target{letter: letter(at), device: cases[0].Device.withoutIndex(), runKeys: map[string]string{}, ids: map[string]bool{}})
		}
		t := targets[at]
		t.runs = append(t.runs, run)
		for _, c := range cases {
			t.runKeys[c.Plan] = runKey
			t.ids[c.ID] = true
		}
		shards[t] = append(shards[t], shardCases{cases, slices.Index(runKeys, runKey), run.Shard})
	}
	for _, t := range targets {
		t.cases = inUnshardedOrder(shards[t])
	}
	return targets
}

// shardCases is the cases that one run gives to a target.
type shardCases struct {
	cases         []Case
	runKey, shard int
}

// inUnshardedOrder puts the cases in the order that a run without --shard would have.
func inUnshardedOrder(shards []shardCases) []Case {
	if len(shards) == 1 {
		return slices.Clip(shards[0].cases)
	}
	type placed struct {
		*Case
		runKey, round, shard int
	}
	var all []placed
	for _, p := range shards {
		for round := range p.cases {
			all = append(all, placed{&p.cases[round], p.runKey, round, p.shard})
		}
	}
	slices.SortStableFunc(all, func(a, b placed) int { return cmp.Or(a.runKey-b.runKey, a.round-b.round, a.shard-b.shard) })
	return mapSlice(all, func(p placed) Case { return *p.Case })
}

// letter names columns as a spreadsheet does.
func letter(index int) string {
	if index >= 26 {
		return letter(index/26-1) + letter(index%26)
	}
	return string(rune('A' + index))
}

func (t *target) title() string { return t.letter + ": " + cmp.Or(t.device.Name, "no device") }

// deviceName has the target's letter too if there are several.
func (l layout) deviceName(t *target) string {
	if len(l.targets) > 1 {
		return t.title()
	}
	return t.device.Name
}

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

// caseByTarget is one case on each target, or nil where it did not run.
type caseByTarget []*Case

func matchCases(targets []*target) (all []caseByTarget) {
	places := map[string]int{}
	// The fullest column sets the order.
	for _, t := range slices.SortedStableFunc(slices.Values(targets), func(a, b *target) int { return len(b.cases) - len(a.cases) }) {
		column := slices.Index(targets, t)
		for i, id := range uniqueIDs(t.cases) {
			id = fmt.Sprintf("%q", append(axisNames(&t.cases[i]), id)) // cases on one line must share their axes
			if _, seen := places[id]; !seen {
				places[id] = len(all)
				all = append(all, make(caseByTarget, len(targets)))
			}
			all[places[id]][column] = &t.cases[i]
		}
	}
	return all
}

func (u caseByTarget) first() *Case {
	return u[slices.IndexFunc(u, func(c *Case) bool { return c != nil })]
}

func (u caseByTarget) present() (cases []Case) {
	for _, c := range u {
		if c != nil {
			cases = append(cases, *c)
		}
	}
	return cases
}

func allOf(matched []caseByTarget) []Case { return slices.Concat(matched...).present() }

func columnOf(matched []caseByTarget, column int) []Case {
	return caseByTarget(mapSlice(matched, func(u caseByTarget) *Case { return u[column] })).present()
}

func (u caseByTarget) severity() (highest int) {
	for _, c := range u {
		if c != nil {
			highest = max(highest, c.severity())
		}
	}
	return highest
}

func (u caseByTarget) alarming() bool {
	return slices.ContainsFunc(u, func(c *Case) bool { return c != nil && c.Alarming() })
}
