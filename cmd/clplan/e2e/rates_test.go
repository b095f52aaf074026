package e2e

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

const ratedObjects = `setup:
  - create-queue: {name: other}
  - create-queue: {name: loose, out-of-order: true}
  - create-buffer: {name: a, size: 4KiB, data: pattern}
  - create-buffer: {name: b, size: 4KiB, data: pattern}
  - create-buffer: {name: c, size: 4KiB, data: pattern}
  - create-host: {name: h, size: 4KiB, data: pattern}
  - create-buffer: {name: lent, size: 4KiB, flags: USE_HOST_PTR, host: h}
`

// ratedPlan has ratedObjects, and steps that are parted by " ; ".
func ratedPlan(t *testing.T, top, steps string) string {
	t.Helper()
	return writePlan(t, top+"\n"+ratedObjects+"steps:\n  - "+strings.ReplaceAll(steps, " ; ", "\n  - ")+"\n")
}

func TestARateNeedsAnIntervalOfItsOwn(t *testing.T) {
	t.Parallel()
	const write, copyAway = "clEnqueueWriteBuffer", "{copy: {from: a, to: b}, sync: none, id: e"
	const kernel = `kernel: {source: "kernel void k(global int *p) { p[0] = 1; }", args: [c], global: 1}`
	for _, test := range []struct{ steps, call, noRate, caveat string }{
		{"write: {to: c}", write, "", ""},
		{copyAway + "} ; write: {to: c}", write, "waits for earlier commands", ""},
		{copyAway + "} ; finish: default ; write: {to: c}", write, "", ""},
		{copyAway + ", queue: other} ; {write: {to: c}, wait-for: e}", write, "waits for earlier commands", ""},
		{copyAway + ", queue: other} ; write: {to: c} ; wait: e", write, "", "competed"},
		{copyAway + ", queue: loose} ; {barrier: loose, sync: none} ; {write: {to: c}, queue: loose}", write, "waits for earlier commands", ""},
		{"write: {to: c} ; " + copyAway + "}", write, "waits for earlier commands", ""},
		{"copy: {from: lent, to: h}", "clEnqueueReadBuffer", "same host memory", ""},
		{"copy: {from: lent, to: h} ; copy: {from: h, to: lent}", write, "same host memory", ""},
		{"map: {object: lent, as: m} ; copy: {from: m, to: h}", "host copy", "same host memory", ""},
		{"copy: {from: a, to: b}", "loop", "", ""},
		{"map-write: {to: a}", "loop", "", ""},
		{copyAway + "}", "loop", "ends while commands are pending", ""},
		{copyAway + `, if: "$(loop == 0)"} ; finish: other`, "loop", "pending", ""},
		{"flush: default", "loop", "do not move", ""},
		{"copy: {from: a, to: b, size: 4}", "loop", "do not move", ""},
		{"copy: {from: lent, to: h}", "loop", "do not move", ""},
		{"map: {object: a, as: m} ; unmap: m", "loop", "do not move", ""},
		{kernel, "loop", "", "compiling"},
		{copyAway + "} ; " + kernel, "loop", "", "built while commands ran"},
		{"{" + strings.Replace(kernel, "= 1", "=", 1) + ", expect: {error: BUILD_PROGRAM_FAILURE}}", "loop", "do not move", ""},
	} {
		path := ratedPlan(t, "loops: 3\nmatrix: {route: [one]}\nrank: {axis: route, bytes: 4KiB}", test.steps)
		c := on("pocl").run(t, path).Cases[0]
		if c.Status != report.Pass {
			t.Errorf("%s: %s: %s", test.steps, c.Status, c.Reason)
			continue
		}
		row := findRow(t, c, test.call)
		rightRate := (row.NoRate == "") == (test.noRate == "") && strings.Contains(row.NoRate, test.noRate)
		if !rightRate || !strings.Contains(row.Caveat, test.caveat) || len(row.HostNS) != 3 {
			t.Errorf("%s: %s has %d samples, no_rate %q and caveat %q", test.steps, test.call, len(row.HostNS), row.NoRate, row.Caveat)
		}
	}
}

func TestMinRateNeedsARate(t *testing.T) {
	t.Parallel()
	const fast = ", expect: {min-rate: 9000TiB/s}}"
	const mapped = "{map: {object: a, as: m}" + fast + " ; unmap: m"
	for steps, want := range map[string]report.Status{
		mapped: report.Skip,
		mapped + " ; {write: {to: b}, expect: {max-time: 1ns}}":         report.Slow,
		mapped + " ; read: {from: b, want: 0}":                          report.Fail,
		"{map-read: {from: a}" + fast:                                   report.Slow,
		"{copy: {from: lent, to: h}" + fast:                             report.Error,
		"{copy: {from: a, to: b}, sync: none} ; {write: {to: c}" + fast: report.Error,
	} {
		o := on("pocl").clplan("run", ratedPlan(t, "loops: 3", steps), "--format", "json")
		results, err := report.Read(strings.NewReader(o.stdout))
		if err != nil {
			t.Fatalf("%s: %v\n%s", steps, err, o.stderr)
		}
		if c := results.Cases[0]; c.Status != want || !strings.Contains(c.Reason, "plan.yaml:") {
			t.Errorf("%s: got %s, want %s: %s", steps, c.Status, want, c.Reason)
		}
	}
}

func TestGeneratedPlansGiveSamplesThatReportOpens(t *testing.T) {
	t.Parallel()
	// The loop of a refused call is shorter than anything that might be taken from it by mistake.
	paths := []string{ratedPlan(t, "name: refused\nloops: 5000", "{copy: {from: a, to: a, size: 32, to-offset: 8}, expect: {error: MEM_COPY_OVERLAP}}")}
	for number := 1; number <= 12; number++ {
		paths = append(paths, writePlan(t, on("pocl").clplan("fuzz", "--seed", "12", "--first", strconv.Itoa(number), "--print").stdout))
	}
	written := on("pocl").clplan(slices.Concat([]string{"run", "--format", "json"}, paths)...)
	var raw report.Results
	if err := json.Unmarshal([]byte(written.stdout), &raw); err != nil {
		t.Fatalf("%v\n%s", err, written.stderr)
	}
	rows := 0
	for _, c := range raw.Cases {
		for _, row := range c.Rows {
			rows++
			samples := slices.Concat(row.HostNS, row.DeviceNS)
			for _, o := range row.Overlap {
				samples = append(samples, o.HostNS, o.DeviceNS, o.HiddenNS, o.HideableNS, o.ConcurrentNS)
			}
			if len(samples) > 0 && slices.Min(samples) < 0 {
				t.Errorf("%s, %s: a sample is %d ns", c.ID, row.Label, slices.Min(samples))
			}
		}
	}
	if len(raw.Cases) != len(paths) || rows < 50 {
		t.Errorf("only %d cases and %d rows", len(raw.Cases), rows)
	}
	results, err := report.Read(strings.NewReader(written.stdout))
	if err != nil {
		t.Fatal(err)
	}
	for _, format := range []string{"table", "csv", "bench", "html"} {
		if err := report.Render(&bytes.Buffer{}, results, format, report.Options{}); err != nil {
			t.Errorf("%s: %v", format, err)
		}
	}
}
