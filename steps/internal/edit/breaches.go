package edit

import (
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
	"github.com/clplan/clplan/steps/internal/verbs"
)

// Breaches has, by their IDs, the steps that expect a status and whose call every driver must refuse.
func (p Plan) Breaches() map[int]lower.Breach {
	byLine := map[int]lower.Breach{}
	p.Language.rehearse(p.Text(), func(line int, b lower.Breach) {
		if earlier, isRepeated := byLine[line]; isRepeated && !sameBreach(earlier, b) {
			b = lower.Breach{}
		}
		byLine[line] = b
	})
	byID := map[int]lower.Breach{}
	for line, b := range byLine {
		if b.Errors != nil {
			byID[p.StepAt(line)] = b
		}
	}
	return byID
}

func sameBreach(a, b lower.Breach) bool {
	return slices.Equal(a.Rules, b.Rules) && slices.Equal(a.Errors, b.Errors)
}

// rehearse goes through a plan on a nominal device. It passes over mistakes, which are for Check to report.
func (l *Language) rehearse(text string, onBreach func(line int, b lower.Breach)) {
	loaded, err := plan.Load("", strings.NewReader(text))
	if err != nil || loaded.Uses("device") {
		return
	}
	nominal := device.Nominal()[0]
	cases, _ := steps.Cases(loaded, plan.Settings{Seed: l.seed}, nominal)
	for _, c := range cases {
		if instance, err := c.Instantiate(); err == nil {
			devices := slices.Repeat([]device.Info{nominal}, instance.Requires.Devices)
			_, _ = lower.Run(c, instance, lower.Options{Table: verbs.Table, Devices: devices, Nominal: true, Rehearsal: true, OnBreach: onBreach})
		}
	}
}

// expectsOnlyErrors reports whether the step is a claim for nothing but the errors that it expects.
func (s Step) expectsOnlyErrors() bool {
	return slices.Equal(s.Get(syntax.Expect).Keys, []string{"error"}) && !s.Without(syntax.Expect).isClaim()
}

// withoutProven leaves out of some changed claims those that the checker vouches for. Their call breaks no rule that it
// kept in the original plan, and they expect every error that it may give.
func (p Plan) withoutProven(changed []int, original Plan) []int {
	isCandidate := func(id int) bool {
		s, _ := p.Find(id)
		return s.expectsOnlyErrors()
	}
	if !slices.ContainsFunc(changed, isCandidate) {
		return changed
	}
	before := original.Breaches()
	now := p.Breaches()
	return slices.DeleteFunc(changed, func(id int) bool {
		s, _ := p.Find(id)
		expected := s.Get(syntax.Expect).Get("error").Scalars()
		isUnexpected := func(name string) bool {
			return !slices.Contains(expected, name) && !slices.Contains(expected, "CL_"+name)
		}
		isNew := func(rule command.Rule) bool { return !slices.Contains(before[id].Rules, rule) }
		b, isCertain := now[id]
		return isCertain && isCandidate(id) && !slices.ContainsFunc(b.Rules, isNew) && !slices.ContainsFunc(b.Errors, isUnexpected)
	})
}
