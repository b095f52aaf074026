package e2e

import (
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

const subDevicesPlan = `requires: {sub-devices: 2}
steps:
  - create-queue: {name: second, device: 1}
  - create-buffer: {name: a, size: 256, data: pattern}
  - {fill: {to: a, offset: 64}, queue: second}
  - read: {from: a}
`

// withThreeUnits gives PoCL a device that splits into more parts than the plan asks for, whatever the machine has.
func withThreeUnits(e environment) environment {
	return e.with("POCL_MAX_PTHREAD_COUNT=3", "POCL_PTHREAD_MIN_THREADS=3")
}

func TestSubDevices(t *testing.T) {
	t.Parallel()
	withThreeUnits(on("pocl")).mustEnd(t,
		ending{plan: subDevicesPlan, status: report.Pass},
		ending{plan: "requires: {sub-devices: 4}\nsteps: [{finish: default}]", status: report.Skip, reason: "cannot be split"},
	)
	for keys, words := range map[string]string{"sub-devices: 1": "2", "sub-devices: 2, devices: 2": "either devices or sub-devices"} {
		if o := on("pocl").clplan("check", writePlan(t, "requires: {"+keys+"}\nsteps: [{finish: default}]")); o.code != 2 || !strings.Contains(o.stderr, words) {
			t.Errorf("%s: exit code %d: %s", keys, o.code, o.stderr)
		}
	}
}

// The planted bug acts only on a queue whose device is not the context's first.
func TestSubDevicesAreDistinctAndExported(t *testing.T) {
	t.Parallel()
	path := writePlan(t, subDevicesPlan)
	buggy := withThreeUnits(withBug(t, "second-device:drop"))
	if c := buggy.run(t, path).Cases[0]; c.Status != report.Fail {
		t.Errorf("with the bug: %s: %s", c.Status, c.Reason)
	}
	program := withThreeUnits(on("pocl")).export(t, "-O0", path)
	if code, output := program.run(withThreeUnits(on("pocl"))); code != 0 {
		t.Errorf("the export exits with %d\n%s", code, output)
	}
	if code, output := program.run(buggy); code != 1 {
		t.Errorf("with the bug, the export exits with %d\n%s", code, output)
	}
}

func TestReduceKeepsOtherDevicesOnlyIfTheFaultNeedsThem(t *testing.T) {
	t.Parallel()
	for bug, needed := range map[string]bool{"fill:drop": false, "second-device:drop": true} {
		o := withThreeUnits(withBug(t, bug)).clplan("reduce", writePlan(t, subDevicesPlan))
		if o.code != 0 || strings.Contains(o.stdout, "sub-devices: 2") != needed {
			t.Errorf("%s: exit code %d\n%s%s", bug, o.code, o.stdout, o.stderr)
		}
	}
}
