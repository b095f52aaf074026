package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A driver may step from layer to layer by the row pitch, and no-slice-pitch makes sure that it does.
const unequalLayerPitches = `steps:
  - create-image: {name: array, type: 1d-array, size: [2, 2], format: RGBA/UNSIGNED_INT8, data: pattern}
  - write: {to: array, pitch: [8, 16]}
  - verify: {object: array}
`

func TestEveryFormatSaysThatAFailureIsUnclear(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	args := []string{"run", writePlan(t, unequalLayerPitches)}
	files := []string{"r.json", "r.md", "r.html", "r.xml", "r.csv"}
	for _, file := range files {
		args = append(args, "--out", filepath.Join(dir, file))
	}
	o := withBug(t, "write:no-slice-pitch").clplan(args...)
	if o.code != 1 || !strings.Contains(o.stdout, "no fault of the driver") {
		t.Errorf("exit code %d\n%s%s", o.code, o.stdout, o.stderr)
	}
	for _, file := range files {
		if text, err := os.ReadFile(filepath.Join(dir, file)); !strings.Contains(string(text), "no fault of the driver") {
			t.Errorf("%s does not say so (%v):\n%.2000s", file, err, text)
		}
	}
}
