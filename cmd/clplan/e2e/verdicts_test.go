package e2e

import (
	"regexp"
	"testing"

	"github.com/clplan/clplan/report"
)

func TestACorrectDriverIsNotBlamed(t *testing.T) {
	eachDriver(t, func(t *testing.T, driver string) {
		on(driver).mustEnd(t,
			ending{name: "a NaN from arithmetic", status: report.Pass, plan: `steps:
  - create-buffer: {name: zeros, size: 8, data: {type: float, value: 0}}
  - kernel: {source: "kernel void k(global float *p) { p[0] /= p[1]; }", args: [zeros], global: 1}
  - read: {from: zeros, size: 4, want: {type: float, value: .nan}}`},
			ending{name: "too much local memory in the source", status: report.Skip, reason: "local memory", plan: `steps:
  - create-buffer: {name: b, size: 8, data: 0}
  - kernel:
      source: "kernel void k(global int *p) { local volatile int huge[1 << 26]; huge[p[0]] = 5; p[1] = huge[p[1]]; }"
      args: [b]
      global: 1`},
			ending{name: "a want on bytes that nothing wrote", status: report.Error, kind: report.KindMistake, reason: "plan.yaml:3:", plan: `steps:
  - create-buffer: {name: blank, size: 64}
  - read: {from: blank, want: 0}`},
		)
	})
}

func TestRivalsWithNoRateHaveNoWinner(t *testing.T) {
	t.Parallel()
	const rivals = `matrix: {route: [copy, idle]}
rank: {axis: route, bytes: 4KiB}
loops: 10
setup:
  - create-buffer: {name: a, size: 4KiB, data: pattern}
  - create-buffer: {name: b, size: 4KiB}
steps:
  - {copy: {from: a, to: b}, sync: none, if: "$(route == 'copy')"}
  - flush: default
`
	o := on("pocl").clplan("run", writePlan(t, rivals))
	if o.code != 0 || !regexp.MustCompile(`(?m)^ +- +- +not ranked$`).MatchString(o.stdout) {
		t.Errorf("exit code %d\n%s", o.code, o.stdout)
	}
}

// The time that these take is for BenchmarkManyPending in steps to judge.
func TestThousandsOfPendingCommands(t *testing.T) {
	t.Parallel()
	on("pocl").mustEnd(t, ending{status: report.Pass, plan: `steps:
  - create-buffer: {name: b, size: 8000}
  - {write: {to: b, offset: $(4 * i), size: 4}, sync: none, repeat: 2000}
  - finish: default
  - verify: {object: b}`})
}
