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

// These tests run the real binary on real drivers. CLPLAN_TEST_DRIVERS names
// them (default: pocl), and one that is missing fails. An absolute path there
// is a folder of .icd files.
var drivers = strings.Fields(cmp.Or(os.Getenv("CLPLAN_TEST_DRIVERS"), "pocl"))

// built holds the binary, the test layer, and a folder of .icd files for each driver.
var built string

func TestMain(m *testing.M) {
	var err error
	if built, err = os.MkdirTemp("", "clplan-test-"); err == nil {
		err = build()
	}
	code := 1
	if err == nil {
		code = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	_ = os.RemoveAll(built)
	os.Exit(code)
}

func build() error {
	commands := [][]string{{"go", "build", "-o", filepath.Join(built, "clplan"), ".."}}
	for _, layer := range []string{"layer", "trace"} {
		sources, _ := filepath.Glob(filepath.Join("testdata", layer, "*.c"))
		commands = append(commands, append([]string{"cc", "-std=gnu2x", "-O1", "-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", "-o", filepath.Join(built, layer+".so")}, sources...))
	}
	for _, args := range commands {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", cmd, err, out)
		}
	}
	for driver, library := range map[string]string{
		"pocl": "libpocl.so.2", "rusticl": "libRusticlOpenCL.so.1", "oclgrind": "/usr/lib/oclgrind/liboclgrind-rt-icd.so", "none": "",
	} {
		folder := filepath.Join(built, driver)
		if err := errors.Join(os.Mkdir(folder, 0o755), os.WriteFile(filepath.Join(folder, driver+".icd"), []byte(library+"\n"), 0o644)); err != nil {
			return err
		}
	}
	return nil
}

// environment is what clplan is run with.
type environment []string

func on(driver string) environment {
	if !filepath.IsAbs(driver) {
		driver = filepath.Join(built, driver)
	}
	return environment{"OCL_ICD_VENDORS=" + driver, "OCL_ICD_FILENAMES=", "RUSTICL_ENABLE=llvmpipe", "OCLGRIND_CHECK_API=1", "OCLGRIND_DATA_RACES=1"}
}

func (e environment) with(more ...string) environment { return slices.Concat(e, more) }

func underLayer(more ...string) environment {
	return on("pocl").with("OPENCL_LAYERS=" + filepath.Join(built, "layer.so")).with(more...)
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

func eachDriver(t *testing.T, test func(t *testing.T, driver string)) {
	t.Parallel()
	for _, driver := range drivers {
		t.Run(filepath.Base(driver), func(t *testing.T) {
			t.Parallel()
			test(t, driver)
		})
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
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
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
