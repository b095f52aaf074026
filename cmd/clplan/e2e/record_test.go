package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/clplan/clplan/report"
)

var buildApplication = sync.OnceValue(func() error {
	return runTool("cc", "-Wall", "-Wextra", "-Werror", "-pthread", "testdata/application/application.c", "-o", filepath.Join(built, "application"), "-lOpenCL")
})

// application is the path of a program in C, whose first argument picks what it does.
func application(t testing.TB) string {
	t.Helper()
	if err := buildApplication(); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(built, "application")
}

// A recorder is one run of clplan record, in a folder of its own.
type recorder struct {
	*exec.Cmd
	out            string
	stdout, stderr bytes.Buffer
}

func (e environment) recorder(t *testing.T, args ...string) *recorder {
	r := &recorder{out: filepath.Join(t.TempDir(), "rec")}
	r.Cmd = e.command(slices.Concat([]string{"record", "--out", r.out}, args)...)
	r.Dir = filepath.Dir(r.out)
	r.Stdout = &r.stdout
	r.Stderr = &r.stderr
	return r
}

// mustExit runs the recorder to its end. Each pattern must match what it says.
func (r *recorder) mustExit(t *testing.T, code int, patterns ...string) *recorder {
	t.Helper()
	if r.Process == nil {
		if err := r.Start(); err != nil {
			t.Fatal(err)
		}
	}
	err := r.Wait()
	if r.ProcessState.ExitCode() != code {
		t.Fatalf("%v, want exit code %d:\n%s", err, code, &r.stderr)
	}
	mustMatchAll(t, r.stderr.String(), patterns...)
	return r
}

func (r *recorder) plan(t *testing.T) string { return readText(t, filepath.Join(r.out, "plan.yaml")) }

func mustMatchAll(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("nothing matches %q in:\n%s", pattern, text)
		}
	}
}

const replayPassed = "it passes on the same driver"

func TestRecordingIsReadableAndCatchesABug(t *testing.T) {
	t.Parallel()
	r := on("pocl").recorder(t, application(t), "plain")
	r.Stdin = strings.NewReader("x")
	r.mustExit(t, 7, "154 steps and 50 checks; "+replayPassed+"\n$")
	if r.stdout.String() != "3 x\n" {
		t.Errorf("the program printed %q", &r.stdout)
	}
	mustMatchAll(t, r.plan(t), `repeat: 50\n +group:`, `file: kernels/scale.cl, options: "-DCOST=\$\$1"`,
		`args: \[input, output, \{type: float, value: 2\}, null\].*writes: \[output\]`, `want: \{type: float, file: data/`)
	if files, _ := filepath.Glob(filepath.Join(r.out, "data", "*")); len(files) != 2 || exists(filepath.Join(r.out, ".recording")) {
		t.Errorf("the data is %v, want one input, one result and no logs", files)
	}
	if c := withBug(t, "read:drop:50").run(t, r.out).Cases[0]; c.Status != report.Fail {
		t.Errorf("with its last read dropped, the replay gave %s", c.Status)
	}
}

func TestRecordingCoversEachKindOfCall(t *testing.T) {
	eachDriver(t, func(t *testing.T, driver string) {
		// Oclgrind stalls behind a user event, and rusticl refuses the unmap of a map that has not run.
		if driver == "oclgrind" || driver == "rusticl" {
			// Oclgrind also ignores the pitch of a new image's host memory, which costs two checks.
			// rusticl may call a read pending after it has ended (found/late-status), which costs one.
			checks := map[string]string{"oclgrind": "[35]", "rusticl": "[45]"}[driver]
			on(driver).recorder(t, application(t), "transfers").mustExit(t, 0, checks+" checks; "+replayPassed)
			return
		}
		// Only the threads may need a note: any other would say that a call or a check was lost.
		r := on(driver).recorder(t, application(t), "everything").mustExit(t, 0, replayPassed+`\n  \d threads made calls[^\n]*\n$`)
		verbs := "create-queue create-buffer create-image query fill copy write read migrate retain release map unmap " +
			"create-event set-event barrier marker callback flush finish wait build kernel"
		for verb := range strings.FieldsSeq(verbs) {
			mustMatchAll(t, r.plan(t), `\n  - \{?`+verb+": ")
		}
		if driver == "pocl" {
			mustMatchAll(t, r.plan(t), `SVM_FINE_GRAIN_BUFFER`, `\{object: output-2, offset: 1024\}`, `verify: \{object: input-2`)
		}
	})
}

func TestRecordingKeepsHeadersAndTheSourceOfABinary(t *testing.T) {
	t.Parallel()
	r := on("pocl").recorder(t, "--no-replay", application(t), "programs")
	include := filepath.Join(r.Dir, "include")
	if err := os.Mkdir(include, 0o755); err != nil {
		t.Fatal(err)
	}
	writeText(t, filepath.Join(include, "factor.h"), "#define FACTOR 21\n")
	r.mustExit(t, 0, "2 checks\n.*not replayed")
	if err := os.RemoveAll(include); err != nil {
		t.Fatal(err)
	}
	mustMatchAll(t, r.plan(t), "binary-of: ", `headers: \{"twice.h"`, `link: \[`, `want: \{(hex: "2a000000"|type: int, value: 42)\}`)
	mustPass(t, "pocl", on("pocl").run(t, r.out), 1)
}

func TestSnapshotsNameTheFirstWrongLaunch(t *testing.T) {
	t.Parallel()
	r := on("pocl").recorder(t, "--snapshots", application(t), "many", "80", "0").mustExit(t, 0, "20 checks; "+replayPassed)
	c := withBug(t, "kernel:drop:4").run(t, r.out).Cases[0]
	if c.Status != report.Fail || c.Findings[0].Label != "Check output after scale" {
		t.Fatalf("%s: %s", c.Status, c.Reason)
	}
	lines := strings.Split(r.plan(t), "\n")
	// The fourth launch has the factor 3. Lines count from 1, so its number is the index of the next.
	launch := 1 + slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "{type: float, value: 3}, null") })
	mustMatchAll(t, c.Findings[0].Position, `plan.yaml:`+strconv.Itoa(launch+1)+":")
}

func TestRecordingNamesWhatItChanges(t *testing.T) {
	t.Parallel()
	r := on("pocl").recorder(t, application(t), "careless").mustExit(t, 0, "4 checks; "+replayPassed,
		`clReleaseMemObject \(2 calls, first on line \d+\): undefined behaviour.* is still mapped`,
		`clEnqueueReadBuffer \(1 call, line \d+\): reads bytes that nothing has written`,
		`clEnqueueCopyBuffer \(40 calls, first on line \d+\): undefined behaviour: output may still be in use by the kernel`,
		`clEnqueueReadBuffer \(1 call, line \d+\): returned CL_INVALID_VALUE`,
		`clEnqueueNativeKernel \(1 call, line \d+\): a plan cannot say this`,
		`clEnqueueReadBuffer \(1 call, line \d+\): the recording driver gave other data`)
	found := regexp.MustCompile(`# Note: clEnqueueNativeKernel \(1 call, line (\d+)`).FindStringSubmatch(r.plan(t))
	if found == nil {
		t.Fatalf("the plan lacks its notes:\n%s", r.plan(t))
	}
	number, _ := strconv.Atoi(found[1])
	mustMatchAll(t, strings.Split(r.plan(t), "\n")[number-1], "marker: q")
}

func TestRecordingEndsWithTheCallThatCrashed(t *testing.T) {
	t.Parallel()
	crashing := withBug(t, "kernel:segfault:3")
	r := crashing.recorder(t, application(t), "many", "80", "0")
	r.mustExit(t, 128+int(syscall.SIGSEGV), `clEnqueueNDRangeKernel \(1 call, line \d+\): the recording ends inside this call`)
	mustMatchAll(t, r.plan(t), `kernel: .*value: 2\}.*\n$`)
	if c := crashing.run(t, r.out).Cases[0]; c.Status != report.Crash {
		t.Errorf("the replay gave %s: %s", c.Status, c.Reason)
	}
}

func TestRecordingEndsWithTheCallThatHung(t *testing.T) {
	t.Parallel()
	hung := filepath.Join(t.TempDir(), "acted")
	r := underLayer("CLPLAN_BUG=clWaitForEvents:hang", "CLPLAN_BUG_LOG="+hung).recorder(t, application(t), "plain")
	if err := r.Start(); err != nil {
		t.Fatal(err)
	}
	for start := time.Now(); !exists(hung) && time.Since(start) < time.Minute; {
		time.Sleep(10 * time.Millisecond)
	}
	if err := r.Process.Signal(syscall.SIGTERM); err != nil {
		t.Error(err)
	}
	r.mustExit(t, 128+int(syscall.SIGTERM), `clWaitForEvents \(1 call, line \d+\): the recording ends inside this call`)
	mustMatchAll(t, r.plan(t), `id: e\}\n  - wait: \[e\]\n$`)
}

// The second child, clplan's worker, opens the loader at run time.
func TestRecordingChildrenUnderALoaderThatIgnoresLayers(t *testing.T) {
	t.Parallel()
	path, err := exec.Command("cc", "-print-file-name=libOpenCL.so").Output()
	if err != nil {
		t.Fatal(err)
	}
	loader := readText(t, strings.TrimSpace(string(path)))
	if !strings.Contains(loader, "OPENCL_LAYERS") {
		t.Fatal("the system's loader takes no layers")
	}
	folder := t.TempDir()
	writeText(t, filepath.Join(folder, "libOpenCL.so.1"), strings.ReplaceAll(loader, "OPENCL_LAYERS", "OPENCL_IGNORE"))
	plan := writePlan(t, "steps: [{create-buffer: {name: a, size: 1KiB}}, {write: {to: a}}, {read: {from: a}}]")
	r := on("pocl").with("LD_LIBRARY_PATH="+folder).recorder(t, "sh", "-c", `"$0" plain && "$1" run "$2"`, application(t), filepath.Join(built, "clplan"), plan)
	r.mustExit(t, 0, `^clplan: [^\n]*/1-application/plan.yaml, with 154 steps and 50 checks; `+replayPassed, `/2-clplan/plan.yaml, with \d+ steps and 1 check; `+replayPassed)
}

func TestRecordingStopsAtItsLimits(t *testing.T) {
	t.Parallel()
	r := on("pocl").recorder(t, "--max-data", "3MiB", application(t), "many", "80", "10").mustExit(t, 0, "the limit of --max-data", replayPassed)
	if files, _ := filepath.Glob(filepath.Join(r.out, "data", "*")); len(files) != 3 {
		t.Errorf("the data is %v, want the input and two blocks", files)
	}
	// A limit on the size of files stands in for a full disk. The plan has no kernel, since the compiler writes files too.
	plan := writePlan(t, "steps: [{create-buffer: {name: a, size: 40MiB}}, {write: {to: a}}, {read: {from: a}}]")
	r = on("pocl").recorder(t, "--no-replay", "sh", "-c", `ulimit -f 40000 && exec "$@"`, "sh", filepath.Join(built, "clplan"), "run", plan)
	r.mustExit(t, 2, "the plan ends early", "the recording is incomplete, since it could not write to .*: file too large")
}

func TestRecordRefuses(t *testing.T) {
	t.Parallel()
	r := on("pocl").recorder(t, "true").mustExit(t, 2, "no OpenCL call")
	if exists(r.out) {
		t.Error("the empty folder was left")
	}
	on("pocl").recorder(t, "sh", "-c", "exit 5").mustExit(t, 5, "no OpenCL call")
	on("pocl").recorder(t, "./absent").mustExit(t, 2, "absent: no such file")
	on("pocl").recorder(t, "--max-data", "1GB", "true").mustExit(t, 2, "a size such as")
	on("pocl").recorder(t, "--layer", filepath.Join(built, "trace.so"), "true").mustExit(t, 2, "is not a recording layer")

	r = on("pocl").recorder(t, "--out", ".", "touch", "ran")
	kept := filepath.Join(r.Dir, "plan.yaml")
	writeText(t, kept, "mine")
	r.mustExit(t, 2, "is not empty")
	if readText(t, kept) != "mine" || exists(filepath.Join(r.Dir, "ran")) {
		t.Error("the program ran, or the folder was changed")
	}
}

func TestRecordingWithoutACompiler(t *testing.T) {
	t.Parallel()
	bare := on("pocl").with("XDG_CACHE_HOME="+t.TempDir(), "PATH=/nonexistent")
	bare.recorder(t, "/bin/true").mustExit(t, 2, "needs a C compiler.*--layer")

	layer := filepath.Join(t.TempDir(), "a layer: prebuilt.so")
	if err := runTool("sh", "../../../steps/internal/capture/layer/build", "cc", layer, "-O0", "-Wall", "-Wextra", "-Werror"); err != nil {
		t.Fatal(err)
	}
	// The plan has no kernel, since PoCL needs a linker from the PATH.
	plan := writePlan(t, "steps: [{create-buffer: {name: a, size: 1KiB}}, {write: {to: a}}, {read: {from: a}}]")
	bare.recorder(t, "--layer", layer, filepath.Join(built, "clplan"), "run", plan).mustExit(t, 0, "1 check; "+replayPassed)
}

// rusticl reports a limit of 32 for every kernel, and runs larger work-groups all the same.
func TestRecordedWorkGroupsAreTried(t *testing.T) {
	onDrivers(t, []string{"pocl", "rusticl"}, func(t *testing.T, driver string) {
		const launch = `recorded: true
steps:
  - create-buffer: {name: a, size: 64KiB}
  - kernel: {source: "kernel void k(global uchar *a) { a[get_global_id(0)] = 1; }", args: [a], global: 65536, local: `
		const check = "}\n  - read: {from: a, want: 1}"
		on(driver).mustEnd(t, ending{plan: launch + "64" + check, status: report.Pass}, ending{plan: launch + "65536" + check, status: report.Skip})
	})
}

// TestRecordingRealPrograms needs what `.ci/install ci` installs.
func TestRecordingRealPrograms(t *testing.T) {
	if !thorough {
		t.Skip("CLPLAN_TEST_DRIVERS is not set")
	}
	t.Parallel()
	arrays, err := filepath.Abs("testdata/application/arrays.py")
	if err != nil {
		t.Fatal(err)
	}
	on("pocl").recorder(t, "clFFT-client", "-x", "64", "-p", "1").mustExit(t, 0, " 1 check; "+replayPassed+"\n$")
	// From its cache, pyopencl would load binaries whose source the recorder has not seen.
	r := on("pocl").with("PYOPENCL_NO_CACHE=1").recorder(t, "/usr/bin/python3", arrays).mustExit(t, 0, " 3 checks; "+replayPassed)
	mustMatchAll(t, r.plan(t), `want: \{type: int, value: 8386560\}`)
}

func TestRecordingSurvivesADriverThatRefusesItsOption(t *testing.T) {
	t.Parallel()
	r := withBug(t, "argument-info:refuse").recorder(t, "--no-replay", application(t), "plain")
	r.Stdin = strings.NewReader("x")
	r.mustExit(t, 7)
	if r.stdout.String() != "3 x\n" {
		t.Errorf("the program printed %q", &r.stdout)
	}
}
