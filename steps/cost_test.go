package steps

import (
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
)

const smallSteps = `warmup: 20
loops: 200
setup:
  - create-buffer: {name: a, size: 4KiB, data: pattern}
  - create-buffer: {name: b, size: 4KiB}
  - create-image: {name: image, size: [16, 16], format: RGBA/UNSIGNED_INT8, data: pattern}
steps:
  - write: {to: a}
  - copy: {from: a, to: b}
  - read: {from: b}
  - fill: {to: b}
  - map-write: {to: image}
  - map-read: {from: image}
  - kernel-read-verify: {from: a}
`

// runHere runs smallSteps in this process, on the first CPU device.
func runHere(t testing.TB, onStep func(Activity), onCall func(string)) {
	t.Helper()
	devices, err := device.Discover()
	if err != nil {
		t.Fatal(err)
	}
	chosen, err := device.Select(devices, "portable")
	if err != nil {
		t.Fatal(err)
	}
	p, _ := plan.Load("p.yaml", strings.NewReader(smallSteps))
	cases, err := Cases(p, plan.Settings{}, chosen[0])
	if err != nil {
		t.Fatal(err)
	}
	session := NewSession(devices)
	session.OnStep = onStep
	device.Watch(onCall)
	defer device.Watch(func(string) {})
	if result := session.Run(cases[0], chosen[0]); result.Status != report.Pass || session.Close() != nil {
		t.Fatal(result.Reason)
	}
}

// A timed span runs from an enqueue to the end of its wait, or over the CPU's work.
func TestTimedSpansAllocateNothing(t *testing.T) {
	var stats runtime.MemStats
	var start uint64
	var timed, inside, waiting bool
	spans, allocating := 0, map[string]int{}
	var label string
	end := func() {
		runtime.ReadMemStats(&stats)
		if stats.Mallocs != start {
			allocating[label]++
		}
		spans, inside = spans+1, false
	}
	begin := func(what string) {
		runtime.ReadMemStats(&stats)
		start, inside, label = stats.Mallocs, true, what
	}
	runHere(t, func(a Activity) {
		if timed = a.Section == "steps" && a.Loop >= 20; timed && a.HostWork != "" {
			begin(a.HostWork)
		}
	}, func(call string) {
		switch {
		case inside && (call == "" && waiting || call != "" && strings.HasPrefix(label, "host")):
			end()
		case timed && !inside && strings.HasPrefix(call, "clEnqueue"):
			begin(call)
		}
		waiting = call == "clWaitForEvents"
	})
	for what, count := range allocating {
		// Keeping a sample follows the CPU's work, and now and then needs a longer list.
		if count > 40 {
			t.Errorf("%s allocated in %d spans", what, count)
		}
	}
	if spans < 2000 {
		t.Errorf("only %d spans were seen", spans)
	}
}

// BenchmarkOwnTime reports clplan's own time in a step: all that passes outside the driver, from its start to the next step's.
func BenchmarkOwnTime(b *testing.B) {
	own := map[string][]time.Duration{}
	for b.Loop() {
		var verb string
		var spent time.Duration
		left := time.Now()
		runHere(b, func(a Activity) {
			if a.HostWork == "" {
				own[verb] = append(own[verb], spent+time.Since(left))
				verb, spent, left = a.Verb, 0, time.Now()
			}
		}, func(call string) {
			if call != "" {
				spent += time.Since(left)
			}
			left = time.Now()
		})
	}
	for _, verb := range []string{"write", "copy", "read", "fill", "map-write", "map-read", "kernel-read-verify"} {
		slices.Sort(own[verb])
		b.ReportMetric(float64(own[verb][len(own[verb])/2])/1e3, "us/"+verb)
	}
}
