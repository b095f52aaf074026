package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

// againstBasic has PoCL's one device tested against its other.
var againstBasic = []string{"--device", "pthread", "--against", "basic"}

func twoDevices(e environment) environment {
	return e.with("POCL_DEVICES=pthread basic", "CLPLAN_BUG_DEVICE=pthread")
}

func miscompiling(t *testing.T, old, replacement string) environment {
	t.Helper()
	return twoDevices(withBug(t, "compiler:replace")).with("CLPLAN_BUG_OLD="+old, "CLPLAN_BUG_NEW="+replacement)
}

const pipelineSource = `typedef struct { char tag; float weight; } Item;
float unused(float x) { return x * x; }
float factor(int i) { return i < 40 ? 1.0f : 0.5f; }
kernel void add(global float *a, global const float *b) { a[get_global_id(0)] += b[get_global_id(0)]; }
kernel void scale(global float *a) { a[get_global_id(0)] *= factor(get_global_id(0)); }
kernel void amplify(global const float *a, global int *bits) { bits[get_global_id(0)] = as_int(a[get_global_id(0)]); }
kernel void items(global Item *out) { out[get_global_id(0)].tag = 1; out[get_global_id(0)].weight = 2.0f; }
kernel void address(global ulong *out) { out[0] = (ulong)out; }
`

// writePipeline writes a folder like a recording: rounds of a transfer and a launch, with one launch of scale and one odd transfer among them.
func writePipeline(t *testing.T, rounds int) string {
	t.Helper()
	folder := t.TempDir()
	var text strings.Builder
	text.WriteString(`steps:
  - create-buffer: {name: a, size: 8192, data: {type: float, random: [1, 2]}}
  - create-buffer: {name: b, size: 8192}
  - create-buffer: {name: bits, size: 16384}
`)
	for round := range rounds {
		text.WriteString("  - {write: {to: b, data: {file: b.bin}}, sync: none}\n")
		if round == rounds/2 {
			text.WriteString("  - {write: {to: b, size: 400, data: {type: float, value: 3}}, label: odd}\n")
			text.WriteString("  - kernel: {file: k.cl, name: scale, args: [a], global: [2048], local: [16]}\n")
		}
		text.WriteString("  - {kernel: {file: k.cl, name: add, args: [a, b], global: [2048], local: [16]}, sync: none}\n")
	}
	text.WriteString("  - kernel: {file: k.cl, name: amplify, args: [a, bits], global: [2048], local: [16]}\n")
	writeText(t, filepath.Join(folder, "plan.yaml"), text.String())
	writeText(t, filepath.Join(folder, "k.cl"), pipelineSource)
	writeText(t, filepath.Join(folder, "b.bin"), strings.Repeat("\x00\x00\x00\x00\x00\x00\x80\x3e", 1024))
	return folder
}

func mustSay(t *testing.T, c report.Case, status report.Status, parts ...string) {
	t.Helper()
	if c.Status != status {
		t.Fatalf("got %s (%s), want %s", c.Status, c.Reason, status)
	}
	for _, part := range parts {
		if !strings.Contains(c.Reason, part) {
			t.Errorf("the reason lacks %q: %s", part, c.Reason)
		}
	}
}

func TestAgainstNamesTheFirstKernelThatDiffers(t *testing.T) {
	t.Parallel()
	folder := writePipeline(t, 4)
	snapshots := t.TempDir()
	env := miscompiling(t, "0.5f", "0.50000006f").with("TMPDIR=" + snapshots)
	o := env.run(t, append(againstBasic, folder)...)
	mustSay(t, o.Cases[0], report.Fail, "after kernel scale, a differs from the reference in 2008 of 2048 values, by up to 2 ulp", "first at byte 160", "do not show which is wrong")
	if findings := o.Cases[0].Findings; len(findings) != 1 || !strings.Contains(findings[0].Position, "plan.yaml:11:") {
		t.Errorf("want one finding, on line 11: %+v", findings)
	}
	// amplify turns the last bit into a difference of integers, unless the run goes on from the reference's data.
	o = env.run(t, append(againstBasic, folder, "--tolerance", "2ulp")...)
	mustSay(t, o.Cases[0], report.Pass)
	if o.Cases[0].Checks != 6 {
		t.Errorf("got %d checks, want one for each of 6 launches", o.Cases[0].Checks)
	}
	mustSay(t, env.run(t, append(againstBasic, folder, "--tolerance", "1ulp")...).Cases[0], report.Fail, "kernel scale")
	left, _ := os.ReadDir(snapshots)
	if len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestAgainstNamesACorruptedTransfer(t *testing.T) {
	t.Parallel()
	o := twoDevices(withBug(t, "upload:bit")).with("CLPLAN_BUG_SIZE=400").run(t, append(againstBasic, writePipeline(t, 4))...)
	mustSay(t, o.Cases[0], report.Fail, "odd", "wrong data in 1 of 400 bytes of b")
}

func TestAgainstBlamesNoCorrectDriver(t *testing.T) {
	t.Parallel()
	folder := writePipeline(t, 1)
	plans := []struct {
		steps  string
		status report.Status
		reason string
	}{
		{"- kernel: {file: k.cl, name: items, args: [b], global: [4]}", report.Pass, ""},
		{"- kernel: {file: k.cl, name: address, args: [b], global: [1]}", report.Skip, "disagrees with itself over two runs, first in b after the kernel on line 3"},
		{"- kernel: {file: k.cl, name: items, args: [b], global: [4]}\n- verify: {object: b, size: 1, want: 9}", report.Skip, "fails the case"},
		{"- threads: [[kernel: {file: k.cl, name: items, args: [b], global: [4]}]]", report.Pass, ""},
		{"- verify: {object: nothing}", report.Error, "nothing"},
	}
	args := againstBasic
	for i, p := range plans {
		path := filepath.Join(folder, fmt.Sprint(i, ".yaml"))
		writeText(t, path, "steps:\n- create-buffer: {name: b, size: 64}\n"+p.steps+"\n")
		args = append(args[:len(args):len(args)], path)
	}
	// This compiler writes a struct's padding, as it may.
	o := miscompiling(t, "].tag = 1;", "].tag = 1; ((global char *)out)[2] = 7;").run(t, args...)
	for i, p := range plans {
		mustSay(t, o.Cases[i], p.status, p.reason)
		if p.status == report.Pass && o.Cases[i].Checks != 1 {
			t.Errorf("plan %d made %d checks, want 1", i, o.Cases[i].Checks)
		}
	}
	o = miscompiling(t, "2.0f", "2.5f").run(t, args...)
	for _, i := range []int{0, 3} {
		mustSay(t, o.Cases[i], report.Fail, "after kernel items")
	}
}

// PoCL's basic device stalls behind a user event, so here the other is its own reference.
func TestAgainstWaitsForAUserEvent(t *testing.T) {
	t.Parallel()
	folder := writePipeline(t, 1)
	held := `steps:
- create-buffer: {name: b, size: 64}
- create-event: e
- {kernel: {file: k.cl, name: items, args: [b], global: [4]}, wait-for: e, sync: none}
`
	writeText(t, filepath.Join(folder, "held.yaml"), held)
	writeText(t, filepath.Join(folder, "set.yaml"), held+"- set-event: e\n")
	o := on("pocl").run(t, "--against", "0", filepath.Join(folder, "held.yaml"), filepath.Join(folder, "set.yaml"))
	mustSay(t, o.Cases[0], report.Skip, "could not be compared")
	mustSay(t, o.Cases[1], report.Pass)
	if o.Cases[1].Checks != 1 {
		t.Errorf("got %d checks, want 1", o.Cases[1].Checks)
	}
}

func TestAgainstRefusesBadFlags(t *testing.T) {
	t.Parallel()
	for want, args := range map[string][]string{
		"--tolerance needs --against": {"run", "imagecopy", "--tolerance", "4ulp"},
		"write 4ulp or 4abs":          {"export", "imagecopy", "--against", "0", "--tolerance", "4"},
		"expected a bound":            {"fuzz", "--against", "0", "--tolerance", "nan"},
		"only one reference":          {"reduce", "imagecopy", "--against", "all"},
	} {
		got := twoDevices(on("pocl")).clplan(args...)
		if got.code != 2 || !strings.Contains(got.stderr, want) {
			t.Errorf("%v: got %d, %s", args, got.code, got.stderr)
		}
	}
}

// The recording comes from the faulty driver, so its want is wrong.
func TestAgainstReplacesARecordingsWants(t *testing.T) {
	t.Parallel()
	folder := writePipeline(t, 1)
	writeText(t, filepath.Join(folder, "plan.yaml"), `recorded: true
steps:
- create-buffer: {name: a, size: 64, data: {type: float, value: 2}}
- kernel: {file: k.cl, name: scale, args: [a], global: [16], local: [16]}
- read: {from: a, want: {type: float, value: 3}}
`)
	mustSay(t, miscompiling(t, "1.0f", "1.5f").run(t, append(againstBasic, folder)...).Cases[0], report.Fail, "after kernel scale", "want 2, got 3")
	mustSay(t, twoDevices(on("pocl")).run(t, append(againstBasic, folder)...).Cases[0], report.Pass)
}
