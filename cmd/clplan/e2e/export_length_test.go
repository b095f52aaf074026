package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestExportsOfFoundFaultsAreShort(t *testing.T) {
	t.Parallel()
	var lengths []int
	for _, name := range bundledNames(t) {
		if !strings.HasPrefix(name, "found/") {
			continue
		}
		o := on("pocl").clplan("export", name)
		if o.code != 0 {
			t.Fatalf("%s: %s", name, o.stderr)
		}
		mustFitTheWidth(t, o.stdout)
		lengths = append(lengths, strings.Count(o.stdout, "\n"))
	}
	slices.Sort(lengths)
	if median := lengths[len(lengths)/2]; median > 60 {
		t.Errorf("the median is %d lines, of %v", median, lengths)
	}
}

func TestExportHasTimingOnlyForLoopsOrABudget(t *testing.T) {
	t.Parallel()
	const steps = "setup: [{create-buffer: {name: b, size: 8, data: 1}}]\nsteps: [{read: {from: b}"
	for rest, isTimed := range map[string]bool{
		"}]": false, "}]\nloops: 2": true, "}]\nwarmup: 1": true, ", expect: {max-time: 1s}}]": true,
	} {
		o := on("pocl").clplan("export", writePlan(t, steps+rest+"\n"))
		if o.code != 0 || strings.Contains(o.stdout, "clock") != isTimed {
			t.Errorf("%q: want timing: %t\n%s%s", rest, isTimed, o.stdout, o.stderr)
		}
	}
}

// A program without loops checks with code of its own, so it needs its own planted bugs.
func TestStraightExportCatchesPlantedBugs(t *testing.T) {
	t.Parallel()
	x := on("pocl").export(t, "-O0", writePlan(t, `steps:
  - create-image: {name: a, size: [3, 2], format: RGBA/UNSIGNED_INT8, data: {ramp: [1, 1]}}
  - create-image: {name: b, size: [3, 2], format: RGBA/UNSIGNED_INT8, data: 7}
  - copy: {from: a, to: b}
  - map-read: {from: b}
  - create-image: {name: c, size: [2, 2], format: RGBA/UNSIGNED_INT8, data: pattern}
  - read: {from: c}
`))
	if code, output := x.run(on("pocl")); code != 0 || strings.Contains(x.source, "generate") {
		t.Fatalf("exit code %d\n%s\n%s", code, output, x.source)
	}
	for bug, want := range map[string]string{
		"copy:drop": "byte 0 is 7, expected 1\n", "read:drop": "byte 0 is ", "copy:failed-event": "clWaitForEvents", "read:overrun": "a stray write",
	} {
		if code, output := x.run(withBug(t, bug)); code != 1 || !strings.Contains(output, want) {
			t.Errorf("%s: exit code %d\n%s", bug, code, output)
		}
	}
}

func TestExportNamesALoopOnlyInsideIt(t *testing.T) {
	t.Parallel()
	const wrongRead = "[{read: {from: b, want: 2}}]\n"
	const start = "loops: 2\nsetup: [{create-buffer: {name: b, size: 8, data: 1}}]\n"
	for rest, want := range map[string]string{
		"steps: " + wrongRead: `line \d+, loop 0: `, "steps: [{flush: default}]\nteardown: " + wrongRead: `line \d+: `,
	} {
		code, output := on("pocl").export(t, "-O0", writePlan(t, start+rest)).run(on("pocl"))
		if code != 1 || !regexp.MustCompile(want).MatchString(output) {
			t.Errorf("%q: exit code %d\n%s", rest, code, output)
		}
	}
}

func TestExportOfUnusualEnds(t *testing.T) {
	t.Parallel()
	for _, plan := range []string{
		"cleanup: false\nsteps: [{create-buffer: {name: b, size: 16, data: 1}}]",
		"steps: [{create-buffer: {name: b, size: 0, data: 1}, expect: {error: INVALID_BUFFER_SIZE}}, {create-buffer: {name: c, size: 1, data: 1}}]",
	} {
		path := writePlan(t, plan)
		if o := on("pocl").run(t, path); o.code != 0 {
			t.Errorf("%s: %s", plan, o.Cases[0].Reason)
		}
		mustExportAlike(t, "-O0", path)
	}
	budget := writePlan(t, "steps: [{create-host: {name: h, size: 64}}, {write: {to: h}, expect: {max-time: 1ns}}]")
	if code, output := on("pocl").export(t, "-O0", budget).run(on("pocl")); code != 3 {
		t.Errorf("a budget that the program cannot test gives exit code %d\n%s", code, output)
	}
}

func TestRampsOfWordsNeedNoGenerator(t *testing.T) {
	t.Parallel()
	path := writePlan(t, `steps:
  - create-buffer: {name: a, size: 2000, data: {ramp: [65000, 3], type: ushort}}
  - create-buffer: {name: b, size: 2000, data: {ramp: [-7, -100000], type: int}}
  - read: {from: a}
  - read: {from: b}
`)
	mustExportAlike(t, "-O0", path)
	if source := on("pocl").clplan("export", path).stdout; strings.Contains(source, "sequence") {
		t.Error(source)
	}
}
