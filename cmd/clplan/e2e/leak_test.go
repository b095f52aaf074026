package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const busyPlan = `matrix: {n: "$(1..1000)"}
setup:
  - create-queue: {name: q}
  - create-image: {name: image, size: [128, 128], format: RGBA/UNSIGNED_INT32, flags: USE_HOST_PTR, data: pattern}
  - create-buffer: {name: buffer, size: 256KiB}
  - create-host: {name: host, size: 256KiB, data: pattern}
steps:
  - copy: {from: host, to: buffer}
    id: sent
    sync: none
  - kernel-read-verify: {from: buffer, launches: 2}
    queue: q
    wait-for: sent
  - kernel: {source: "kernel void k(sampler_t s) {}", args: [{sampler: {}}], global: 1}
  - read: {from: image}
  - map: {object: image, as: left}
`

// The layer counts objects and reads the worker's memory each time a queue or the context is released.
func TestNothingLeaks(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "live")
	mustPass(t, "pocl", underLayer("CLPLAN_LIVE_LOG="+log).run(t, writePlan(t, busyPlan)), 1000)
	content, err := os.ReadFile(log)
	if err != nil {
		t.Fatal(err)
	}
	var live, resident []int64
	for line := range strings.Lines(string(content)) {
		var objects, bytes int64
		if _, err := fmt.Sscan(line, &objects, &bytes); err != nil {
			t.Fatal(err)
		}
		live, resident = append(live, objects), append(resident, bytes)
	}
	last := len(live) - 1
	if last < 3000 || live[0] == 0 || live[last] != 0 {
		t.Errorf("%d objects at first and %d at last, in %d lines", live[0], live[last], len(live))
	}
	// Losing just one of a case's allocations would add 200 MiB here.
	early, late := resident[last/5]>>20, resident[last-1]>>20
	if t.Logf("%d MiB after 200 cases, %d MiB after 1,000", early, late); late > early+16 {
		t.Error("the worker's memory grew")
	}
}
