package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// fourCopies has four cases of one copy each.
const fourCopies = `name: four
matrix: {n: [1, 2, 3, 4]}
setup:
  - create-buffer: {name: a, size: 64, data: pattern}
  - create-buffer: {name: b, size: 64}
steps:
  - copy: {from: a, to: b}
  - read: {from: b}
`

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

func link(t *testing.T, target, path string) {
	t.Helper()
	if err := os.Symlink(target, path); err != nil {
		t.Fatal(err)
	}
}

func expectFiles(t *testing.T, folder, want string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if got := strings.Join(names, " "); got != want {
		t.Errorf("the folder holds %s, want %s (%v)", got, want, err)
	}
}

// clplanIn runs a command in a folder, and checks its exit code and its output.
func clplanIn(t *testing.T, folder string, code int, want string, args ...string) {
	t.Helper()
	cmd := on("pocl").command(args...)
	cmd.Dir = folder
	out, _ := cmd.CombinedOutput() // the exit code is looked at below
	if cmd.ProcessState.ExitCode() != code || !strings.Contains(string(out), want) {
		t.Errorf("%v: want exit code %d and %q, got %s and\n%s", args, code, want, cmd.ProcessState, out)
	}
}

// startUntilHang runs fourCopies in a folder, and returns once the planted bug has hung.
func startUntilHang(t *testing.T, folder, bug string) *exec.Cmd {
	t.Helper()
	log := filepath.Join(t.TempDir(), "acted")
	cmd := underLayer("CLPLAN_BUG="+bug, "CLPLAN_BUG_LOG="+log).
		command("run", writePlan(t, fourCopies), "--timeout", "10m", "--out", "r.md", "--out", "r.json")
	cmd.Dir = folder
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Process.Kill() })
	eventually(t, "the worker hangs", func() bool { return exists(log) })
	return cmd
}

func signalAndWait(cmd *exec.Cmd, signals ...syscall.Signal) int {
	for _, signal := range signals {
		_ = cmd.Process.Signal(signal) // it may have ended already
	}
	_ = cmd.Wait()
	return cmd.ProcessState.ExitCode()
}

func TestKilledRunKeepsItsCases(t *testing.T) {
	t.Parallel()
	const partial = "INCOMPLETE  4 cases (2 pass, 2 not run)"
	folder := t.TempDir()
	earlier := readText(t, "../../../report/testdata/0.1.0/crash.json")
	writeText(t, filepath.Join(folder, "r.json"), earlier)
	signalAndWait(startUntilHang(t, folder, "copy:hang:3"), syscall.SIGKILL)

	journalPath := filepath.Join(folder, "r.json.journal")
	writeText(t, journalPath, readText(t, journalPath)+`{"index":2,"case":{"id":"fo`)
	clplanIn(t, folder, 2, partial, "report", ".")
	clplanIn(t, folder, 2, partial, "report", "r.json")
	clplanIn(t, folder, 2, "would overwrite results", "report", ".", "--out", "r.json")
	if readText(t, filepath.Join(folder, "r.json")) != earlier {
		t.Error("the earlier results have changed")
	}

	clplanIn(t, folder, 0, "is now r.json.journal.1", "run", writePlan(t, fourCopies), "--out", "r.json", "--out", "r.md", "--jobs", "2")
	expectFiles(t, folder, "r.json r.json.journal.1 r.md r.md.journal.1")
	clplanIn(t, folder, 0, "PASS  4 cases (4 pass)", "report", ".")
	clplanIn(t, folder, 2, partial, "report", "r.json.journal.1")
}

func TestRunKilledInCleanUpIsIncomplete(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	signalAndWait(startUntilHang(t, folder, "clReleaseContext:hang"), syscall.SIGKILL)
	clplanIn(t, folder, 2, "INCOMPLETE  4 cases (4 pass)", "report", ".")
}

func TestRepeatedSignalsWriteEveryFile(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		folder := t.TempDir()
		if code := signalAndWait(startUntilHang(t, folder, "copy:hang:3"), signal, signal, syscall.SIGINT); code != 130 {
			t.Errorf("%s: exit code %d", signal, code)
		}
		expectFiles(t, folder, "r.json r.md")
		clplanIn(t, folder, 2, "INCOMPLETE  4 cases (2 pass, 2 not run)", "report", ".")
	}
}

func TestInterruptWhileAWorkerStarts(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	if code := signalAndWait(startUntilHang(t, folder, "clGetDeviceIDs:hang"), syscall.SIGINT); code != 130 {
		t.Errorf("exit code %d", code)
	}
	clplanIn(t, folder, 2, "INCOMPLETE  4 cases (4 not run)", "report", "r.json")
}

func TestClosedPipesLoseNothing(t *testing.T) {
	t.Parallel()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	_ = reader.Close()
	defer func() { _ = writer.Close() }()
	cmd := on("pocl").command("run", writePlan(t, fourCopies), "--out", "r.json")
	cmd.Dir = t.TempDir()
	cmd.Stdout = writer
	cmd.Stderr = writer
	writeText(t, filepath.Join(cmd.Dir, "r.json.journal"), "") // makes the run start with a word on stderr
	if err := cmd.Run(); err != nil {
		t.Error(err)
	}
	clplanIn(t, cmd.Dir, 0, "PASS  4 cases (4 pass)", "report", ".")
}

func TestOutWritesThroughLinks(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	elsewhere := t.TempDir()
	writeText(t, filepath.Join(elsewhere, "old.md"), "old")
	link(t, filepath.Join(elsewhere, "old.md"), filepath.Join(folder, "r.md"))
	link(t, filepath.Join(elsewhere, "hop"), filepath.Join(folder, "r.json"))
	link(t, "new.json", filepath.Join(elsewhere, "hop"))
	clplanIn(t, folder, 0, "PASS", "run", writePlan(t, fourCopies), "--out", "r.md", "--out", "r.json", "--out", "./r.json")
	expectFiles(t, elsewhere, "hop new.json old.md")
	if !isLink(filepath.Join(folder, "r.md")) || !isLink(filepath.Join(folder, "r.json")) || !strings.Contains(readText(t, filepath.Join(elsewhere, "old.md")), "PASS") {
		t.Error("a link was replaced")
	}
	link(t, "r.json", filepath.Join(folder, "same.csv"))
	link(t, "loop.csv", filepath.Join(folder, "loop.csv"))
	clplanIn(t, folder, 2, "are one file", "report", "r.json", "--out", "r.json", "--out", "same.csv")
	clplanIn(t, folder, 2, "would overwrite results", "report", "r.json", "--out", "same.csv")
	clplanIn(t, folder, 2, "too many levels", "report", "r.json", "--out", "loop.csv")
}

func TestOutOverwritesNoInput(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	const text = `{params: {stem: data}, steps: [{create-buffer: {name: b, size: 4, data: {file: "$(stem).txt"}}}]}`
	writeText(t, filepath.Join(folder, "plan.json"), text)
	writeText(t, filepath.Join(folder, "data.txt"), "1234")
	link(t, "plan.json", filepath.Join(folder, "link.md"))
	clplanIn(t, folder, 2, "would overwrite the plan plan.json", "run", "plan.json", "--out", "plan.json")
	clplanIn(t, folder, 2, "would overwrite the plan plan.json", "run", "plan.json", "--out", "link.md")
	clplanIn(t, folder, 2, "would overwrite the plan's input data.txt", "run", "plan.json", "--out", "data.txt")
	clplanIn(t, folder, 0, "PASS", "run", "plan.json", "--out", "r.json")
	clplanIn(t, folder, 2, "would overwrite the plan plan.json", "report", "r.json", "--out", "plan.json")
	if readText(t, filepath.Join(folder, "plan.json")) != text || readText(t, filepath.Join(folder, "data.txt")) != "1234" {
		t.Error("an input has changed")
	}
}
