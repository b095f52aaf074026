package main

import (
	"strings"
	"testing"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
)

// trialOf is a trial run in which the host takes 600 µs.
func trialOf(status report.Status, deviceMicroseconds int64) report.Case {
	sample := report.OverlapSample{HostNS: 600e3, DeviceNS: 1000 * deviceMicroseconds}
	outlier := report.OverlapSample{HostNS: 1e9, DeviceNS: 1}
	withoutHost := report.OverlapSample{DeviceNS: 1e9}
	return report.Case{Status: status, Rows: []report.Row{
		{Overlap: []report.OverlapSample{sample, outlier, sample}}, {Overlap: []report.OverlapSample{withoutHost}}, {},
	}}
}

func TestChoosingABalance(t *testing.T) {
	past := func(limit int64, status report.Status) func(int64) report.Case {
		return func(n int64) report.Case {
			if n > limit {
				return trialOf(status, 3*n)
			}
			return trialOf(report.Pass, 3*n)
		}
	}
	for _, c := range []struct {
		name  string
		trial func(int64) report.Case
		value int64
		note  string
	}{
		{"a launch's cost", func(n int64) report.Case { return trialOf(report.Pass, 20+3*n) }, 192, "chose n=192, at which the device took 0.99 times"},
		{"a slow device", func(n int64) report.Case { return trialOf(report.Pass, 6000*n) }, 1, "10.00 times"},
		{"a param with no effect", func(int64) report.Case { return trialOf(report.Pass, 6) }, 2, "0.01 times"},
		{"the max", func(n int64) report.Case { return trialOf(report.Pass, 1+n/100) }, 1000, "chose n=1000"},
		{"a missed budget", past(0, report.Slow), 192, "chose n=192"},
		{"a skip", past(100, report.Skip), 2, "chose n=2"},
		{"no timestamps", func(int64) report.Case { return report.Case{Status: report.Pass} }, 2, "n is as the plan gives it"},
		{"a crash", past(100, report.Crash), 128, "ended at n=128"},
	} {
		got := choose(plan.Balance{Param: "n", Start: 2, Max: 1000}, c.trial)
		if got.value != c.value || !strings.Contains(got.note, c.note) || (got.failure != nil) != (c.name == "a crash") {
			t.Errorf("%s: got %+v", c.name, got)
		}
	}
}

func TestAResumedRunKeepsItsBalance(t *testing.T) {
	earlier := &report.Case{Params: []report.Param{{Name: "n", Value: "96"}, {Name: "size", Value: "4"}}, Balance: "chosen"}
	got, resumed := earlierChoice([]job{{}, {earlier: earlier}}, plan.Balance{Param: "n", Start: 2})
	if !resumed || got != (choice{value: 96, note: "chosen"}) {
		t.Errorf("got %+v", got)
	}
}
