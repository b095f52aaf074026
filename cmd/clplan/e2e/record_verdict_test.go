package e2e

import (
	"path/filepath"
	"testing"
)

const copyAndRead = "steps: [{create-buffer: {name: a, size: 1KiB, data: 7}}, {create-buffer: {name: b, size: 1KiB}}, {copy: {from: a, to: b}}, {read: {from: b}}]"

func TestRecordingNotesAResultThatWasWrongAlready(t *testing.T) {
	t.Parallel()
	r := withBug(t, "copy:drop").recorder(t, filepath.Join(built, "clplan"), "run", writePlan(t, copyAndRead))
	r.mustExit(t, 1, `clEnqueueReadBuffer \([^)]*\): the program got other bytes than earlier steps had left there`)
}

func TestRecordedChildrenHaveIDsOfTheirOwn(t *testing.T) {
	t.Parallel()
	r := on("pocl").recorder(t, "--no-replay", "sh", "-c", `"$0" run "$1" && "$0" run "$1"`, filepath.Join(built, "clplan"), writePlan(t, copyAndRead))
	r.mustExit(t, 0)
	cases := on("pocl").run(t, r.out).Cases
	if len(cases) != 2 || cases[0].ID == cases[1].ID {
		t.Errorf("want two cases with different ids, got %v", cases)
	}
}
