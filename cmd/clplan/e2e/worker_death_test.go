package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/clplan/clplan/report"
)

func TestTolerateHidesNothingElse(t *testing.T) {
	t.Parallel()
	const (
		wrong  = "{read: {from: a, want: 2}}"
		slow   = "{read: {from: a}, expect: {max-time: 1ns}}"
		copies = "{copy: {from: a, to: b}}"
	)
	for _, c := range []struct {
		tolerate, steps, teardown, bug string
		want                           report.Status
		code                           int
	}{
		{"timeout", wrong + ", " + copies, "", "copy:hang", report.Fail, 1},
		{"crash", wrong + ", " + copies, "", "copy:abort", report.Fail, 1},
		{"fail", wrong + ", " + copies, "", "copy:abort", report.Crash, 1},
		{"fail, crash", wrong + ", " + copies, "", "copy:abort", report.Crash, 0},
		{"slow", slow, "", "clReleaseContext:segfault", report.Crash, 1},
		{"slow", slow, "", "clReleaseContext:error", report.Fail, 1},
		{"crash", slow, copies, "copy:abort", report.Slow, 1},
		{"crash", slow, "", "clReleaseMemObject:abort", report.Slow, 1},
		{"fail", slow, "", "clReleaseMemObject:error:1", report.Slow, 1},
		{"fail", wrong, "", "destructor:abort", report.Crash, 1},
	} {
		t.Run(c.tolerate+" with "+c.bug, func(t *testing.T) {
			t.Parallel()
			text := "tolerate: [" + c.tolerate + "]\ntimeout: 2s\nsteps: [" + c.steps + "]\n" +
				"setup: [{create-buffer: {name: a, size: 64, data: 1}}, {create-buffer: {name: b, size: 64}}]\n"
			if c.teardown != "" {
				text += "teardown: [" + c.teardown + "]\n"
			}
			o := plant(t, c.bug, nil, writePlan(t, text))
			got := o.Cases[0]
			if o.code != c.code || got.Status != c.want || len(got.Findings) != 2 {
				t.Errorf("exit code %d, %s: %+v", o.code, got.Status, got.Findings)
			}
		})
	}
}

func TestTroubleAfterTheLastCase(t *testing.T) {
	t.Parallel()
	for bug, want := range map[string]report.Finding{
		"destructor:hang":        {Kind: report.KindTimeout, Call: "exit", Message: "hung for 5s in exit"},
		"destructor:segfault":    {Kind: report.KindCrash, Call: "exit", Message: "SIGSEGV"},
		"destructor:error":       {Kind: report.KindCrash, Call: "exit", Message: "exit status 3"},
		"atexit:abort":           {Kind: report.KindCrash, Call: "exit", Message: "SIGABRT"},
		"clReleaseContext:error": {Kind: report.KindWrongStatus, Call: "clReleaseContext", Code: "CL_INVALID_OPERATION"},
	} {
		t.Run(bug, func(t *testing.T) {
			t.Parallel()
			o := plant(t, bug, nil, writePlan(t, copyingPlan), "--timeout", "2s")
			if o.code != 1 || o.Cases[0].Status != report.Pass || o.Cases[1].Status != want.Kind.Status() {
				t.Fatalf("exit code %d: %+v", o.code, o.Cases)
			}
			got := o.Cases[1].Findings[0]
			if got.Kind != want.Kind || got.Call != want.Call || got.Code != want.Code || !strings.Contains(got.Message, want.Message) {
				t.Errorf("%+v", got)
			}
		})
	}
}

func TestCrashKeepsItsOwnLoop(t *testing.T) {
	t.Parallel()
	text := strings.Replace(copyingPlan, "steps:", "steps:\n  - read: {from: a}", 1)
	o := plant(t, "copy:segfault:3", nil, writePlan(t, text), "--set", "loops_run=6")
	c := o.Cases[0]
	if c.Status != report.Crash || len(c.Rows[0].HostNS) != 3 || c.Rows[0].Checks != 3 || c.Checks != 5 {
		t.Errorf("%+v", c)
	}
	if o.stderr != "layer: last words in copy\n" {
		t.Errorf("stderr has more or less than the driver's words:\n%s", o.stderr)
	}
}

// whileWorkerHangs runs a plan up to a call that hangs, and then calls act with the ids of both processes.
func whileWorkerHangs(t *testing.T, text, timeout string, act func(supervisor, worker int)) (results report.Results, code int) {
	t.Helper()
	log := filepath.Join(t.TempDir(), "acted")
	cmd := underLayer("CLPLAN_BUG=copy:hang", "CLPLAN_BUG_LOG="+log, "CLPLAN_BUG_HANDLERS=1").
		command("run", writePlan(t, text), "--set", "loops_run=1", "--timeout", timeout, "--format", "json")
	var stdout bytes.Buffer
	cmd.Stdout = &stdout
	cmd.Dir = t.TempDir() // for core files
	err := cmd.Start()
	if err != nil {
		t.Fatal(err)
	}
	var worker int
	eventually(t, "the worker hangs", func() bool {
		content, _ := os.ReadFile(log)
		_, id, _ := strings.Cut(strings.TrimSpace(string(content)), " ")
		worker, _ = strconv.Atoi(id)
		return worker > 0
	})
	act(cmd.Process.Pid, worker)
	_ = cmd.Wait() // the caller looks at the exit code
	err = json.Unmarshal(stdout.Bytes(), &results)
	if err != nil {
		t.Fatal(err)
	}
	return results, cmd.ProcessState.ExitCode()
}

func send(t *testing.T, signal syscall.Signal, process int) {
	t.Helper()
	err := syscall.Kill(process, signal)
	if err != nil {
		t.Error(err)
	}
}

func TestWorkerKilledFromOutside(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGXCPU} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			results, code := whileWorkerHangs(t, copyingPlan, "1m", func(_, worker int) { send(t, signal, worker) })
			c := results.Cases[0]
			if code != 2 || c.Status != report.Error || !strings.Contains(c.Reason, "killed from outside") {
				t.Errorf("exit code %d, %s: %s", code, c.Status, c.Reason)
			}
		})
	}
}

func TestSignalToBothProcessesKeepsOnlyRealFindings(t *testing.T) {
	t.Parallel()
	text := strings.Replace(copyingPlan, "steps:", "steps:\n  - verify: {object: a, want: {value: 0}}", 1)
	results, _ := whileWorkerHangs(t, text, "1m", func(supervisor, worker int) {
		send(t, syscall.SIGTERM, worker)
		send(t, syscall.SIGTERM, supervisor)
	})
	c := results.Cases[0]
	if c.Status != report.Fail || len(c.Findings) != 1 {
		t.Errorf("%s: %+v", c.Status, c.Findings)
	}
}

func TestStoppedWorkerIsNoTimeout(t *testing.T) {
	t.Parallel()
	results, _ := whileWorkerHangs(t, copyingPlan, "2s", func(_, worker int) {
		send(t, syscall.SIGSTOP, worker)
		time.Sleep(3 * time.Second)
		send(t, syscall.SIGKILL, worker)
	})
	findings := results.Cases[0].Findings
	if slices.ContainsFunc(findings, func(f report.Finding) bool { return f.Kind != report.KindInternal }) {
		t.Errorf("%+v", findings)
	}
}

func TestToleratedWrongDataHidesNoMissedBudget(t *testing.T) {
	t.Parallel()
	o := on("pocl").run(t, writePlan(t, `tolerate: [fail]
setup: [{create-buffer: {name: a, size: 64, data: 1}}]
steps: [{read: {from: a, want: 2}}, {read: {from: a}, expect: {max-time: 1ns}}]`))
	if got := o.Cases[0]; o.code != 1 || got.Status != report.Slow || got.Failures != 1 {
		t.Errorf("exit code %d, %s: %+v", o.code, got.Status, got.Findings)
	}
}

func TestADeathCountsTheEarlierCasesOfItsProcess(t *testing.T) {
	t.Parallel()
	for bug, want := range map[string][]int{
		"copy:abort:1":     {0, 0, 0, 0},
		"copy:abort:2":     {0, 1, 0, 1},
		"copy:hang:3":      {0, 0, 2, 0},
		"copy:drop:3":      {0, 0, 0, 0},
		"destructor:abort": {0, 0, 0, 3},
	} {
		var got []int
		for _, c := range plant(t, bug, nil, writePlan(t, fourCopies), "--timeout", "3s").Cases {
			got = append(got, c.EarlierCases)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: %v earlier cases, want %v", bug, got, want)
		}
	}
}

func TestSkippedCasesAreNoEarlierCases(t *testing.T) {
	t.Parallel()
	c := plant(t, "copy:abort:2", nil, writePlan(t, fourCopies+"requires: {that: ['$(n > 2)']}\n")).Cases[3]
	if c.Status != report.Crash || c.EarlierCases != 1 {
		t.Errorf("%s after %d cases, want a crash after 1", c.Status, c.EarlierCases)
	}
}

func TestAFlakyCaseThatPassesEndsItsProcess(t *testing.T) {
	t.Parallel()
	baseline := filepath.Join(t.TempDir(), "known.csv")
	writeText(t, baseline, "four/n=2,flaky\n")
	plan := writePlan(t, fourCopies)
	if c := plant(t, "copy:abort:3", nil, plan).Cases[2]; c.Status != report.Crash {
		t.Errorf("with no baseline, the third case shares its process, but is a %s", c.Status)
	}
	mustPass(t, "pocl", underLayer("CLPLAN_BUG=copy:abort:3").run(t, plan, "--baseline", baseline), 4)
}
