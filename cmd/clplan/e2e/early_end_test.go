package e2e

import (
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

func TestAnEarlyEndStillMakesPendingChecks(t *testing.T) {
	pending := func(verb, want string) string {
		return storingBits("2", "") + "  - {" + verb + ": {from: b, want: {type: int, value: " + want + "}}, sync: none}\n  - "
	}
	const mistaken = "kernel: {source: 'kernel void k(global uint *p, uint x) { p[get_global_id(0)] = x; }', global: 1, args: [b]}"
	// A read that is still held back when the case ends must not hang it.
	const gated = "create-event: gate\n  - create-queue: {name: other}\n  - create-buffer: {name: c, size: 64, data: 0}\n" +
		"  - {read: {from: c}, sync: none, queue: other, wait-for: gate}\n  - "
	mustEndSo(t, "pocl", []verdictCase{
		{"read", pending("read", "1") + tooMuchLocalMemory, report.Fail, "wrong data in 16 of 16", ""},
		{"kernel", pending("kernel-read-verify", "1") + tooMuchLocalMemory, report.Fail, "wrong data in 4 of 4", ""},
		{"right-read", pending("read", "2") + tooMuchLocalMemory, report.Skip, "local memory", ""},
		{"right-kernel", pending("kernel-read-verify", "2") + tooMuchLocalMemory, report.Skip, "local memory", ""},
		{"thread", storingBits("2", "") + "  - threads:\n    - - {kernel-read-verify: {from: b, want: 1}, sync: none}\n    - - {create-host: {name: h, size: 4}}\n  - " +
			tooMuchLocalMemory, report.Fail, "wrong data", ""},
		{"gated", gated + tooMuchLocalMemory + "  - set-event: gate", report.Skip, "local memory", ""},
	})
	c := on("pocl").run(t, writePlan(t, "steps:\n  - create-buffer: {name: b, size: 64}\n  - "+pending("read", "1")+mistaken)).Cases[0]
	if len(c.Findings) != 2 || c.Failures != 1 {
		t.Errorf("want the mistake and the wrong data: %+v", c.Findings)
	}
}

func TestALoopThatHoldsClplansOwnWorkSaysSo(t *testing.T) {
	o := on("pocl").run(t, writePlan(t, `loops: 3
setup: [{create-buffer: {name: a, size: 4, data: 0}}]
steps:
  - {fill: {to: a, data: 1}, sync: none}
  - create-host: {name: h, size: 32MiB, data: pattern}
  - finish: default
`))
	rows := o.Cases[0].Rows
	whole := rows[len(rows)-1]
	if !strings.Contains(whole.Caveat, "clplan prepared or checked data while commands were pending") {
		t.Errorf("%+v", whole)
	}
}

func TestNoMinRateIsJudgedWithoutARate(t *testing.T) {
	path := writePlan(t, `steps:
  - create-buffer: {name: a, size: 4KiB}
  - {write: {to: a}, sync: blocking, expect: {min-rate: 1000TB/s}}
  - read: {from: a}
`)
	lagging := withBug(t, "blocking-write:lag")
	status := lagging.run(t, path).Cases[0].Status
	program := on("pocl").export(t, "-O0", path)
	code, output := program.run(lagging)
	if status != report.Skip || code != 3 {
		t.Errorf("run gives %s, and the export %d\n%s", status, code, output)
	}
	code, output = program.run(on("pocl"))
	if code != 1 {
		t.Errorf("with a rate, the export gives %d\n%s", code, output)
	}
}
