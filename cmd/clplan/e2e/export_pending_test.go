package e2e

import (
	"strings"
	"testing"
)

// pendingLoops are plans whose loops leave their commands pending, so that each loop's objects and checks outlive it.
var pendingLoops = map[string]string{
	"buffers": `steps:
  - create-buffer: {name: a, size: 64}
  - create-buffer: {name: b, size: 64}
  - {write: {to: a}, sync: none}
  - {copy: {from: a, to: b}, sync: none}
  - {read: {from: b}, sync: none}
`,
	"queues and two checks": `steps:
  - create-queue: {name: q}
  - create-image: {name: a, size: [5, 3], format: RGBA/UNSIGNED_INT8, flags: COPY_HOST_PTR, data: pattern}
  - create-buffer: {name: b, size: 60}
  - {copy: {from: a, to: b}, queue: q, sync: none}
  - {read: {from: a}, queue: q, sync: none}
  - {read: {from: b}, queue: q, sync: none}
`,
	"mapped images": `steps:
  - create-image: {name: a, size: [5, 3, 2], type: 3d, format: RGBA/UNSIGNED_INT8, flags: COPY_HOST_PTR, data: pattern}
  - {map: {object: a, as: m}, sync: none, id: mapped}
  - {unmap: m, sync: none}
`,
	"a name that the setup has used": `setup: [{create-buffer: {name: a, size: 8, data: 1}}, {release: a}]
steps:
  - create-buffer: {name: a, size: 8, flags: COPY_HOST_PTR, data: $loop}
  - {read: {from: a}, sync: none}
`,
	"threads": `steps:
  - create-buffer: {name: a, size: 8, flags: COPY_HOST_PTR, data: $loop}
  - create-buffer: {name: b, size: 8, flags: COPY_HOST_PTR, data: 7}
  - threads: [[{read: {from: a}}], [{read: {from: b}}]]
  - {read: {from: a}, sync: none}
`,
}

func TestExportOfPendingLoopsDoesNotGrowWithThem(t *testing.T) {
	t.Parallel()
	for name, plan := range pendingLoops {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := writePlan(t, plan)
			mustExportAlike(t, "-O0", path, "--loops", "30")
			few := strings.Count(on("pocl").clplan("export", path, "--loops", "30").stdout, "\n")
			many := strings.Count(on("pocl").clplan("export", path, "--loops", "240").stdout, "\n")
			// Longer numbers may break a few more lines.
			if many == 0 || many > few+20 {
				t.Errorf("30 loops take %d lines, and 240 take %d", few, many)
			}
		})
	}
}

func TestExportOfPendingLoopsChecksEachLoop(t *testing.T) {
	t.Parallel()
	x := on("pocl").export(t, "-O0", writePlan(t, pendingLoops["queues and two checks"]), "--loops", "30")
	for _, bug := range []string{"read:drop:1", "read:drop:30", "read:drop:31", "read:drop:57", "read:drop:60", "read:overrun:33"} {
		if code, output := x.run(withBug(t, bug)); code != 1 {
			t.Errorf("%s: exit code %d\n%s", bug, code, output)
		}
	}
}
