package e2e

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

// Each write is followed by something else that relies on it: a command behind it, one on another queue, and the clean-up.
const laggingWrites = `loops: 2
setup:
  - create-queue: {name: other}
  - create-buffer: {name: a, size: 4KiB, data: 0}
  - create-buffer: {name: b, size: 4KiB, data: 0}
steps:
  - {write: {to: a}, sync: blocking, label: Early}
  - {copy: {from: a, to: b}, label: Behind}
  - {read: {from: b}, label: Alone}
  - {write: {to: b}, sync: blocking, label: Early again}
  - {read: {from: b}, queue: other, label: Elsewhere}
teardown:
  - {write: {to: a}, sync: blocking}
`

func TestBlockingWriteThatReturnsEarly(t *testing.T) {
	t.Parallel()
	path := writePlan(t, laggingWrites)
	log := filepath.Join(t.TempDir(), "live")
	o := withBug(t, "blocking-write:lag").with("CLPLAN_LIVE_LOG="+log).run(t, path)
	mustPass(t, "pocl", o, 1)
	mustHoldNothing(t, log)
	mustGiveNoRate(t, o.Cases[0], map[string]string{
		"Early":       "returned before its data had arrived",
		"Early again": "returned before its data had arrived",
		"Behind":      "waits for a blocking write",
	})
	mustGiveNoRate(t, on("pocl").run(t, path).Cases[0], nil)
}

func TestExportOfBlockingWriteThatReturnsEarly(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "live")
	program := on("pocl").export(t, "-O0", writePlan(t, laggingWrites))
	code, output := program.run(withBug(t, "blocking-write:lag").with("CLPLAN_LIVE_LOG=" + log))
	if code != 0 {
		t.Errorf("exit code %d\n%s", code, output)
	}
	mustHoldNothing(t, log)
	var rated []string
	for _, row := range regexp.MustCompile(`(?m)^\d (\w+) .*GB/s$`).FindAllStringSubmatch(output, -1) {
		rated = append(rated, row[1])
	}
	if !slices.Equal(rated, []string{"Alone", "Elsewhere"}) {
		t.Errorf("these steps have a rate: %v\n%s", rated, output)
	}
}

// mustGiveNoRate takes the labels of the transfers that have no rate, each with part of the reason. All others must have one.
func mustGiveNoRate(t *testing.T, c report.Case, reasons map[string]string) {
	t.Helper()
	unrated := 0
	for _, row := range c.Rows {
		if row.NoRate != "" {
			unrated++
		}
		want := reasons[row.Label]
		if (row.NoRate == "") != (want == "") || !strings.Contains(row.NoRate, want) {
			t.Errorf("%s: no_rate is %q, want %q", row.Label, row.NoRate, want)
		}
	}
	if unrated != len(reasons) {
		t.Errorf("%d rows have no rate, want %d", unrated, len(reasons))
	}
}

func mustHoldNothing(t *testing.T, liveLog string) {
	t.Helper()
	live, _ := readLiveLog(t, liveLog)
	if live[0] == 0 || live[len(live)-1] != 0 {
		t.Errorf("the numbers of live objects are %v", live)
	}
}
