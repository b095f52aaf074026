package e2e

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

// compilerBugs are the layer's bugs in the kernels of kernel-copy, each with a step that shows it.
var compilerBugs = map[string]string{
	"aligned-vload":   "via: vload, type: uchar4, from-offset: 13",
	"packed-vector":   "type: ushort3",
	"packed-struct":   "via: struct, type: uint",
	"no-barrier":      "type: uint2, memory: local",
	"async-remainder": "via: async, type: uint",
	"no-stride":       "via: strided, stride: 5",
	"signed-min":      "via: atomic, memory: local",
	"lost-carry":      "via: contended",
	"small-constant":  "memory: constant, from-offset: 1000",
}

func kernelCopyPlan(t *testing.T, keys string) string {
	return writePlan(t, fmt.Sprintf(`setup:
  - create-buffer: {name: a, size: 8KiB, data: pattern}
  - create-buffer: {name: b, size: 8KiB, data: pattern}
  - create-buffer: {name: c, size: 8KiB, data: pattern}
steps:
  - write: {to: a, offset: 100, size: 900}
  - kernel-copy: {from: a, to: b, to-offset: 520, count: 333, %s}
  - copy: {from: b, to: c}
  - verify: {object: c}
`, keys))
}

// Oclgrind reports accesses that are out of bounds or misaligned, races, and barriers or async copies that diverge.
// This sample has each way of copying, through each kind of memory.
func TestOclgrindFindsNothingUndefinedInGeneratedKernels(t *testing.T) {
	onDrivers(t, []string{"oclgrind"}, func(t *testing.T, driver string) {
		o := on(driver).fuzz(t, "--verbs", "kernel-copy,create-buffer", "--plans", "160")
		if o.code != 0 || o.stderr != "" || !regexp.MustCompile(`: 1[56]\d passed`).MatchString(o.stdout) {
			t.Errorf("exit code %d\n%s%s", o.code, o.stdout, o.stderr[:min(len(o.stderr), 2000)])
		}
		// The witness must be able to see: here the kernel races, and the wrong data may or may not show.
		racing := underLayer("CLPLAN_BUG=compiler:no-barrier").withDriver(driver)
		if o := racing.clplan("run", kernelCopyPlan(t, compilerBugs["no-barrier"])); !strings.Contains(o.stderr, "data race") {
			t.Errorf("Oclgrind has missed a race:\n%s", o.stderr)
		}
	})
}

func TestKernelCopyIsReducedAndExported(t *testing.T) {
	t.Parallel()
	text := mustReduce(t, "compiler:aligned-vload", report.Fail, 4, kernelCopyPlan(t, compilerBugs["aligned-vload"]))
	if !regexp.MustCompile(`kernel-copy: .*via: vload, from-offset: 1}`).MatchString(text) || strings.Contains(text, "8192") {
		t.Errorf("the step and its buffers have not shrunk:\n%s", text)
	}
	path := writePlan(t, text)
	mustExportAlike(t, "-O0", path)
	if code, output := on("pocl").export(t, "-O0", path).run(withBug(t, "compiler:aligned-vload")); code != 1 {
		t.Errorf("the export exits with %d\n%s", code, output)
	}
	if program := on("pocl").clplan("export", path).stdout; strings.Contains(program, "atomic_") || !strings.Contains(program, "vload") {
		t.Errorf("the export must have this one way of copying:\n%s", program)
	}
}

// Each bug takes two builds, so only the thorough run plants them all.
func TestKernelCopyShowsEachBugOfTheCompiler(t *testing.T) {
	t.Parallel()
	for kind, keys := range compilerBugs {
		if !thorough && kind != "no-barrier" {
			continue
		}
		path := kernelCopyPlan(t, keys)
		mustPass(t, "pocl", on("pocl").run(t, path), 1)
		if c := withBug(t, "compiler:"+kind).run(t, path).Cases[0]; c.Status != report.Fail || c.Findings[0].Kind != report.KindWrongData {
			t.Errorf("%s: %s: %s", kind, c.Status, c.Reason)
		}
	}
}

// In a search for kernel-copy alone, the ways take turns of ten plans.
func TestFuzzFindsBugsOfTheCompiler(t *testing.T) {
	t.Parallel()
	for kind, first := range map[string]int{"no-stride": 41, "lost-carry": 61} {
		if c := hunt(t, "compiler:"+kind, "--verbs", "kernel-copy,create-buffer", "--first", strconv.Itoa(first), "--plans", "10"); c.steps > 4 {
			t.Errorf("%s: the reduced plan has %d steps", kind, c.steps)
		}
	}
}
