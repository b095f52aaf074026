package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestAddingAVerb follows CONTRIBUTING.md in a copy of the source: one new file and one line.
func TestAddingAVerb(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	read := func(path string) string {
		content, err := os.ReadFile(filepath.Join("../../..", path))
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	var failures []error
	for _, folder := range []string{"cmd", "device", "docs", "kernels", "plan", "plans", "report", "schema", "steps"} {
		failures = append(failures, os.CopyFS(filepath.Join(root, folder), os.DirFS(filepath.Join("../../..", folder))))
	}
	for path, content := range map[string]string{
		"go.mod": read("go.mod"), "go.sum": read("go.sum"),
		"steps/internal/verbs/round_trip.go": regexp.MustCompile("(?s)```go\n(.*?)```").FindStringSubmatch(read("CONTRIBUTING.md"))[1],
		"steps/internal/verbs/table.go":      strings.Replace(read("steps/internal/verbs/table.go"), "\t&verify,\n", "\t&verify,\n\t&roundTrip,\n", 1),
		"p.yaml":                             "steps: [{create-buffer: {name: b, size: 64}}, {round-trip: {object: b, offset: 8}}]",
	} {
		failures = append(failures, os.WriteFile(filepath.Join(root, path), []byte(content), 0o644))
	}
	if err := errors.Join(failures...); err != nil {
		t.Fatal(err)
	}
	script := exec.Command("sh", "-ec", `go test ./steps -run TestGenerated -update; go build ./cmd/clplan
		./clplan run p.yaml; ./clplan export p.yaml >p.c; cc p.c -lOpenCL; ./a.out; grep '^## round-trip' docs/steps.md`)
	script.Dir, script.Env = root, append(os.Environ(), on("pocl").with("CGO_ENABLED=0", "GOFLAGS=-buildvcs=false")...)
	if out, err := script.CombinedOutput(); err != nil || !strings.Contains(string(out), "PASS  p, 1 check\n") {
		t.Errorf("%v\n%s", err, out)
	}
}
