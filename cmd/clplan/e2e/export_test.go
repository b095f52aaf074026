package e2e

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/plans"
	"github.com/clplan/clplan/report"
)

// exported is a case as C, compiled.
type exported struct{ source, binary string }

func (e environment) export(t *testing.T, optimise string, args ...string) exported {
	t.Helper()
	cmd := e.command(append([]string{"export"}, args...)...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	source, err := cmd.Output()
	if err != nil {
		t.Fatalf("export %v: %v\n%s", args, err, &stderr)
	}
	binary := filepath.Join(t.TempDir(), "repro")
	cc := exec.Command("cc", "-std=c99", optimise, "-Wall", "-Wextra", "-Werror", "-o", binary, "-x", "c", "-", "-lOpenCL")
	cc.Stdin = bytes.NewReader(source)
	if out, err := cc.CombinedOutput(); err != nil {
		t.Fatalf("the export of %v does not compile: %v\n%s", args, err, out)
	}
	mustFitTheWidth(t, string(source))
	if thorough {
		mustCompileForWindows(t, source)
	}
	return exported{string(source), binary}
}

func mustFitTheWidth(t *testing.T, source string) {
	t.Helper()
	for line := range strings.SplitSeq(source, "\n") {
		if len(line) > 120 {
			t.Errorf("a line has %d characters:\n%s", len(line), line)
		}
	}
}

func mustCompileForWindows(t *testing.T, source []byte) {
	t.Helper()
	// MinGW must see OpenCL's headers, and none of the others beside them.
	folder := t.TempDir()
	if err := os.Symlink("/usr/include/CL", filepath.Join(folder, "CL")); err != nil {
		t.Fatal(err)
	}
	cc := exec.Command("x86_64-w64-mingw32-gcc", "-std=c99", "-Wall", "-Wextra", "-Werror", "-isystem", folder, "-S", "-o", os.DevNull, "-x", "c", "-")
	cc.Stdin = bytes.NewReader(source)
	if out, err := cc.CombinedOutput(); err != nil {
		t.Errorf("MinGW does not compile the export: %v\n%s", err, out)
	}
}

// casePattern matches the id in the first comment, which may have been broken at a space or inside a word.
func (x exported) casePattern() string {
	comment := regexp.MustCompile(`^// (.*(?:\n//   .*)*)`).FindStringSubmatch(x.source)[1]
	id := regexp.MustCompile(`:( |\n)`).Split(comment, 2)[0]
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(id), "\n//   ", " ?") + "$"
}

func (x exported) run(e environment) (code int, output string) {
	cmd := exec.Command(x.binary)
	cmd.Env = append(os.Environ(), e...)
	out, _ := cmd.CombinedOutput() // the exit code says how it went
	return cmd.ProcessState.ExitCode(), string(out)
}

func traced(t *testing.T) (env environment, calls func() []string) {
	path := filepath.Join(t.TempDir(), "trace")
	return on("pocl").with("OPENCL_LAYERS="+filepath.Join(built, "trace.so"), "CLPLAN_TRACE="+path), func() []string {
		content, _ := os.ReadFile(path) // none for a case that is skipped at once
		return withThreadsSorted(withCallbacksLast(strings.Split(string(content), "\n")))
	}
}

// mustExportAlike holds the export of a first case to clplan's verdict, and if that is a pass, to its calls and data.
func mustExportAlike(t *testing.T, optimise string, args ...string) {
	t.Helper()
	mustExportSo(t, func(got, want string) bool { return got == want }, optimise, args...)
}

func mustExportSo(t *testing.T, sameCall func(got, want string) bool, optimise string, args ...string) {
	t.Helper()
	x := on("pocl").export(t, optimise, args...)
	env, calls := traced(t)
	o := env.run(t, slices.Concat(args, []string{"--case", x.casePattern()})...)
	want := calls()
	code, output := x.run(env)
	if died := code < 0 && o.Cases[0].Status == report.Crash; code != o.code && !died {
		t.Fatalf("the export exits with %d, and clplan with %d (%s):\n%s", code, o.code, o.Cases[0].Reason, output)
	}
	got := calls()
	for i := 0; o.Cases[0].Status == report.Pass && i < max(len(got), len(want)); i++ {
		if i >= len(got) || i >= len(want) || !sameCall(got[i], want[i]) {
			t.Fatalf("from call %d on, the export makes\n%q\nand clplan\n%q", i, got[i:min(i+3, len(got))], want[i:min(i+3, len(want))])
		}
	}
}

// sameButForPointers allows for writes of addresses, which differ from process to process. sizes matches their sizes in bytes.
func sameButForPointers(sizes string) func(got, want string) bool {
	writeOfAddresses := regexp.MustCompile(`^(clEnqueueWriteBuffer( \d+){4} (` + sizes + `) \d+) \d+`)
	return func(got, want string) bool {
		return writeOfAddresses.ReplaceAllString(got, "$1") == writeOfAddresses.ReplaceAllString(want, "$1")
	}
}

func bundledNames(t *testing.T) []string {
	var names []string
	err := fs.WalkDir(plans.Files(), ".", func(path string, _ fs.DirEntry, err error) error {
		name, isPlan := strings.CutSuffix(path, ".yaml")
		if isPlan {
			names = append(names, name)
		}
		return err
	})
	if err != nil || len(names) == 0 {
		t.Fatalf("no bundled plans: %v", err)
	}
	return names
}

func TestExportOfEachBundledPlan(t *testing.T) {
	t.Parallel()
	small := map[string][]string{
		"overlap": sets("size=64KiB", "passes=2"), "copycompute": sets("size=64KiB", "passes=2"), "hostbaseline": sets("size=64KiB"),
		"partialcopy": sets("width=301", "height=77"), "scenarios/02-blocking-write": sets("side=64"), "scenarios/04-fill-3d": sets("size=[16, 16, 4]"),
		"scenarios/12-misaligned-read": sets("size=1MiB"), "scenarios/13-untouched-pages": sets("size=[60, 40]"),
		"scenarios/14-shared-input": sets("size=64KiB"), "scenarios/03-offset-copy": {"--loops", "20"},
		"peak": sets("side=32", "repeats=2"), "formats/codes": sets("format=RGBA/SNORM_INT8"), "found/finish-after-flush": {"--loops", "5"},
		"found/unmap-on-other-device": {"--loops", "2"}, "found/threads-on-one-queue": {"--loops", "2"},
		"found/map-on-other-device": {"--loops", "2"}, "found/short-lived-queue": {"--loops", "2"},
		"found/svm-on-threads": {"--loops", "2"}, "found/sub-buffers-read-at-once": {"--loops", "2"},
	}
	for _, name := range imagePlans {
		small[name] = oddRegion
	}
	for i, name := range bundledNames(t) {
		// On PoCL that plan meets a race, so two runs need not end alike.
		if !thorough && i%4 != 0 || name == "found/maps-on-threads" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			optimise := "-O0"
			if name == "edges/large" || name == "scenarios/07-fill-2gib" {
				optimise = "-O3"
				needsMemory(t)
			}
			if name == "smoke/4-pointers" {
				mustExportSo(t, sameButForPointers("8"), optimise, name)
				return
			}
			if name == "copycompute" || name == "peak" { // they write from a mapping
				mustExportSo(t, sameButForAddress, optimise, append([]string{name}, small[name]...)...)
				return
			}
			mustExportAlike(t, optimise, append([]string{name}, small[name]...)...)
		})
	}
}

func TestExportOfTheLanguage(t *testing.T) {
	t.Parallel()
	for i, args := range [][]string{
		{writePlan(t, "steps: [{flush: default}]")}, {"testdata/plans/memory.yaml"}, {"testdata/plans/kernels.yaml"}, {"testdata/plans/data.yaml"},
		slices.Concat([]string{"imageprepinned"}, oddRegion, sets("repeats=4", "launches=3", "data={value: 7}", "in_flags=USE_HOST_PTR")),
		append([]string{"edges/order"}, sets("unordered=true", "by=held-unmap")...),
		append([]string{"edges/order"}, sets("unordered=true", "by=barrier")...),
		append([]string{"edges/images"}, sets("kind=1d-array", "padded=true")...),
		append([]string{"edges/images"}, sets("kind=3d", "padded=true", "format=RGBA/FLOAT", "box={name: odd, origin: [5, 3, 1], region: [33, 7, 3]}")...),
		append([]string{"edges/rectangles"}, sets("region=[61, 9, 4]", "layout={name: odd, origin: [7, 1, 2], pitch: [131, 1572]}")...),
		append([]string{"edges/backed"}, sets("kind=3d", "padding=3")...),
		append([]string{"flags/routes"}, sets("object=image", "host=HOST_NO_ACCESS", "route=fill")...),
		append([]string{"formats/codes"}, sets("format=RGBA/SNORM_INT8", "route=kernel-write")...),
		{"errors/commands", "--set", "fault={name: kernel-x, error: INVALID_ARG_SIZE, args: {kernel: k, local: null, args: [buffer, {type: long, value: 1}]}}"},
	} {
		if !thorough && i%2 == 0 {
			continue
		}
		t.Run(filepath.Base(args[0]), func(t *testing.T) {
			t.Parallel()
			mustExportAlike(t, "-O0", args...)
		})
	}
}

func TestExportOfLaunchesOnAnOutOfOrderQueue(t *testing.T) {
	t.Parallel()
	path := writePlan(t, `steps:
  - create-queue: {name: q, out-of-order: true}
  - create-buffer: {name: a, size: 64}
  - {kernel-write: {to: a, launches: 3}, queue: q}
  - read: {from: a}
`)
	mustExportAlike(t, "-O0", path)
	mustExportAlike(t, "-O0", path, "--loops", "3")
}

func TestExportCatchesPlantedBugs(t *testing.T) {
	t.Parallel()
	programs := map[string]exported{}
	for _, name := range []string{"imagereadwrite", "imagecopy", "imagemap"} {
		programs[name] = on("pocl").export(t, "-O0", slices.Concat([]string{name, "--warmup", "1", "--loops", "3"}, oddRegion)...)
	}
	for row, k := range plantedKinds {
		for _, call := range strings.Fields(k.calls) {
			if !isSampled(row, call) {
				continue
			}
			if code, output := programs[plansByCall[call][0]].run(underLayer("CLPLAN_BUG=" + call + ":" + k.kind + ":3+")); code != 1 || !strings.HasSuffix(output, "FAIL\n") {
				t.Errorf("%s:%s: exit code %d\n%s", call, k.kind, code, output)
			}
		}
	}
}

func TestExportShowsARefusal(t *testing.T) {
	t.Parallel()
	code, output := on("pocl").export(t, "-O0", "scenarios/06-interleaved-rect").run(withBug(t, "self-copy:overlap"))
	if code != 1 || !regexp.MustCompile(`clEnqueueCopyBufferRect\(.*\) is -8, expected 0`).MatchString(output) {
		t.Errorf("exit code %d\n%s", code, output)
	}
}

func TestExportFailsAsClplanDoes(t *testing.T) {
	t.Parallel()
	for _, step := range []string{
		"read: {from: h, size: 1, want: {crc32: 0}}",
		"read: {from: b, want: {value: 1.0000004, type: float, ulp: 2}}",
		"verify: {object: b, want: {value: 1.01, type: float, abs: 0.009}}",
		"kernel: {source: 'kernel void k() { oops }', global: 1}",
		"{read: {from: b}, expect: {max-time: 1ns}}",
		"{read: {from: b}, expect: {error: INVALID_VALUE}}",
	} {
		if code, output := on("pocl").export(t, "-O0", writePlan(t, twoObjects+step)).run(on("pocl")); code != 1 {
			t.Errorf("%s: exit code %d\n%s", step, code, output)
		}
	}
}

func TestExportStaysShort(t *testing.T) {
	t.Parallel()
	lines := func(args ...string) int {
		o := on("pocl").clplan(append([]string{"export"}, args...)...)
		if o.code != 0 {
			t.Fatal(o.stderr)
		}
		return strings.Count(o.stdout, "\n")
	}
	plain := lines("imagecopy")
	if long, repeated := lines("imagecopy", "--loops", "5000"), lines("hostbaseline"); plain > 725 || long != plain || repeated > 300 {
		t.Errorf("imagecopy has %d lines, and %d with 5,000 loops; hostbaseline has %d", plain, long, repeated)
	}
}

func TestExportKeepsTextAsText(t *testing.T) {
	t.Parallel()
	path := writePlan(t, `name: "a */ b\\"
loops: 2
description: "x ??/\n#error \u202e\e[2J"
steps:
  - create-buffer: {name: "1 \" $$ é", size: 64, flags: USE_HOST_PTR, data: pattern}
  - create-buffer: {name: "1-é", size: 64}
  - map-read: {from: "1 \" $$ é"}
    label: "*/ %s %n \" ??/ \0 $$ \\"
  - kernel: {source: "kernel void k() {} // ??) \" \\n $ é", global: 1}
`)
	x := on("pocl").export(t, "-O0", path)
	if code, output := x.run(on("pocl")); code != 0 || !strings.Contains(output, `*/ %s %n " ??/   $ \`) || strings.ContainsAny(x.source, "\x1b\u202e\x00") {
		t.Errorf("exit code %d\n%s", code, output)
	}
}
