package fuzz_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/clplan/clplan/report"
)

// staller stalls in its first so many generated plans that have a user event, and counts all that have one.
type staller struct {
	process
	stallsInProbe bool
	stalls, seen  int
}

func (s *staller) Run(_ context.Context, text string, _ time.Duration) (report.Case, error) {
	stall := report.Case{Status: report.Timeout, Findings: []report.Finding{{Kind: report.KindStall}}}
	isProbe := !strings.HasPrefix(text, "name: fuzz")
	if isProbe && s.stallsInProbe {
		return stall, nil
	}
	if !isProbe && strings.Contains(text, "create-event") {
		s.seen++
		if s.seen <= s.stalls {
			return stall, nil
		}
	}
	return report.Case{Status: report.Pass}, nil
}

func TestARareStallLeavesSomeUserEvents(t *testing.T) {
	plansWithEvents := func(runner *staller) int {
		c := twelvePlans()
		c.Verbs = []string{"create-buffer", "fill", "create-event"}
		c.Last = 400
		summary, err := c.Run(t.Context(), runner, keeper{})
		if err != nil || summary.Stalls != (runner.stallsInProbe || runner.stalls > 0) {
			t.Fatalf("%+v, %v", summary, err)
		}
		return runner.seen
	}
	all := plansWithEvents(&staller{})
	if some := plansWithEvents(&staller{stalls: 1}); some < 5 || some > all/8 {
		t.Errorf("after one stall, %d of %d plans kept their user events", some, all)
	}
	if few := plansWithEvents(&staller{stalls: all}); few != 3 {
		t.Errorf("%d plans stalled, want 3", few)
	}
	if none := plansWithEvents(&staller{stallsInProbe: true}); none != 0 {
		t.Errorf("%d plans had user events on a driver that always stalls", none)
	}
}
