package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

const threadsPlan = "testdata/plans/threads.yaml"

// withThreadsSorted sorts each run of the trace's lines that threads have written, since those come in any order.
func withThreadsSorted(calls []string) []string {
	start := 0
	for end, call := range calls {
		if !strings.HasPrefix(call, "thread: ") {
			slices.Sort(calls[start:end])
			start = end + 1
		}
	}
	return calls
}

func TestThreads(t *testing.T) {
	// Oclgrind is not thread-safe.
	onDrivers(t, []string{"pocl", "pocl7", "intel", "rusticl"}, func(t *testing.T, driver string) {
		mustPassOrDeviate(t, driver, on(driver).run(t, "threads", "--set", "size=4KiB", "--set", "rounds=2", "--loops", "2"), 8)
		mustPass(t, driver, on(driver).run(t, threadsPlan, "scenarios/29-queue-per-thread", "scenarios/30-barriers-on-threads", "--loops", "3"), 3)
	})
}

func TestThreadsAreExported(t *testing.T) {
	t.Parallel()
	mustExportAlike(t, "-O0", threadsPlan)
}

func TestThreadsHaveNoRatesAndLeakNothing(t *testing.T) {
	t.Parallel()
	liveLog := filepath.Join(t.TempDir(), "live")
	o := underLayer("CLPLAN_LIVE_LOG="+liveLog).run(t, threadsPlan)
	mustPass(t, "pocl", o, 1)
	mustHoldNothing(t, liveLog)
	for _, row := range o.Cases[0].Rows {
		couldHaveRate := row.Call == "loop" || row.Bytes > 0 && strings.HasPrefix(row.Label, "thread ")
		if couldHaveRate && row.NoRate == "" {
			t.Errorf("%s (%s) has a rate", row.Label, row.Call)
		}
	}
}

// The bug shows only if both fills are in the driver at the same time.
func TestARaceBetweenThreadsIsFoundAndExported(t *testing.T) {
	t.Parallel()
	path := writePlan(t, `setup: [{create-buffer: {name: a, size: 4}}, {create-buffer: {name: b, size: 4}}]
steps:
  - threads: [[{fill: {to: a, data: 1}}], [{flush: default}], [{fill: {to: b, data: 2}}, {marker: default}]]
  - verify: {object: a}
  - verify: {object: b}`)
	buggy := withBug(t, "staging:shared")
	if c := buggy.run(t, path).Cases[0]; c.Status != report.Fail {
		t.Errorf("%s: %s", c.Status, c.Reason)
	}
	if code, output := on("pocl").export(t, "-O0", path).run(buggy); code != 1 {
		t.Errorf("the export exits with %d\n%s", code, output)
	}
}

func TestABugOnAThreadIsReducedToNoThreads(t *testing.T) {
	t.Parallel()
	path := writePlan(t, `steps:
  - threads:
      - [{flush: default}]
      - [{group: [{create-buffer: {name: b, size: 8, data: pattern}}, {fill: {to: b, data: 1}}, {read: {from: b}}], repeat: 2}]`)
	if text := mustReduce(t, "fill:drop", report.Fail, 3, path); strings.Contains(text, "threads:") || strings.Contains(text, "group:") {
		t.Errorf("not taken apart:\n%s", text)
	}
}

// The second thread waits for the first to set an event, and the third makes calls all the while.
const failingThread = `timeout: 1s
setup:
  - {create-queue: {name: q$i}, repeat: 3}
  - create-buffer: {name: a, size: 64, data: 1}
  - create-event: gate
steps:
  - threads:
      - - {fill: {to: a, data: 2}, queue: q0}
        - set-event: gate
      - - create-buffer: {name: b, size: 64}
        - {write: {to: b}, queue: q1, wait-for: gate}
      - - {marker: q2, repeat: 200}`

func TestAFailureOnOneThreadEndsTheOthers(t *testing.T) {
	t.Parallel()
	liveLog := filepath.Join(t.TempDir(), "live")
	c := withBug(t, "fill:error").with("CLPLAN_LIVE_LOG="+liveLog).run(t, writePlan(t, failingThread)).Cases[0]
	if c.Status != report.Fail || len(c.Findings) != 1 || c.Findings[0].Label != "thread 1: fill a" {
		t.Errorf("the findings are %+v", c.Findings)
	}
	mustHoldNothing(t, liveLog)
}

func TestACrashOrAHangNamesItsThread(t *testing.T) {
	t.Parallel()
	const plan = `timeout: 1s
setup: [{create-buffer: {name: a, size: 64}}]
steps:
  - threads:
      - [{marker: default, repeat: 2000}]
      - [{fill: {to: a, data: 2}}]
      - [{marker: default, repeat: 2000}]`
	for kind, status := range map[string]report.Status{"segfault": report.Crash, "hang": report.Timeout} {
		c := withBug(t, "fill:"+kind).run(t, writePlan(t, plan)).Cases[0]
		if c.Status != status {
			t.Fatalf("%s: %s: %s", kind, c.Status, c.Reason)
		}
		if f := c.Findings[0]; f.Call != "clEnqueueFillBuffer" || f.Label != "thread 2: fill a" || !strings.HasSuffix(f.Position, "plan.yaml:6:11") {
			t.Errorf("%s: %+v", kind, f)
		}
	}
}

func TestASkipOnAThreadSkipsTheCase(t *testing.T) {
	t.Parallel()
	const plan = "steps: [{threads: [[{marker: default, repeat: 200}], [{create-image: {name: i, size: [4, 4], format: RGB/UNORM_SHORT_565}}]]}]"
	on("pocl").mustEnd(t, ending{plan: plan, status: report.Skip, reason: "UNORM_SHORT_565"})
}
