package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

const growingPlan = `loops: 24
max-growth: 8MiB
steps:
  - create-buffer: {name: b, size: 64}
  - fill: {to: b}
`

func TestLeakIsCaught(t *testing.T) {
	t.Parallel()
	path := writePlan(t, growingPlan)
	mustExportAlike(t, "-O0", path)
	exported := on("pocl").export(t, "-O0", path)
	withBug(t, "leak:each").mustEnd(t, ending{plan: growingPlan, status: report.Fail, kind: report.KindGrowth, reason: "plan.yaml:2:13"})
	withBug(t, "leak:step:12").mustEnd(t, ending{plan: growingPlan, status: report.Pass})
	for bug, want := range map[string]int{"leak:each": 1, "leak:step:12": 0} {
		if code, output := exported.run(withBug(t, bug)); code != want {
			t.Errorf("%s: the export exits with %d:\n%s", bug, code, output)
		}
	}
	if text := mustReduce(t, "leak:each", report.Fail, 1, path); !strings.Contains(text, "max-growth") {
		t.Errorf("max-growth is gone from\n%s", text)
	}
}

func TestGrowthThatIsNotTheDrivers(t *testing.T) {
	t.Parallel()
	on("pocl").mustEnd(t,
		ending{name: "samples", plan: "loops: 100\nmax-growth: 256KiB\nsteps: [{flush: default, repeat: 1000}]", status: report.Pass},
		ending{name: "freed memory", plan: "loops: 8\nmax-growth: 4MiB\nsteps: [{create-buffer: {name: b, size: 4MiB}}, {write: {to: b}}]", status: report.Pass},
		ending{name: "spare memory", plan: "loops: 8\nmax-growth: 8MiB\nsetup: [{create-buffer: {name: b, size: 8MiB, data: 1}}]\n" +
			`steps: [{read: {from: b, size: "$(8000000 - loop)"}}]`, status: report.Pass},
		ending{name: "first touches", plan: "loops: 16\nmax-growth: 4MiB\nsetup: [{create-host: {name: h, size: 64MiB, touch: false}}]\n" +
			`steps: [{write: {to: h, size: 4MiB, offset: "$(loop * 4194304)"}}]`, status: report.Pass},
		ending{plan: "loops: 7\nmax-growth: 1MiB\nsteps: [{flush: default}]", status: report.Skip, reason: "at least 8"},
		ending{plan: "loops: 8\nmax-growth: 1MiB\nsetup: [{flush: default}]", status: report.Error, reason: "no steps"},
		ending{plan: "loops: 8\nmax-growth: 1MiB\nsetup: [{create-event: e}]\nsteps: [{flush: default}]", status: report.Error, reason: "user event e"},
	)
}

func TestWithoutCleanUpNothingIsReleased(t *testing.T) {
	t.Parallel()
	path := writePlan(t, "cleanup: false\n"+withTwoQueues("create-queue: {name: last}", "{fill: {to: b}, queue: last, sync: enqueue}"))
	log := filepath.Join(t.TempDir(), "live")
	o := underLayer("CLPLAN_LIVE_LOG="+log).run(t, path)
	if o.Cases[0].Status != report.Pass || exists(log) {
		t.Errorf("%s: %s; a queue or the context was released: %t", o.Cases[0].Status, o.Cases[0].Reason, exists(log))
	}
	mustExportAlike(t, "-O0", "lifetime/exit", "--case", "left=mapping")
	on("pocl").mustEnd(t,
		ending{plan: "cleanup: false\n" + withTwoQueues("{read: {from: b, want: 1}, sync: none}"), status: report.Error, reason: "never be checked"},
		ending{plan: "cleanup: false\n" + withTwoQueues("callback: {on: b}"), status: report.Error, reason: "cleanup: false"},
	)
}

func TestCrashAtAnEndWithoutCleanUp(t *testing.T) {
	t.Parallel()
	idle := "cleanup: false\n" + withTwoQueues("fill: {to: b}")
	// Each of these has its own process, so each meets the bug.
	withBug(t, "destructor:abort").mustEnd(t,
		ending{plan: withTwoQueues("fill: {to: b}"), status: report.Crash, reason: "Ending the process: the process died in exit"},
		ending{plan: idle, status: report.Crash, call: "exit", reason: "nothing released and nothing pending: the process died in exit"},
		ending{plan: "cleanup: false\n" + withTwoQueues("{fill: {to: b}, sync: none}"), status: report.Crash, reason: "OpenCL does not say what happens"},
	)
	if text := mustReduce(t, "destructor:abort", report.Crash, 1, writePlan(t, idle)); !strings.Contains(text, "cleanup: false") {
		t.Errorf("cleanup is gone from\n%s", text)
	}
}
