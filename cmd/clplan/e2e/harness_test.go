package e2e

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/clplan/clplan/report"
)

// built holds the binary, the test layers, and a folder of .icd files for each driver.
var built string

func TestMain(m *testing.M) {
	err := build()
	code := 1
	if err == nil {
		code = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	_ = os.RemoveAll(built)
	os.Exit(code)
}

func build() (err error) {
	built, err = os.MkdirTemp("", "clplan-test-")
	if err != nil {
		return err
	}
	return errors.Join(
		runTool("go", "build", "-o", filepath.Join(built, "clplan"), ".."),
		buildLayer("layer"),
		buildLayer("trace"),
		buildLayer("keepqueues"),
		registerDrivers(),
	)
}

// buildLayer makes NAME.so from every C file in testdata/NAME.
func buildLayer(name string) error {
	sources, _ := filepath.Glob(filepath.Join("testdata", name, "*.c")) // the pattern is valid
	options := strings.Fields("-std=gnu2x -O1 -shared -fPIC -Wl,-Bsymbolic -Wall -Wextra -Werror testdata/chain/chain.c")
	return runTool("cc", slices.Concat(options, sources, []string{"-o", filepath.Join(built, name+".so")})...)
}

func runTool(name string, args ...string) error {
	cmd := exec.Command(name, args...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	out, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return nil
}

// environment is what clplan is run with.
type environment []string

func (e environment) with(more ...string) environment { return slices.Concat(e, more) }

// underLayer is PoCL under the layer that plants bugs. testdata/layer/layer.h lists its variables.
func underLayer(more ...string) environment {
	return on("pocl").with("OPENCL_LAYERS=" + filepath.Join(built, "layer.so")).with(more...)
}

// withBug is PoCL with a planted bug. The test fails if the bug has not acted by its end.
func withBug(t *testing.T, bug string) environment {
	t.Helper()
	log := filepath.Join(t.TempDir(), "acted")
	t.Cleanup(func() {
		if !exists(log) {
			t.Errorf("%s never acted; layers need ocl-icd 2.3 or later", bug)
		}
	})
	return underLayer("CLPLAN_BUG="+bug, "CLPLAN_BUG_LOG="+log)
}

func (e environment) command(args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(built, "clplan"), args...)
	cmd.Env = append(os.Environ(), e...)
	return cmd
}

type outcome struct {
	report.Results
	code   int
	stderr string
	// peakBytes is the most memory that the supervisor or a worker held.
	peakBytes int64
}

// run runs plans and decodes the results.
func (e environment) run(t *testing.T, args ...string) outcome {
	t.Helper()
	cmd := e.command(slices.Concat([]string{"run", "--format", "json"}, args)...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	runErr := cmd.Run()
	o := outcome{code: cmd.ProcessState.ExitCode(), stderr: stderr.String()}
	o.peakBytes = cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10
	if err := json.Unmarshal(stdout.Bytes(), &o.Results); err != nil || len(o.Cases) == 0 {
		t.Fatalf("%s gave no results (%v, %v):\n%s", cmd, runErr, err, &stderr)
	}
	return o
}

// ending is the text of a plan that has one case, and how that must end. Only plan and status must be given.
type ending struct {
	name, plan string
	status     report.Status
	// reason is part of the case's reason.
	reason string
	// kind and call are the first finding's.
	kind report.Kind
	call string
}

// mustEnd runs all the plans with one command. The name of each file ends in plan.yaml.
func (e environment) mustEnd(t *testing.T, endings ...ending) {
	t.Helper()
	folder := t.TempDir()
	var paths []string
	for i, want := range endings {
		paths = append(paths, filepath.Join(folder, fmt.Sprintf("%d-plan.yaml", i)))
		writeText(t, paths[i], want.plan)
	}
	cases := e.run(t, paths...).Cases
	if len(cases) != len(endings) {
		t.Fatalf("%d results for %d plans", len(cases), len(endings))
	}
	for i, want := range endings {
		c := cases[i]
		var first report.Finding
		if len(c.Findings) > 0 {
			first = c.Findings[0]
		}
		sameFinding := (want.kind == "" || first.Kind == want.kind) && (want.call == "" || first.Call == want.call)
		if c.Status != want.status || !strings.Contains(c.Reason, want.reason) || !sameFinding {
			t.Errorf("%s\ngot  %s (%s, %s): %s\nwant %s (%s, %s): %s", cmp.Or(want.name, want.plan),
				c.Status, first.Kind, first.Call, c.Reason, want.status, want.kind, want.call, want.reason)
		}
	}
}

// mustPass also takes Oclgrind's silence as part of passing, since it complains only on stderr.
func mustPass(t *testing.T, driver string, o outcome, cases int) {
	t.Helper()
	for _, c := range o.Cases {
		if c.Status != report.Pass || c.Checks == 0 {
			t.Errorf("%s: %s after %d checks: %s", c.ID, c.Status, c.Checks, c.Reason)
		}
	}
	if o.code != 0 || len(o.Cases) != cases {
		t.Errorf("exit code %d with %d cases, want 0 with %d", o.code, len(o.Cases), cases)
	}
	if driver == "oclgrind" && o.stderr != "" {
		t.Errorf("Oclgrind complains:\n%s", o.stderr)
	}
}

func sets(assignments ...string) (args []string) {
	for _, assignment := range assignments {
		args = append(args, "--set", assignment)
	}
	return args
}

var oddRegion = sets("width=131", "height=67", "origin=[5, 3]", "region=[77, 41]")

func writePlan(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "plan.yaml")
	writeText(t, path, text)
	return path
}

func findRow(t *testing.T, c report.Case, call string) report.Row {
	t.Helper()
	at := slices.IndexFunc(c.Rows, func(r report.Row) bool { return r.Call == call })
	if at < 0 {
		t.Fatalf("%s has no row for %s", c.ID, call)
	}
	return c.Rows[at]
}

func readText(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func writeText(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
