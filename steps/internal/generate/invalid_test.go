package generate

import (
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

func TestInvalidCallsBreakEveryRuleAndLeaveThePlanAlone(t *testing.T) {
	const plans = 250
	g := nominal()
	unseen := []command.Rule{
		command.OutOfBounds, command.EmptyExtent, command.BadPitch, command.Overlap, command.FormatMismatch, command.HostBarred,
		command.BadFillValue, command.ClashingFlags, command.ForeignFlag, command.WiderAccess, command.UnwantedPointer,
		command.NestedSubBuffer, command.BadStatus, command.SetTwice, command.WrongSubject,
	}
	var all strings.Builder
	spoiled := 0
	for number := 1; number <= plans; number++ {
		valid := g.Plan(number)
		p := g.WithInvalidCalls(valid, number)
		added := slices.DeleteFunc(p.All(), func(s edit.Step) bool { return !s.Has(syntax.Expect) })
		if p.Drop(edit.IDs(added)...).Text() != valid.Text() {
			t.Fatalf("this is not plan %d with steps that expect errors:\n%s", number, p.Text())
		}
		spoiled += min(len(added), 1)
		all.WriteString(p.Text())
		for _, breach := range p.Breaches() {
			unseen = slices.DeleteFunc(unseen, func(rule command.Rule) bool { return slices.Contains(breach.Rules, rule) })
		}
	}
	if len(unseen) > 0 || spoiled < plans*8/10 {
		t.Errorf("%d of %d plans have an invalid call, and none has %q", spoiled, plans, unseen)
	}
	for _, word := range []string{"OUT_OF_HOST_MEMORY", "idle"} {
		if !strings.Contains(all.String(), word) {
			t.Errorf("no plan has %q", word)
		}
	}
}
