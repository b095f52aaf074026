package report

import (
	"fmt"
	"slices"
	"strings"
)

// trait is the values that a group's cases have on one axis, and those that only the plan's other cases have.
type trait struct {
	axis        int
	name        string
	own, others []string
	has         map[string]bool
}

// wordiness is how many values it takes to name the trait.
func (t trait) wordiness() int { return min(len(t.own), len(t.others)) }

func (t trait) String() string {
	const mostValues = 4
	values := t.own
	sign := "="
	if len(t.own) > 2 && len(t.others) < len(t.own) && len(t.others) <= mostValues {
		values = t.others
		sign = " other than "
	}
	if len(values) > mostValues {
		return fmt.Sprintf("%s%s%s or %d more", t.name, sign, strings.Join(values[:mostValues-1], "|"), len(values)-mostValues+1)
	}
	return t.name + sign + strings.Join(values, "|")
}

// inCommon says what sets the group's cases apart from the others of their plan that ran on the same devices.
func (g *causeGroup) inCommon() string {
	if len(g.cases) == 1 || len(g.cases[0].Axes) == 0 {
		return showParams(g.cases[0].sizedAxes())
	}
	peers := g.peers()
	traits := g.traits(peers)
	matching := countMatching(peers, traits)
	// A trait that the others imply is left out, the wordiest first.
	byWordiness := slices.SortedStableFunc(slices.Values(traits), func(a, b trait) int { return b.wordiness() - a.wordiness() })
	for _, candidate := range byWordiness {
		fewer := slices.DeleteFunc(slices.Clone(traits), func(t trait) bool { return t.axis == candidate.axis })
		if countMatching(peers, fewer) == matching {
			traits = fewer
		}
	}
	condition := "that ran"
	if len(traits) > 0 {
		condition = "with " + strings.Join(mapSlice(traits, trait.String), ", ")
	}
	if matching == len(g.cases) {
		return "every case " + condition
	}
	return fmt.Sprintf("%d of the %d cases %s", len(g.cases), matching, condition)
}

// peers are the cases of the group's plan that ran on its devices, its own included.
func (g *causeGroup) peers() (peers []*Case) {
	sameName := func(a, b Param) bool { return a.Name == b.Name }
	for _, t := range g.targets {
		for i := range t.cases {
			c := &t.cases[i]
			if c.Plan == g.plan && c.Status != Skip && slices.EqualFunc(c.Axes, g.cases[0].Axes, sameName) {
				peers = append(peers, c)
			}
		}
	}
	return peers
}

// traits has one for each axis on which the group lacks a value.
func (g *causeGroup) traits(peers []*Case) (traits []trait) {
	for axis, name := range axisNames(g.cases[0]) {
		t := trait{axis: axis, name: name, has: map[string]bool{}}
		for _, c := range g.cases {
			t.has[c.Axes[axis].Value] = true
		}
		seen := map[string]bool{}
		for _, c := range peers {
			value := c.Axes[axis].Value
			switch {
			case seen[value]:
			case t.has[value]:
				t.own = append(t.own, value)
			default:
				t.others = append(t.others, value)
			}
			seen[value] = true
		}
		if len(t.others) > 0 {
			traits = append(traits, t)
		}
	}
	return traits
}

func countMatching(cases []*Case, traits []trait) int {
	return countFunc(cases, func(c *Case) bool {
		return !slices.ContainsFunc(traits, func(t trait) bool { return !t.has[c.Axes[t.axis].Value] })
	})
}

// sizedAxes are the axes that were written with a unit, as in 64KiB. The case's id has them in bytes.
func (c *Case) sizedAxes() []Param {
	return slices.DeleteFunc(slices.Clone(c.Axes), func(axis Param) bool {
		return !strings.Contains(strings.ToLower(axis.Value), "ib") || strings.Contains(c.ID, strings.ReplaceAll(axis.Value, "/", "-"))
	})
}

func showParams(params []Param) string {
	return strings.Join(mapSlice(params, func(p Param) string { return p.Name + "=" + p.Value }), " ")
}
