package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

// mustReduce returns a reduced plan, which fails with the bug and passes without it.
func mustReduce(t *testing.T, bug string, status report.Status, mostSteps int, args ...string) string {
	t.Helper()
	buggy := underLayer("CLPLAN_BUG=" + bug)
	o := buggy.clplan(append([]string{"reduce"}, args...)...)
	if o.code != 0 || countSteps(t, o.stdout) > mostSteps {
		t.Fatalf("exit code %d\n%s%s", o.code, o.stdout, o.stderr)
	}
	path := writePlan(t, o.stdout)
	if with, without := buggy.run(t, path).Cases[0], on("pocl").run(t, path).Cases[0]; with.Status != status || without.Status != report.Pass {
		t.Errorf("%s with the bug, and %s without: %s\n%s", with.Status, without.Status, without.Reason, o.stdout)
	}
	return o.stdout
}

func TestReduceABundledPlan(t *testing.T) {
	t.Parallel()
	text := mustReduce(t, "copy:short-row", report.Fail, 4, append(sets("width=131", "height=67"), "imagecopy", "--seed", "5")...)
	for _, words := range []string{"--seed 5", "size: [1, 2]", "RGBA/UNSIGNED_INT8"} {
		if !strings.Contains(text, words) || strings.Contains(text, "$") || strings.Contains(text, "loops") {
			t.Errorf("want %q, no expression and no loops in\n%s", words, text)
		}
	}
	if code, output := on("pocl").export(t, "-O0", writePlan(t, text)).run(underLayer("CLPLAN_BUG=copy:short-row")); code != 1 {
		t.Errorf("the export exits with %d\n%s", code, output)
	}
}

func TestReduceFindsTheFailingCase(t *testing.T) {
	t.Parallel()
	if text := mustReduce(t, "fill:segfault", report.Crash, 2, "flags/routes", "--case", "buffer/access=READ_ONLY/pointer=USE"); !strings.Contains(text, "route=fill") {
		t.Errorf("the plan is not named by its case:\n%s", text)
	}
}

func TestReduceAHang(t *testing.T) {
	t.Parallel()
	const plan = "timeout: 500ms\nsteps:\n  - create-buffer: {name: b, size: 1}\n  - write: {to: b}\n  - fill: {to: b}\n  - read: {from: b}\n"
	mustReduce(t, "fill:hang", report.Timeout, 2, writePlan(t, plan))
}

func TestReduceKeepsWhatVaries(t *testing.T) {
	t.Parallel()
	const plan = `params: {step: 16, unused: 3}
loops: 9
setup: [{create-buffer: {name: "$$b", size: 1KiB, data: {file: bytes}}}]
steps:
  - {fill: {to: "$$b", offset: "$(step * loop)", size: $step}, if: "$(loop > 0)"}
  - read: {from: "$$b"}
`
	path := writePlan(t, plan)
	if err := os.WriteFile(filepath.Join(filepath.Dir(path), "bytes"), make([]byte, 1024), 0o644); err != nil {
		t.Fatal(err)
	}
	if text := mustReduce(t, "fill:no-offset", report.Fail, 3, path); !strings.Contains(text, "loops: 2\n") || strings.Contains(text, "unused") {
		t.Errorf("want two loops and one param in\n%s", text)
	}
}

// In each, a shorter plan would fail on any driver.
func TestReduceKeepsThePlanRight(t *testing.T) {
	t.Parallel()
	const buffers = "setup:\n  - create-buffer: {name: a, size: 64, data: 1}\n  - create-buffer: {name: b, size: 64, data: 0}\n  - create-buffer: {name: idle, size: 64}\n"
	const add = "  - kernel: {source: 'kernel void k(global uchar *a, global uchar *b) { b[get_global_id(0)] += a[get_global_id(0)]; }', args: [a, b], global: 64}\n"
	for _, c := range []struct {
		bug, steps string
		most       int
	}{
		{"write:drop", "steps:\n  - write: {to: a, data: 7}\n" + add + "  - read: {from: b, want: 7}\n", 5},
		{"kernel:drop:3", "loops: 5\nsteps:\n" + add + "teardown:\n  - read: {from: b, want: 5}\n", 4},
		{"invalid:accept", "steps:\n  - fill: {to: idle}\n  - {copy: {from: a, to: b, from-offset: 60, size: 8}, expect: {error: INVALID_VALUE}}\n", 3},
	} {
		mustReduce(t, c.bug, report.Fail, c.most, writePlan(t, buffers+c.steps))
	}
	if text := mustReduce(t, "kernel:drop", report.Fail, 6, "testdata/plans/kernels.yaml"); strings.Contains(text, "file:") {
		t.Errorf("the kernel's file was left outside:\n%s", text)
	}
}

func TestReduceHasNothingToDo(t *testing.T) {
	t.Parallel()
	for step, want := range map[string]printed{
		"read: {from: b}": {code: 2, stderr: "nothing failed in 2 runs"},
		"read: {from: x}": {code: 2, stderr: "plan.yaml:7:18"},
		"read: {from: b, want: 0}\nrequires: {that: [false]}": {code: 3, stderr: "skipped"},
	} {
		if o := on("pocl").clplan("reduce", "--tries", "2", writePlan(t, twoObjects+step)); o.code != want.code || o.stdout != "" || !strings.Contains(o.stderr, want.stderr) {
			t.Errorf("%s: %+v", step, o)
		}
	}
}
