package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

const (
	pointersPlan      = "testdata/plans/pointers.yaml"
	deviceEnqueuePlan = "scenarios/18-device-enqueue"
	indirectPlan      = "scenarios/19-indirect-pointers"
)

var driversWithUSM = []string{"pocl7", "intel"}

// mustExportAlikeOn holds the export of a case that passes on a driver to clplan's calls there.
func mustExportAlikeOn(t *testing.T, driver string, args ...string) {
	t.Helper()
	env, calls := traced(t)
	env = env.withDriver(driver)
	mustPass(t, driver, env.run(t, args...), 1)
	want := calls()
	code, output := on(driver).export(t, "-O0", args...).run(env)
	if got := calls(); code != 0 || !slices.Equal(got, want) {
		t.Errorf("the export exits with %d:\n%s\nIt calls\n%q\nand clplan\n%q", code, output, got, want)
	}
}

func TestPointersIntoSVM(t *testing.T) {
	onDrivers(t, []string{"pocl", "pocl7", "intel"}, func(t *testing.T, driver string) { mustExportAlikeOn(t, driver, pointersPlan) })
}

// These calls carry the addresses in their data, so their traces differ from run to run.
func TestPointersInABuffer(t *testing.T) {
	t.Parallel()
	path := writePlan(t, `steps:
  - create-svm: {name: s, size: 64}
  - create-buffer: {name: table, size: 64, flags: COPY_HOST_PTR, data: {pointers: [s, {object: s, offset: 3}]}}
  - kernel-read-verify: {from: table}
  - read: {from: table, offset: 8, size: 8, want: {pointers: [{object: s, offset: 3}]}}`)
	mustPass(t, "pocl", on("pocl").run(t, path), 1)
	if code, output := on("pocl").export(t, "-O0", path).run(on("pocl")); code != 0 {
		t.Errorf("the export exits with %d:\n%s", code, output)
	}
}

func TestPlantedBugsInPointers(t *testing.T) {
	t.Parallel()
	program := on("pocl").export(t, "-O0", pointersPlan)
	for bug, call := range map[string]string{"svm-argument:base": "clEnqueueSVMMemcpy", "svm-pointer:shifted": "host read", "exec-info:error": "clSetKernelExecInfo"} {
		c := withBug(t, bug).run(t, pointersPlan).Cases[0]
		if !slices.ContainsFunc(c.Findings, func(f report.Finding) bool { return f.Call == call }) {
			t.Errorf("%s: no finding in %s: %+v", bug, call, c.Findings)
		}
		if code, output := program.run(withBug(t, bug)); code != 1 {
			t.Errorf("%s: the export exits with %d:\n%s", bug, code, output)
		}
	}
}

func TestPointersAreReduced(t *testing.T) {
	t.Parallel()
	if text := mustReduce(t, "svm-argument:base", report.Fail, 7, pointersPlan); !strings.Contains(text, "pointers: [") {
		t.Errorf("the table is gone from\n%s", text)
	}
}

func TestOffsetsMustFitTheParameter(t *testing.T) {
	t.Parallel()
	withOffset := func(offset string) string {
		return "steps:\n  - create-svm: {name: s, size: 70}\n" +
			"  - kernel: {source: 'kernel void k(global int *p) { *p = 1; }', args: [{object: s, offset: " + offset + "}], global: 1}"
	}
	on("pocl").mustEnd(t,
		ending{plan: withOffset("2"), status: report.Error, reason: "a multiple of 4"},
		ending{plan: withOffset("68"), status: report.Error, reason: "as many bytes after it"},
	)
}

func TestDevicesWithoutUSMOrDeviceQueuesSkip(t *testing.T) {
	t.Parallel()
	on("pocl").mustEnd(t,
		ending{plan: "steps: [{create-usm: {name: u, size: 8}}]", status: report.Skip, reason: "no cl_intel_unified_shared_memory"},
		ending{plan: "steps: [{create-queue: {name: d, on-device: true}}]", status: report.Skip, reason: "no device-side queues"},
	)
}

func TestUSM(t *testing.T) {
	onDrivers(t, driversWithUSM, func(t *testing.T, driver string) {
		mustPass(t, driver, on(driver).run(t, "flags/usm"), 18)
		mustPassOrDeviate(t, driver, on(driver).run(t, indirectPlan), 1)
		mustExportAlikeOn(t, driver, "flags/usm", "--case", "kind=shared/other=host/sync=blocking")
		// A driver that follows an older version of the extension refuses this.
		migration := writePlan(t, "steps: [{create-usm: {name: u, size: 8, data: 1}}, {migrate: {objects: u}}, {read: {from: u}}]")
		o := on(driver).run(t, migration)
		code, output := on(driver).export(t, "-O0", migration).run(on(driver))
		if c := o.Cases[0]; code != o.code || c.Status != report.Pass && c.Status != report.Skip {
			t.Errorf("%s: %s; the export exits with %d:\n%s", c.Status, c.Reason, code, output)
		}
		on(driver).mustEnd(t, ending{plan: "steps: [{create-usm: {name: u, size: 0}, expect: {error: INVALID_BUFFER_SIZE}}]", status: report.Pass})
	})
}

func TestPlantedBugsInUSM(t *testing.T) {
	onDrivers(t, []string{"pocl7"}, func(t *testing.T, driver string) {
		mustExportAlikeOn(t, driver, indirectPlan, "--case", "memory=device")
		const plan = "setup: [{create-usm: {name: u, size: 256, kind: device, data: pattern}}]\nsteps: [{fill: {to: u}}, {read: {from: u}}]"
		for bug, status := range map[string]report.Status{"usm-copy:short": report.Fail, "usm-fill:short": report.Fail, "usm-copy:segfault": report.Crash} {
			withBug(t, bug).withDriver(driver).mustEnd(t, ending{plan: plan, status: status, call: "clEnqueueMemcpyINTEL"})
		}
	})
}

func TestDeviceSideQueue(t *testing.T) {
	onDrivers(t, []string{"intel"}, func(t *testing.T, driver string) {
		mustExportAlikeOn(t, driver, deviceEnqueuePlan)
		if c := withBug(t, "device-queue:not-default").withDriver(driver).run(t, deviceEnqueuePlan).Cases[0]; c.Status != report.Fail && c.Status != report.Crash {
			t.Errorf("with no default queue: %s: %s", c.Status, c.Reason)
		}
	})
}
