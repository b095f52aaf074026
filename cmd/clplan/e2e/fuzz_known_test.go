package e2e

import (
	"regexp"
	"testing"
)

const imageAndBuffer = `steps:
  - create-buffer: {name: buffer, size: 8, data: pattern}
  - create-image: {name: image, size: [1, 2], format: RGBA/UNSIGNED_INT8, data: pattern}
`

func TestFuzzCountsWhatAKnownFaultExplains(t *testing.T) {
	t.Parallel()
	known := writePlan(t, "name: refused\n"+imageAndBuffer+"  - copy: {from: buffer, to: image}\n")
	o := underLayer("CLPLAN_BUG=to-image:layers").fuzz(t, "--verbs", "copy", "--plans", "100", "--known", known, "--known", "found", "--list-known")
	want := regexp.MustCompile(`(?s)Known faults explain \d+ failures?: refused[.,].*No new failure.*\nrefused +copy: buffer, image\n`)
	if o.code != 0 || !want.MatchString(o.stdout) {
		t.Errorf("exit code %d\n%s%s", o.code, o.stdout, o.stderr)
	}
}

// A reducer would put a write in the place of the fill, and so arrive at the known fault.
func TestFuzzKeepsANewFaultApartFromAKnownOne(t *testing.T) {
	t.Parallel()
	known := writePlan(t, imageAndBuffer+"  - write: {to: buffer}\n  - verify: {object: buffer}\n")
	o := underLayer("CLPLAN_BUG=fill:drop,write:drop").fuzz(t, "--verbs", "fill,create-buffer", "--plans", "10", "--fail-fast", "--known", known)
	if o.code != 1 || !regexp.MustCompile(`wrong data +fill: buffer\n`).MatchString(o.stdout) {
		t.Errorf("exit code %d\n%s%s", o.code, o.stdout, o.stderr)
	}
}

// The bug makes that plan fail too, but not in the way that it is about.
func TestFuzzLeavesNothingOutForAnUnclearPlan(t *testing.T) {
	t.Parallel()
	o := underLayer("CLPLAN_BUG=write-rect:drop").fuzz(t, "--verbs", "write,create-buffer", "--plans", "50", "--fail-fast", "--known", "found/last-row-padding")
	if o.code != 1 || !regexp.MustCompile(`(?s)1 of 3 known plans failed.*wrong data +write: buffer, rectangle\n`).MatchString(o.stdout) {
		t.Errorf("exit code %d\n%s%s", o.code, o.stdout, o.stderr)
	}
}

func TestFuzzSaysIfItRanNoPlan(t *testing.T) {
	t.Parallel()
	o := on("pocl").fuzz(t, "--for", "1ns", "--known", "found/adjacent-rectangles")
	if o.code != 3 || !regexp.MustCompile(`ended before its first plan`).MatchString(o.stdout) {
		t.Errorf("exit code %d\n%s%s", o.code, o.stdout, o.stderr)
	}
}
