package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/clplan/clplan/report"
)

func TestResumeAfterKill(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	signalAndWait(startUntilHang(t, folder, "copy:hang:3"), syscall.SIGKILL)
	// The second try runs the third case, and is killed in the fourth.
	args := []string{"run", writePlan(t, fourCopies), "--timeout", "10m", "--out", "r.md", "--out", "r.json", "--resume"}
	log := filepath.Join(t.TempDir(), "acted")
	second := underLayer("CLPLAN_BUG=copy:hang:2", "CLPLAN_BUG_LOG="+log).command(args...)
	second.Dir = folder
	if err := second.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = second.Process.Kill() })
	eventually(t, "the worker hangs", func() bool { return exists(log) })
	signalAndWait(second, syscall.SIGKILL)

	for want, env := range map[string]environment{"another device or driver": on("pocl").with("POCL_DEVICES=basic"), "no OpenCL": on("none")} {
		refused := env.command(args...)
		refused.Dir = folder
		if out, err := refused.CombinedOutput(); err == nil || !strings.Contains(string(out), want) {
			t.Errorf("want %q, got %v and\n%s", want, err, out)
		}
	}
	clplanIn(t, folder, 0, "3 of 4 cases ended", args...)
	clplanIn(t, folder, 0, "PASS  4 cases (4 pass)", "report", "r.json")
	expectFiles(t, folder, "r.json r.md")
}

func TestRetriesTellFlakyFromSteady(t *testing.T) {
	t.Parallel()
	path := writePlan(t, fourCopies)
	// The fourth copy of a process is wrong, and a case that runs alone makes only one.
	o := withBug(t, "copy:drop:4").run(t, path, "--retries", "3")
	if c := o.Cases[3]; o.code != 1 || c.Status != report.Fail || !c.Flaky || !slices.Equal(c.Retries, []string{"pass"}) || o.Cases[0].Retries != nil {
		t.Errorf("exit code %d, %s, flaky %t, retries %q", o.code, c.Status, c.Flaky, c.Retries)
	}
	o = withBug(t, "copy:segfault").run(t, path, "--case", "n=1", "--retries", "2")
	if c := o.Cases[0]; c.Status != report.Crash || c.Flaky || len(c.Retries) != 2 {
		t.Errorf("%s, flaky %t, retries %q", c.Status, c.Flaky, c.Retries)
	}
}

func TestRepeatedDevicesAddUp(t *testing.T) {
	t.Parallel()
	o := on("pocl").with("POCL_DEVICES=pthread basic").run(t, writePlan(t, fourCopies), "--case", "n=1", "--device", "1", "--device", "0", "--device", "1")
	if len(o.Cases) != 2 || o.Cases[0].Device.Index != 1 || o.Cases[1].Device.Index != 0 {
		t.Errorf("%+v", o.Cases)
	}
}
