package e2e

import (
	"fmt"
	"testing"

	"github.com/clplan/clplan/report"
)

// twoResults is a plan in which a kernel fills a with one word and b with another, before a last step.
func twoResults(a, b, last string) string {
	return fmt.Sprintf(`name: pair
steps:
  - create-buffer: {name: a, size: 64}
  - create-buffer: {name: b, size: 64}
  - kernel:
      source: 'kernel void k(global uint *a, global uint *b, uint2 x) { a[get_global_id(0)] = x.x; b[get_global_id(0)] = x.y; }'
      options: -cl-denorms-are-zero
      args: [a, b, {type: uint2, value: [%s, %s]}]
      global: 16
  - %s
`, a, b, last)
}

// An export compares in code of its own. Unless the tests are thorough, it gets every third plan.
func TestTolerancesAndSameAs(t *testing.T) {
	const hundred = "0x42C80000"
	const hundredAndOne = "0x42CA0000"
	var endings []ending
	for i, c := range []struct {
		a, b, want string
		status     report.Status
	}{
		{hundredAndOne, "0", "type: float, value: 100, rel: 0.011, abs: 0.5, ulp: 1", report.Pass},
		{hundredAndOne, "0", "type: float, value: 100, rel: 0.009, abs: 0.5, ulp: 1", report.Fail},
		{"-1", "0", "type: int, value: 1, abs: 2", report.Pass},
		{"-1", "0", "type: uint, value: 1, abs: 2", report.Fail},
		{"-110", "0", "type: int, value: -100, rel: 0.1", report.Pass},
		{"7", "8", "same-as: b", report.Fail},
		{hundredAndOne, hundred, "same-as: b, type: float, rel: 0.011", report.Pass},
		{"0x7FC00000", "0xFFC12345", "same-as: b, type: float", report.Pass},
		{"1", "0", "same-as: b, type: float", report.Pass}, // b's denormal was flushed
		{"0x00800000", "0", "same-as: b, type: float", report.Fail},
	} {
		text := twoResults(c.a, c.b, "read: {from: a, want: {"+c.want+"}}")
		endings = append(endings, ending{plan: text, status: c.status})
		if !thorough && i%3 != 2 {
			continue
		}
		code, output := on("pocl").export(t, "-O0", writePlan(t, text)).run(on("pocl"))
		if (code == 0) != (c.status == report.Pass) {
			t.Errorf("%s, %s: the export exits with %d\n%s", c.a, c.want, code, output)
		}
	}
	on("pocl").mustEnd(t, endings...)
}

func TestSameAsBetweenKernelResults(t *testing.T) {
	const want = "want: {same-as: b}"
	on("pocl").mustEnd(t,
		ending{plan: twoResults("7", "8", "verify: {object: a, "+want+"}"), status: report.Fail, reason: "clplan does not know which is wrong"},
		ending{plan: twoResults("7", "8", "map-read: {from: a, "+want+"}"), status: report.Fail, reason: "a differs from b in 16 of 64 bytes"},
		ending{plan: twoResults("7", "7", "read: {from: b, "+want+"}"), status: report.Error, reason: "with themselves"},
		ending{plan: twoResults("7", "7", "{read: {from: a, "+want+"}, sync: none}"), status: report.Error, reason: "needs a step that waits"},
		ending{plan: twoResults("7", "7", "kernel-read-verify: {from: a, "+want+"}"), status: report.Error, reason: "use read or verify"},
		ending{plan: twoResults("7", "7", "read: {from: a, want: {same-as: b, abs: 1}}"), status: report.Error, reason: "give a type"},
		ending{plan: twoResults("7", "7", "read: {from: a, "+want+"}\n  - read: {from: a}"), status: report.Error, reason: "nothing is known"},
	)
}

// The last of the two bands is short, and the image and the buffers are cut at the same bytes.
func TestSameAsGoesInBands(t *testing.T) {
	plan := func(last string) string {
		return `steps:
  - create-buffer: {name: a, size: $(4 * 4000 * 1100), flags: HOST_NO_ACCESS}
  - create-buffer: {name: b, size: $(4 * 4000 * 1100)}
  - create-image: {name: picture, size: [4000, 1100], format: RGBA/UNSIGNED_INT8}
  - kernel:
      source: 'kernel void k(global uint *a, global uint *b, uint odd) { uint i = get_global_id(0); a[i] = i; b[i] = i + (i == odd); }'
      args: [a, b, {type: uint, value: ` + last + `}]
      global: $(4000 * 1100)
  - copy: {from: b, to: picture}
  - verify: {object: a, want: {same-as: picture}}
  - read: {from: picture, want: {same-as: a}, pitch: 16384}
  - map-read: {from: picture, want: {same-as: a}}
`
	}
	if thorough {
		mustExportAlike(t, "-O1", writePlan(t, plan("-1")))
	}
	cases := on("pocl").run(t, writePlan(t, plan("-1")), writePlan(t, plan("4399998"))).Cases
	if cases[0].Status != report.Pass || cases[1].Failures != 3 {
		t.Errorf("%s with equal data, and %d of 3 checks fail with one wrong word", cases[0].Status, cases[1].Failures)
	}
}

// Memory that is read into must start too far from the want to pass.
func TestDroppedReadsFailLooseChecks(t *testing.T) {
	withBug(t, "read:drop").mustEnd(t,
		ending{plan: twoResults("0", "0", "read: {from: a, want: {type: int, value: 0, abs: 1}}"), status: report.Fail},
		ending{plan: twoResults("0x40000000", "0", "read: {from: a, want: {type: float, value: 2, abs: 5}}"), status: report.Fail},
		ending{plan: twoResults("7", "7", "verify: {object: a, want: {same-as: b}}"), status: report.Fail},
	)
}
