package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

// The calls that the layer plants bugs in, with the bundled plans that make them.
var plansByCall = map[string][]string{
	"write":   {"imagereadwrite", "imageprepinned"},
	"read":    {"imagereadwrite", "imageprepinned"},
	"copy":    {"imagecopy", "imagebuffercopy"},
	"map":     {"imagemap"},
	"unmap":   {"imagemap"},
	"writer":  {"imagemap"},
	"checker": {"imagemap"},
}

type plantedKind struct {
	kind string
	// calls are those that the kind can strike, and words what the report must say.
	calls, words string
	// needsPattern is set where one value everywhere looks the same with the bug as without.
	needsPattern bool
}

const (
	transfers = "write read copy map unmap"
	writers   = transfers + " writer"
)

var plantedKinds = []plantedKind{
	{"drop", "write copy unmap writer", "never written: still holds what step", false},
	{"drop", "read", "never written: the read left the host's memory as it was", false},
	{"drop", "map", "zeros", false},
	{"drop", "checker", "left no trace of having run", false},
	{"early", "write copy unmap", "it came late", false},
	{"early", "read", "never written", false},
	{"short-row", "write read copy unmap", "never written", false},
	{"short-column", "write read copy unmap", "never written", false},
	{"half", "write read copy unmap", "never written", false},
	{"source-row", "read copy map", "holds the source shifted by (0, 1)", false},
	{"spill", "copy", "outside the region that step 2", false},
	{"source-origin", "read copy map", "holds the source shifted by (-1, 0)", false},
	{"target-origin", "write copy unmap", "holds the source shifted by (1, 0)", false},
	{"no-origin", "write copy unmap", "holds the source shifted by (-5, -3)", false},
	{"pitch", "write read map unmap", "rows advance by 1216 bytes, not 1232", true},
	{"offset", "writer", "never written", false},
	{"offset", "checker", "made 3116 reads of input, not 3157", false},
	{"flip-bit", writers, "one bit: bit 2 of channel R is", false},
	{"flip-bit", "checker", "only the kernel sees it wrong", false},
	{"last-byte", writers, "one bit: bit 31 of channel A is", false},
	{"stuck-bit", writers, "one bit: bit 4 of channel G is 1, not 0", false},
	{"zero-row", writers, "; zeros", false},
	{"exchange-rows", writers, "rows 1 and 2 of the source exchanged", true},
	{"upside-down", writers, "rows are upside down", true},
	{"repeat-row", writers, "rows out of order: row 0 of the source is where row 1 belongs", true},
	{"exchange-pixels", writers, "holds other parts of the source", true},
	{"exchange-channels", writers, "channels R and B exchanged", true},
	{"rotate-channels", writers, "channels arrive in the order GBAR", true},
	{"invert", "write copy map unmap writer", "every bit is inverted", false},
	{"narrow", writers, "", true},
	{"reverse-bytes", writers, "bytes reversed within each 32-bit word", false},
	{"shift", writers, "holds the source shifted by (-1, 0)", true},
	{"stale", writers, "what step", true},
	{"noise", writers, "", false},
	{"overrun", "read", "wrote past the end of 50512 bytes of host memory", false},
	{"underrun", "read", "wrote before the start of 50512 bytes of host memory", false},
	{"error", writers + " checker", "returned CL_INVALID_OPERATION (-59)", false},
	{"failed-event", writers + " checker", "its event ended with CL_OUT_OF_RESOURCES (-5)", false},
}

// isSampled picks one call from each row of plantedKinds, so that the calls take turns. A thorough run takes all.
func isSampled(row int, call string) bool {
	calls := strings.Fields(plantedKinds[row].calls)
	return thorough || call == calls[row%len(calls)]
}

// plant runs plans with a bug under them, and insists that the bug acted.
func plant(t *testing.T, bug string, env []string, args ...string) outcome {
	t.Helper()
	return withBug(t, bug).with(env...).run(t, args...)
}

func mustCatch(t *testing.T, bug string, args ...string) report.Case {
	t.Helper()
	o := plant(t, bug, nil, slices.Concat(args, oddRegion, []string{"--warmup", "1", "--loops", "3"})...)
	if o.code != 1 || o.Cases[0].Status != report.Fail {
		t.Errorf("%s on %v: exit code %d, %s", bug, args, o.code, o.Cases[0].Status)
	}
	return o.Cases[0]
}

func TestPlantedBugs(t *testing.T) {
	t.Parallel()
	for row, k := range plantedKinds {
		for i, call := range strings.Fields(k.calls) {
			if !isSampled(row, call) && (row+i)%3 != 0 {
				continue
			}
			t.Run(call+"-"+k.kind, func(t *testing.T) {
				t.Parallel()
				bug, plan := call+":"+k.kind, plansByCall[call][0]
				c := mustCatch(t, bug+":3+", plan)
				if !strings.Contains(c.Reason, k.words) || k.words == "" && c.Findings[0].Mismatch.Diagnosis != nil {
					t.Errorf("the reason is %q, want %q", c.Reason, k.words)
				}
				if !isSampled(row, call) {
					return
				}
				// The fifth call is the middle one of three repeats, which the next one overwrites.
				when := ":5"
				if k.kind == "stale" {
					when = ":always" // it needs an earlier call's data
				}
				mustCatch(t, bug+when, plan, "--set", "repeats=3")
				if !k.needsPattern {
					mustCatch(t, bug+":3", plan, "--set", "data={value: 7}")
				}
			})
		}
	}
}

func TestDroppedCallsInEveryPlan(t *testing.T) {
	t.Parallel()
	for call, plans := range plansByCall {
		for _, plan := range plans {
			t.Run(call+"-"+plan, func(t *testing.T) {
				t.Parallel()
				for i, when := range []string{"always", "1", "4", "4+"} {
					if thorough || i%2 == 0 {
						mustCatch(t, call+":drop:"+when, plan)
					}
					if thorough || i%2 == 1 {
						mustCatch(t, call+":drop:"+when, plan, "--set", "repeats=2", "--set", "data={value: 7}")
					}
				}
			})
		}
	}
}

func TestPlantedBugsInOtherPlans(t *testing.T) {
	t.Parallel()
	small := []string{"--set", "size=64KiB", "--set", "passes=1", "--set", "serial=false", "--loops", "3", "--warmup", "0"}
	strip := sets("width=64", "height=48", "strip=columns")
	for _, c := range []struct {
		bug       string
		env, args []string
	}{
		{"checker:drop:2", nil, append(small, "overlap")},
		{"unmap:flip-bit:6", nil, append(small, "overlap")},
		{"write:drop:2", nil, append(small, "copycompute")},
		{"copy:short-row", nil, append(strip, "partialcopy")},
		{"copy:no-origin", nil, append(strip, "partialcopy")},
		{"kernel:drop", nil, []string{"kernelargs-random", "--shard", "1/108"}},
		// clplan's own uploads and read-backs go through the driver too.
		{"write:flip-bit:1", []string{"CLPLAN_BUG_PRIVATE=1"}, append(sets("width=16", "height=8"), "imagemap")},
		{"read:drop:2", []string{"CLPLAN_BUG_PRIVATE=1"}, append(sets("width=16", "height=8"), "imagemap")},
		{"clGetEventInfo:unfinished:1", nil, append(oddRegion, "imagemap")},
		{"clGetEventInfo:unfinished:4", nil, append(oddRegion, "imagemap")},
		{"clReleaseMemObject:error:1", nil, append(oddRegion, "imagemap")},
		{"clReleaseContext:error", nil, append(oddRegion, "imagemap")},
	} {
		if o := plant(t, c.bug, c.env, c.args...); o.code != 1 {
			t.Errorf("%s on %v: exit code %d", c.bug, c.args, o.code)
		}
	}
}

func TestMismatchIsDescribed(t *testing.T) {
	t.Parallel()
	c := mustCatch(t, "write:short-row:3+", "imagereadwrite")
	f := c.Findings[0]
	m := f.Mismatch
	if !strings.HasPrefix(f.Position, "bundled/imagereadwrite.yaml:") || f.Call != "clEnqueueNDRangeKernel" || f.When != "loop 2" || f.FailedLoops != 2 {
		t.Errorf("finding %+v", f)
	}
	if m.Wrong != 77 || m.Total != 77*41 || !slices.Equal(m.Low, []int64{5, 43}) || !slices.Equal(m.High, []int64{81, 43}) ||
		len(m.Examples) != 4 || m.Examples[1].At != "pixel (6, 43)" || m.Examples[1].Want == m.Examples[1].Got {
		t.Errorf("mismatch %+v", m)
	}
	if !slices.Equal(m.Route, []string{"step 1 (Write input) of loop 2: clEnqueueWriteImage"}) || m.Since != "since it was made" {
		t.Errorf("route %q, %s", m.Route, m.Since)
	}
	if top, bottom := m.Map[0], m.Map[len(m.Map)-1]; strings.Trim(top, ".") != "" || strings.Trim(bottom, "+") != "" {
		t.Errorf("map:\n%s", strings.Join(m.Map, "\n"))
	}
}

// With more rows than samples, and pixels too short to trace one at a time.
func TestDiagnosisOfLargeImages(t *testing.T) {
	t.Parallel()
	for kind, want := range map[string]string{
		"upside-down": "rows are upside down", "pitch": "rows advance by 1020 bytes, not 1024", "shift": "holds the source shifted by (-1, 0)",
	} {
		c := plant(t, "write:"+kind, nil, append(sets("width=256", "format=RGBA/UNSIGNED_INT8"), "imagereadwrite", "--loops", "1")...).Cases[0]
		if got := c.Findings[0].Mismatch.Diagnosis; !slices.Equal(got, []string{want}) {
			t.Errorf("%s: %q", kind, got)
		}
	}
}
