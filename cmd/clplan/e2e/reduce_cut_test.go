package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

// mustCut reduces a plan into a folder, and holds the result to failing with the bug and passing without, once the original is gone.
func mustCut(t *testing.T, buggy environment, original, steps string, flags ...string) (folder, text string) {
	t.Helper()
	folder = filepath.Join(t.TempDir(), "small")
	scratch := t.TempDir()
	got := buggy.with("TMPDIR=" + scratch).clplan(slices.Concat([]string{"reduce", original, "--out", folder}, flags)...)
	if got.code != 0 || !strings.Contains(got.stderr, steps) {
		t.Fatalf("got %d, and want %q: %s", got.code, steps, got.stderr)
	}
	left, _ := os.ReadDir(scratch)
	err := os.RemoveAll(original)
	if err != nil || len(left) > 0 {
		t.Fatal(err, left)
	}
	text = readText(t, filepath.Join(folder, "plan.yaml"))
	t.Log(text)
	mustSay(t, buggy.run(t, folder, "--device", "pthread").Cases[0], report.Fail, "wrong data")
	mustSay(t, on("pocl").run(t, folder).Cases[0], report.Pass)
	return folder, text
}

func TestReduceCutsOutAMiscompiledKernel(t *testing.T) {
	t.Parallel()
	buggy := miscompiling(t, "0.5f", "0.51f")
	folder, text := mustCut(t, buggy, writePipeline(t, 150), "from 306 steps to 3\n", append(againstBasic, "--tolerance", "4ulp")...)
	for _, part := range []string{"global: [64]", "ulp: 4", "offset: 160", "data/a.bin"} {
		if !strings.Contains(text, part) {
			t.Errorf("the plan lacks %q", part)
		}
	}
	source := readText(t, filepath.Join(folder, "kernels", "scale.cl"))
	if strings.Count(source, "kernel void") != 1 || strings.Contains(source, "unused") {
		t.Errorf("more than scale is left:\n%s", source)
	}
	program := twoDevices(on("pocl")).export(t, "-O0", folder, "--device", "pthread")
	with, _ := program.run(buggy)
	without, output := program.run(twoDevices(on("pocl")))
	if with != 1 || without != 0 {
		t.Errorf("the C program ends with %d under the bug, and %d without: %s", with, without, output)
	}
	again := buggy.clplan("reduce", folder, "--out", folder)
	if again.code != 2 || readText(t, filepath.Join(folder, "plan.yaml")) != text {
		t.Errorf("got %d for a folder that is not empty: %s", again.code, again.stderr)
	}
}

func TestReduceCutsOutACorruptedTransfer(t *testing.T) {
	t.Parallel()
	mustCut(t, twoDevices(withBug(t, "upload:bit")).with("CLPLAN_BUG_SIZE=400"), writePipeline(t, 150), "from 306 steps to 3\n", againstBasic...)
}

func TestReduceCutsByTheWantsAlone(t *testing.T) {
	t.Parallel()
	folder := writePipeline(t, 1)
	writeText(t, filepath.Join(folder, "plan.yaml"), `steps:
- build: {name: p, file: k.cl}
- create-buffer: {name: a, size: 8192, data: 0}
- create-buffer: {name: b, size: 8192, data: {type: float, value: 1}}
- repeat: 100
  group:
  - kernel: {program: p, name: add, args: [a, b], global: [2048], local: [16]}
  - verify: {object: a, want: {type: float, value: $(i + 1)}}
  - {if: $(i == 70), kernel: {program: p, name: scale, args: [a], global: [32], local: [16]}}
  - {if: $(i == 70), verify: {object: a, want: {type: float, value: 71}}}
`)
	_, text := mustCut(t, miscompiling(t, "1.0f", "1.5f"), folder, "to 3\n", "--device", "pthread")
	if !strings.Contains(text, "hex: 00008e42") {
		t.Error("the buffer does not start with 71")
	}
}

func TestExportAgainstWantsTheReferencesResults(t *testing.T) {
	t.Parallel()
	program := twoDevices(on("pocl")).export(t, "-O0", append(againstBasic, writePipeline(t, 2), "--tolerance", "2ulp")...)
	within, output := program.run(miscompiling(t, "0.5f", "0.50000006f"))
	beyond, _ := program.run(miscompiling(t, "0.5f", "0.51f"))
	if within != 0 || beyond != 1 {
		t.Errorf("got %d within the tolerance, and %d beyond it: %s", within, beyond, output)
	}
}

func TestReduceCutsPastACopyOfAKernelsResults(t *testing.T) {
	t.Parallel()
	folder := writePipeline(t, 1)
	writeText(t, filepath.Join(folder, "plan.yaml"), `steps:
- create-buffer: {name: a, size: 256, data: {type: float, value: 1}}
- create-buffer: {name: b, size: 256, data: {type: float, value: 2}}
- kernel: {file: k.cl, name: add, args: [a, b], global: [64], local: [16]}
- copy: {from: a, to: b}
- kernel: {file: k.cl, name: scale, args: [b], global: [64], local: [16]}
`)
	mustCut(t, miscompiling(t, "0.5f", "0.51f"), folder, "from 5 steps to 3\n", againstBasic...)
}
