package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

// Only a want can check what this kernel writes, so reduce cannot simply leave the want out.
const incrementB = `{kernel: {source: 'kernel void k(global uchar *b) { b[0]++; }', args: [b], global: 1}}`

// A checksum of fresh data holds only while the steps before it stay, however the plan asks for that data.
func TestReduceKeepsAChecksumRight(t *testing.T) {
	t.Parallel()
	const plan = `name: checksum
steps:
  - create-buffer: {name: unrelated, size: 64, data: pattern}
  - create-buffer: {name: b, size: 64}
  - write: {to: b, data: %s}
  - ` + incrementB + `
  - read: {from: b, want: {crc32: "%s"}}
`
	for _, data := range []string{"PATTERN", `"$(loop == 0 ? 'pattern' : 1)"`} {
		reason := on("pocl").run(t, writePlan(t, fmt.Sprintf(plan, data, "00000000"))).Cases[0].Reason
		right := regexp.MustCompile(`CRC-32 .*?\b(?:0x)?([0-9a-fA-F]{8})\b`).FindStringSubmatch(reason)
		if right == nil {
			t.Fatalf("no checksum in %q", reason)
		}
		mustReduce(t, "kernel:drop", report.Fail, 5, writePlan(t, fmt.Sprintf(plan, data, right[1])))
	}
}

func TestReduceKeepsTheLoopsThatAWantCounts(t *testing.T) {
	t.Parallel()
	const plan = `loops: 4
setup:
  - create-buffer: {name: b, size: 1, data: 2}
  - ` + incrementB + `
  - create-buffer: {name: idle, size: 4}
steps: [{fill: {to: idle}}]
teardown: [{read: {from: b, want: $loop}}]
`
	mustReduce(t, "kernel:drop", report.Fail, 5, writePlan(t, plan))
}

func TestReduceTakesAWholeFloatAsANumber(t *testing.T) {
	t.Parallel()
	const plan = "steps:\n  - create-buffer: {name: b, size: 3.0, data: pattern}\n  - fill: {to: b, size: 3}\n  - verify: {object: b}\n"
	if text := mustReduce(t, "fill:drop", report.Fail, 3, writePlan(t, plan)); !strings.Contains(text, "size: 1,") {
		t.Errorf("want a buffer of one byte in\n%s", text)
	}
}
