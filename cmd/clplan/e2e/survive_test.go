package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/clplan/clplan/report"
)

const copyingPlan = `matrix: {loops_run: [6, 2]}
loops: $loops_run
timeout: 2s
setup:
  - create-buffer: {name: a, size: 64, data: pattern}
  - create-buffer: {name: b, size: 64}
steps:
  - copy: {from: a, to: b}
    label: The copy
  - read: {from: b}
`

func TestDeathInACall(t *testing.T) {
	t.Parallel()
	for kind, status := range map[string]report.Status{"segfault": report.Crash, "abort": report.Crash, "exit": report.Crash, "hang": report.Timeout} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			o := plant(t, "copy:"+kind+":5", nil, writePlan(t, copyingPlan))
			c := o.Cases[0]
			f := c.Findings[0]
			if o.code != 1 || c.Status != status || f.Call != "clEnqueueCopyBuffer" || f.Label != "The copy" || f.When != "loop 4" ||
				!strings.HasSuffix(f.Position, "plan.yaml:8:5") || !strings.Contains(f.Log, "last words") || strings.Contains(f.Log, "goroutine") {
				t.Errorf("exit code %d, %s: %+v", o.code, c.Status, f)
			}
			if row := findRow(t, c, "clEnqueueCopyBuffer"); len(row.HostNS) != 4 || c.Checks != 4 {
				t.Errorf("%d samples and %d checks were kept, want 4 of each", len(row.HostNS), c.Checks)
			}
			if len(o.Cases) != 2 || o.Cases[1].Status != report.Pass {
				t.Errorf("the next case: %+v", o.Cases[1:])
			}
		})
	}
}

func TestDeathElsewhere(t *testing.T) {
	t.Parallel()
	for bug, status := range map[string]report.Status{
		"clGetDeviceIDs:segfault": report.Crash, "clGetDeviceIDs:hang": report.Timeout, "clCreateContext:abort": report.Crash,
		"clWaitForEvents:hang:4": report.Timeout, "clReleaseMemObject:segfault": report.Crash,
		"clReleaseCommandQueue:hang": report.Timeout, "clReleaseContext:exit": report.Crash, "clCreateContext:hang": report.Timeout,
	} {
		t.Run(bug, func(t *testing.T) {
			t.Parallel()
			o := plant(t, bug, nil, writePlan(t, copyingPlan), "--set", "loops_run=2", "--timeout", "2s")
			if call, _, _ := strings.Cut(bug, ":"); o.code != 1 || o.Cases[0].Status != status || !strings.Contains(o.Cases[0].Reason, call) {
				t.Errorf("exit code %d, %s: %s", o.code, o.Cases[0].Status, o.Cases[0].Reason)
			}
		})
	}
}

func TestDeathNotInACall(t *testing.T) {
	t.Parallel()
	if c := plant(t, "map:bad-pointer", nil, append(oddRegion, "imagemap")...).Cases[0]; c.Status != report.Crash || !strings.Contains(c.Reason, "Check output: the process died in host read") {
		t.Errorf("a bad mapping: %s: %s", c.Status, c.Reason)
	}
	const wild = `steps: [{kernel: {source: "kernel void k(global int *p) { p[1024] = 1; }", args: [null], global: 1}}]`
	if c := on("pocl").run(t, writePlan(t, wild)).Cases[0]; c.Status != report.Crash || !strings.Contains(c.Reason, "the plan's own kernel") {
		t.Errorf("a wild kernel: %s: %s", c.Status, c.Reason)
	}
}

func TestMismatchOutlivesCrash(t *testing.T) {
	t.Parallel()
	plan := strings.Replace(copyingPlan, "steps:", "steps:\n  - verify: {object: a, want: {value: 0}}", 1)
	if c := plant(t, "copy:abort:1", nil, writePlan(t, plan)).Cases[0]; c.Status != report.Crash || c.Failures != 1 || c.Findings[0].Mismatch == nil {
		t.Errorf("%+v", c)
	}
}

func TestFailureEndsItsProcess(t *testing.T) {
	t.Parallel()
	// The bug strikes once in each process.
	o := plant(t, "copy:drop:1", nil, writePlan(t, copyingPlan))
	if len(o.Cases) != 2 || o.Cases[0].Status != report.Fail || o.Cases[1].Status != report.Fail {
		t.Errorf("the second case ran in the process of the first: %+v", o.Cases)
	}
}

func TestFailFast(t *testing.T) {
	t.Parallel()
	if o := plant(t, "copy:drop", nil, writePlan(t, copyingPlan), "--fail-fast"); o.code != 1 || len(o.Cases) != 1 || o.NotRun != 1 {
		t.Errorf("exit code %d, %d cases, %d not run", o.code, len(o.Cases), o.NotRun)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestSignals(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		folder := t.TempDir()
		log := filepath.Join(folder, "acted")
		cmd := underLayer("CLPLAN_BUG=copy:hang:5", "CLPLAN_BUG_LOG="+log, "TMPDIR="+folder).
			command("run", writePlan(t, copyingPlan), "--timeout", "10m", "--format", "json")
		var stdout bytes.Buffer
		cmd.Stdout = &stdout
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		var fields []string
		eventually(t, "the worker hangs", func() bool {
			content, _ := os.ReadFile(log)
			fields = strings.Fields(string(content))
			return len(fields) == 2
		})
		if err := cmd.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		_ = cmd.Wait() // the exit code is looked at below
		eventually(t, "the worker and its files are gone", func() bool {
			state, err := os.ReadFile(filepath.Join("/proc", fields[1], "stat"))
			left, _ := filepath.Glob(filepath.Join(folder, "clplan-*"))
			return left == nil && (err != nil || slices.Contains(strings.Fields(string(state)), "Z"))
		})
		if signal == syscall.SIGKILL {
			continue
		}
		var results report.Results
		if err := json.Unmarshal(stdout.Bytes(), &results); err != nil {
			t.Fatal(err)
		}
		code := cmd.ProcessState.ExitCode()
		if code != 130 || results.NotRun != 2 || len(results.Cases) != 0 {
			t.Errorf("exit code %d, %+v", code, results)
		}
	}
}

// NVIDIA's driver takes seconds over a context while other processes make theirs.
func TestAPlansTimeoutDoesNotHurryTheContext(t *testing.T) {
	t.Parallel()
	path := writePlan(t, "timeout: 1s\nsteps: [{create-buffer: {name: b, size: 4, data: 1}}]\n")
	for bug, want := range map[string]report.Status{
		"clCreateContext:linger,clReleaseContext:linger": report.Pass,
		"clCreateCommandQueue:linger":                    report.Pass,
		"clCreateBuffer:linger":                          report.Timeout,
	} {
		if c := plant(t, bug, nil, path).Cases[0]; c.Status != want {
			t.Errorf("%s: %s, want %s: %s", bug, c.Status, want, c.Reason)
		}
	}
}
