package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

const busyPlan = `matrix: {n: "$(1..%d)"}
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

// readLiveLog returns the number of objects and the bytes of memory that a process held each time that it released a queue or a context.
func readLiveLog(t *testing.T, path string) (live, resident []int64) {
	t.Helper()
	for line := range strings.Lines(readText(t, path)) {
		var objects, bytes int64
		_, err := fmt.Sscan(line, &objects, &bytes)
		if err != nil {
			t.Fatal(err)
		}
		live = append(live, objects)
		resident = append(resident, bytes)
	}
	return live, resident
}

func TestNothingLeaks(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "live")
	cases := 250
	if thorough {
		cases = 1000
	}
	mustPass(t, "pocl", underLayer("CLPLAN_LIVE_LOG="+log).run(t, writePlan(t, fmt.Sprintf(busyPlan, cases))), cases)
	live, resident := readLiveLog(t, log)
	last := len(live) - 1
	if last < 3*cases || live[0] == 0 || live[last] != 0 {
		t.Errorf("%d objects at first and %d at last, in %d lines", live[0], live[last], len(live))
	}
	// Losing just one of a case's allocations would add 50 MiB or more here.
	early := resident[last/5] >> 20
	late := resident[last-1] >> 20
	if late > early+16 {
		t.Errorf("the worker grew from %d MiB after a fifth of the cases to %d MiB", early, late)
	}
}
