package report

import (
	"strings"
	"testing"
	"time"
)

func repeated(times int, cases ...Case) *Results {
	merged := runOf(cases...)
	for i := 1; i < times; i++ {
		again := runOf(cases...)
		again.Started = time.Unix(int64(i), 0)
		merged = Merge(merged, again)
	}
	return merged
}

func changed(c Case, change func(*Case)) Case {
	change(&c)
	return c
}

func TestCompare(t *testing.T) {
	kernel := func(ns int64) Case {
		return changed(timed(ns), func(c *Case) { c.Device.Type, c.Rows[0].Call = "cpu", "clEnqueueNDRangeKernel" })
	}
	few := func(ns int64) Case {
		return changed(timed(ns), func(c *Case) { c.Rows = c.Rows[:1]; c.Rows[0].HostNS = c.Rows[0].HostNS[:3] })
	}
	other := Device{Name: "Other", Type: "cpu", Platform: "q"}
	newer := Device{Name: "Gpu", Type: "gpu", Driver: "2.0"}
	for name, c := range map[string]struct {
		before, after *Results
		regressed     bool
		want          []string
	}{
		"twice as slow":    {runOf(timed(1e6)), runOf(timed(2e6).on(newer)), true, []string{`1.00 ms +2.00 ms +\+100% +<0.001 +SLOWER`, "^driver +1.0 +2.0$"}},
		"within threshold": {runOf(timed(1e6)), runOf(timed(14e5)), false, []string{`\+40% +<0.001$`}},
		"faster":           {runOf(timed(2e6)), runOf(timed(1e6)), false, []string{`-50% .* faster$`}},
		"CPU kernel":       {runOf(kernel(1e6)), runOf(kernel(17e5)), false, []string{`Kernel .* slower\?$`, "3 runs each"}},
		"CPU kernel again": {runOf(kernel(1e6)), repeated(3, kernel(17e5)), true, []string{`Kernel .* SLOWER$`}},
		"CPU kernel twice": {runOf(kernel(1e6)), runOf(kernel(2e6)), true, []string{`Kernel .* SLOWER$`}},
		"short call":       {runOf(timed(1e4)), runOf(timed(4e4)), false, []string{`Copy .* slower\?$`}},
		"one busy run":     {runOf(timed(1e6)), Merge(runOf(timed(9e6)), runOf(timed(1e6))), false, []string{`\+0%`}},
		"one fast sample":  {runOf(timed(1e6)), runOf(changed(timed(2e6), func(c *Case) { c.Rows[0].HostNS[0], c.Rows[1].HostNS[0] = 11e5, 11e5 })), false, []string{`Copy .* slower\?$`}},
		"too few samples":  {runOf(few(1e6)), runOf(few(9e6)), false, []string{"too few samples$", "--loops 4"}},
		"other bytes": {runOf(timed(1e6)), runOf(changed(timed(8e6), func(c *Case) { c.Rows[0].Bytes = 8 << 20 })), false,
			[]string{"977 KiB, then 8", "loop .*not compared: other work", "no times were compared"}},
		"with --jobs":     {runOf(timed(1e6)), runOf(changed(timed(8e6), func(c *Case) { c.Disturbed = true })), false, []string{"with --jobs"}},
		"newly failing":   {runOf(timed(1e6)), runOf(timed(1e3).as(Fail)), true, []string{`\AChanged verdicts`, "^p +pass +FAIL +because", "did not pass on both", "!faster"}},
		"slow to wrong":   {runOf(timed(1e6).as(Slow)), runOf(timed(1e6).as(Fail)), true, []string{"SLOW +FAIL"}},
		"fails sometimes": {runOf(timed(1e6)), Merge(runOf(timed(1e6)), runOf(timed(1e6).as(Crash))), true, []string{"pass +CRASH"}},
		"mended":          {runOf(timed(1e3).as(Fail)), runOf(timed(1e6)), false, []string{"FAIL +pass", "!SLOWER"}},
		"still failing":   {runOf(timed(1e6).as(Fail)), runOf(timed(1e6).as(Fail)), false, []string{"1 still failing"}},
		"tolerated":       {runOf(timed(1e6)), runOf(timed(1e6).as(Fail).tolerated()), false, []string{`pass +fail \(tolerated\)`}},
		"one side":        {runOf(timed(1e6), timed(1e6, "n=1")), runOf(timed(1e6), timed(1e6, "n=2")), true, []string{"1 missing from new", "^p/n=1 +old", "^p/n=2 +new"}},
		"two devices":     {runOf(timed(1e6), timed(9e6).on(other)), runOf(timed(9e6).on(other), timed(1e6).on(newer)), false, []string{"0 of 4 rows slower"}},
	} {
		t.Run(name, func(t *testing.T) {
			comparison, err := Compare(c.before, c.after, 0.5)
			if err != nil {
				t.Fatal(err)
			}
			var out strings.Builder
			if err := comparison.Render(&out, "table", Options{}); err != nil || comparison.Regressed() != c.regressed {
				t.Errorf("regressed is %t (%v):\n%s", !c.regressed, err, &out)
			}
			expect(t, out.String(), c.want...)
		})
	}
	if _, err := Compare(runOf(timed(1e6, "n=1")), runOf(timed(1e6, "n=2")), 0.5); err == nil {
		t.Error("results with nothing in common were compared")
	}
}
