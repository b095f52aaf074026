package e2e

import (
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

// The host has so much more to do than the device that any machine comes to the max.
const lopsided = `
params: {bytes: 16KiB}
balance: {param: bytes, max: 256KiB}
matrix: {serial: [false, true]}
loops: 5
setup:
  - create-buffer: {name: a, size: 256KiB, data: pattern}
  - create-host: {name: h, size: 32MiB}
steps:
  - overlap:
      serial: $serial
      device: [{read: {from: a, size: $bytes}}]
      host: [{write: {to: h}}]
`

func TestBalance(t *testing.T) {
	t.Parallel()
	path := writePlan(t, lopsided)
	o := on("pocl").run(t, path, "--jobs", "2")
	mustPass(t, "pocl", o, 2)
	for _, c := range o.Cases {
		if c.Params[0].Value != "262144" || findRow(t, c, "clEnqueueReadBuffer").Bytes != 256<<10 || !strings.Contains(c.Balance, "chose bytes=262144") {
			t.Errorf("%s: %v, %q", c.ID, c.Params, c.Balance)
		}
	}
	_, exported, _ := strings.Cut(on("pocl").clplan("export", path).stdout, "#include")
	if exported == "" || !strings.HasSuffix(on("pocl").clplan("export", path, "--set", "bytes=262144").stdout, exported) {
		t.Errorf("the export does not have the chosen value:\n%s", exported)
	}
	c := on("pocl").run(t, path, "--set", "bytes=100", "--set", "serial=true").Cases[0]
	if c.Balance != "" || findRow(t, c, "clEnqueueReadBuffer").Bytes != 100 {
		t.Errorf("with --set: %v, %q", c.Params, c.Balance)
	}
}

func TestATrialRunThatFailsIsTheResult(t *testing.T) {
	t.Parallel()
	path := writePlan(t, lopsided)
	o := withBug(t, "read:flip-bit").run(t, path, "--loops", "7")
	// The trial had the plan's five loops, and the other case has the flag's seven.
	for i, loops := range []int64{5, 7} {
		if c := o.Cases[i]; c.Status != report.Fail || c.Loops != loops || !strings.Contains(c.Balance, "ended at bytes=16384") {
			t.Errorf("%s: %s in %d loops, %q", c.ID, c.Status, c.Loops, c.Balance)
		}
	}
	reduced := withBug(t, "read:flip-bit").clplan("reduce", path)
	if !strings.Contains(reduced.stdout, "read:") || strings.Contains(reduced.stdout, "balance") {
		t.Errorf("reduced to %s%s", reduced.stdout, reduced.stderr)
	}
}

func TestBalanceTriesACaseThatRunsAndBlamesNoOtherForItsChoice(t *testing.T) {
	t.Parallel()
	plan := strings.Replace(lopsided, "{serial: [false, true]}", "{role: [skips, tries, hangs]}", 1)
	plan = strings.Replace(plan, "$serial", "false", 1)
	plan += "  - {fill: {to: a}, if: \"$(role == 'hangs')\"}\nrequires: {that: \"$(role != 'skips')\"}\n"
	o := withBug(t, "fill:hang").run(t, writePlan(t, plan), "--timeout", "3s")
	if c := o.Cases[1]; c.Status != report.Pass || !strings.Contains(c.Balance, "chose bytes=262144") {
		t.Errorf("%s: %s, %q", c.ID, c.Status, c.Balance)
	}
	if c := o.Cases[2]; c.Status != report.Error || !strings.Contains(c.Reason, "bytes=262144 was chosen for another case") {
		t.Errorf("%s: %s, %q", c.ID, c.Status, c.Reason)
	}
}
