package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const ticketPlan = `spec: Filling Buffer Objects
steps:
  - create-buffer: {name: other, size: 64, data: pattern}
  - create-buffer: {name: b, size: 256, data: pattern}
  - fill: {to: b, data: 7}
  - verify: {object: b}
`

// makeTicket returns the text of a ticket, and its folder after that has been moved.
func (e environment) makeTicket(t *testing.T, args ...string) (text, folder string) {
	t.Helper()
	made := filepath.Join(t.TempDir(), "made")
	o := e.clplan(append([]string{"ticket", "--tries", "1", "--out", made}, args...)...)
	if o.code != 0 {
		t.Fatalf("exit code %d:\n%s", o.code, o.stderr)
	}
	folder = filepath.Join(t.TempDir(), "moved")
	err := os.Rename(made, folder)
	if err != nil {
		t.Fatal(err)
	}
	return readText(t, filepath.Join(folder, "ticket.md")), folder
}

// mustMention takes parts of a text. One that starts with ! must not be there.
func mustMention(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		part, unwanted := strings.CutPrefix(part, "!")
		if strings.Contains(text, part) == unwanted {
			t.Errorf("having %q is %t in\n%.4000s", part, unwanted, text)
		}
	}
}

func TestTicketRepeatsItsFaultElsewhere(t *testing.T) {
	t.Parallel()
	faulty := twoDevices(withBug(t, "fill:error")).with("POCL_NOTE=/home/ann/x", "POCL_TOKEN=hidden-1", "UNRELATED=hidden-2")
	text, folder := faulty.makeTicket(t, writePlan(t, ticketPlan), "--device", "pthread")
	mustMention(t, text, "# clEnqueueFillBuffer returned CL_", "clEnqueueFillBuffer succeeds.", "OpenCL_API.html#_filling_buffer_objects)",
		">  clEnqueueFillBuffer(queue, b, <bytes ", " + clFlush(queue)", "!create-buffer other", "in 1 of 1 run", "repro.c fails too", "| fail: clEnqueueFillBuffer",
		"ICD Loader", "libOpenCL.so", `POCL_NOTE=\~/x`, "!hidden-", "!"+filepath.Dir(filepath.Dir(folder)))
	if o := faulty.run(t, folder, "--device", "pthread"); o.code != 1 || o.Cases[0].Spec != "Filling Buffer Objects" {
		t.Errorf("the plan gave the exit code %d, and names the section %q", o.code, o.Cases[0].Spec)
	}
	mustMention(t, faulty.clplan("report", filepath.Join(folder, "results.json")).stdout, "clEnqueueFillBuffer(queue, b,")

	_, commandOnwards, _ := strings.Cut(text, "```sh\n")
	command, _, _ := strings.Cut(commandOnwards, "\n")
	for wanted, env := range []environment{twoDevices(on("pocl")), faulty} {
		shell := exec.Command("sh", "-c", command)
		shell.Dir = folder
		shell.Env = slices.Concat(os.Environ(), env)
		output, _ := shell.CombinedOutput() // the exit code says how it went
		if shell.ProcessState.ExitCode() != wanted {
			t.Errorf("%s: %s, want %d:\n%s", command, shell.ProcessState, wanted, output)
		}
	}
}

func TestTicketOfARecordingNeedsNoReferenceAfterwards(t *testing.T) {
	t.Parallel()
	faulty := miscompiling(t, "0.5f", "0.25f")
	text, folder := faulty.makeTicket(t, append([]string{writePipeline(t, 2), "--for", "20s"}, againstBasic...)...)
	mustMention(t, text, "# results of clEnqueueNDRangeKernel differ from another driver's", "do not show which is wrong", "repro.c fails too",
		"| pass |", "<summary>kernels/scale.cl</summary>", "attach them: data/", "!--against")
	if o := faulty.run(t, folder, "--device", "pthread"); o.code != 1 {
		t.Errorf("the plan gave the exit code %d", o.code)
	}
}

func TestTicketOfACrashComesOutWithoutACompiler(t *testing.T) {
	t.Parallel()
	plan := writePlan(t, "steps:\n  - create-buffer: {name: b, size: 1}\n")
	text, folder := withBug(t, "clCreateBuffer:segfault").with("CC=no-such-compiler").makeTicket(t, plan)
	mustMention(t, text, "# crash in clCreateBuffer", "**Call:** b = clCreateBuffer(context, 0, 1, NULL,", "repro.c is not confirmed", "!fails too")
	mustMention(t, readText(t, filepath.Join(folder, "repro.c")), "clCreateBuffer")
}

func TestTicketDoesNotConfirmAProgramThatPasses(t *testing.T) {
	t.Parallel()
	// This compiler makes a program that passes, whatever it is given.
	compiler := filepath.Join(t.TempDir(), "compiler")
	writeText(t, compiler, "for last; do :; done\nprintf '#!/bin/sh\\necho PASS\\n' > \"$last\"\nchmod +x \"$last\"\n")
	text, _ := withBug(t, "fill:error").with("CC=sh "+compiler).makeTicket(t, writePlan(t, ticketPlan))
	mustMention(t, text, "did not fail as the plan does. The last was a pass", "!fails too")
}

func TestTicketWritesNothingIfNothingFailsOrTheFolderIsInUse(t *testing.T) {
	t.Parallel()
	plan := writePlan(t, ticketPlan)
	folder := filepath.Join(t.TempDir(), "bug")
	o := on("pocl").clplan("ticket", plan, "--tries", "1", "--out", folder)
	if o.code != 2 || !strings.Contains(o.stderr, "nothing failed") || exists(folder) {
		t.Errorf("exit code %d, and the folder's being there is %t:\n%s", o.code, exists(folder), o.stderr)
	}
	o = on("pocl").clplan("ticket", plan, "--out", filepath.Dir(plan))
	if o.code != 2 || !strings.Contains(o.stderr, "is not empty") || readText(t, plan) != ticketPlan {
		t.Errorf("exit code %d:\n%s", o.code, o.stderr)
	}
}

func TestMarkdownIncludesOrNamesEveryFileAndRoutesOnlyThroughWriters(t *testing.T) {
	t.Parallel()
	plan := writePlan(t, `steps:
  - create-buffer: {name: a, size: 4, data: {file: a.bin}}
  - create-buffer: {name: b, size: 4}
  - kernel: {file: k.cl, args: [a, b], global: [1]}
  - map: {object: a, as: m, access: read}
  - unmap: m
  - verify: {object: a}
`)
	folder := filepath.Dir(plan)
	writeText(t, filepath.Join(folder, "a.bin"), "abcd")
	writeText(t, filepath.Join(folder, "k.h"), "#define FIRST 0\n")
	writeText(t, filepath.Join(folder, "k.cl"), "#include \"k.h\"\nkernel void k(global const int *a, global int *b) { b[FIRST] = a[FIRST]; }\n")
	text := withBug(t, "read:drop").clplan("run", plan, "--format", "markdown").stdout
	mustMention(t, text, "b[FIRST] = a[FIRST];", "#define FIRST 0", "so attach them: a.bin (4 bytes).", "**Call:** clEnqueueReadBuffer(queue, a, CL_FALSE, 0, 4,")
	_, route, _ := strings.Cut(text, "**Route:**")
	route, _, _ = strings.Cut(route, "```")
	mustMention(t, route, "create-buffer a", "!clEnqueueNDRangeKernel", "!clEnqueueMapBuffer", "!clEnqueueUnmapMemObject")
}

func TestTicketOfAHangIsConfirmedInC(t *testing.T) {
	t.Parallel()
	plan := writePlan(t, "timeout: 1s\nsteps:\n  - create-buffer: {name: b, size: 1}\n")
	text, _ := withBug(t, "clCreateBuffer:hang").makeTicket(t, plan, "--tries", "1", "--for", "1s")
	mustMention(t, text, "clCreateBuffer", "repro.c fails too, without clplan (still running after")
}
