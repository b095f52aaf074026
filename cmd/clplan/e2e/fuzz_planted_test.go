package e2e

import (
	"bufio"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/clplan/clplan/plan"
)

// findableBugs are the layer's bugs that a valid plan can show.
func findableBugs() (bugs []string) {
	kindsByCalls := [][2]string{
		{"write-rect read-rect copy-rect", "drop short-row short-column short-slice no-slice no-slice-pitch exchange-pitches flip-bit error failed-event"},
		{"write-rect read-rect", "no-host-pitch"}, {"write read copy map unmap", "short-slice no-slice"}, {"write read", "no-host-pitch no-slice-pitch"},
		{"read", "gaps"}, {"fill-image", "drop exchange-channels short-slice no-origin failed-event"}, {"fill", "drop short no-offset half-pattern failed-event"},
		{"checker", "exchange-channels last-byte"}, {"svm-copy svm-fill", "drop short failed-event"}, {"svm-map svm-unmap", "flip-bit"}, {"svm-argument", "offset"},
		{"sub-buffer", "no-offset snapshot"}, {"over-buffer", "snapshot"}, {"backed-image", "no-host-pitch"}, {"blocking", "early"},
		{"barrier wait-list user-event kernel", "drop"}, {"copy", "segfault abort exit"}, {"map", "bad-pointer"},
		{"clGetEventInfo", "unfinished"}, {"clReleaseMemObject", "error"},
	}
	for _, k := range plantedKinds {
		kindsByCalls = append(kindsByCalls, [2]string{k.calls, k.kind})
	}
	for _, pair := range kindsByCalls {
		for _, call := range strings.Fields(pair[0]) {
			for _, kind := range strings.Fields(pair[1]) {
				bugs = append(bugs, call+":"+kind)
			}
		}
	}
	return append(bugs, limitBugs...)
}

type catch struct {
	number, steps int
	took          time.Duration
}

// hunt fuzzes until it has a reduced plan that fails with the bug, and passes under the same layer without it.
func hunt(tb testing.TB, bug string, args ...string) catch {
	tb.Helper()
	return huntOn(tb, "pocl", bug, args...)
}

func huntOn(tb testing.TB, driver, bug string, args ...string) catch {
	tb.Helper()
	call, _, _ := strings.Cut(bug, ":")
	if call == "user-event" {
		call = "map" // which has the same mappings, and does not stall
	}
	buggy := underLayer("CLPLAN_BUG=" + bug).withDriver(driver)
	sound := buggy.with("CLPLAN_BUG=" + call + ":none:999999999")
	if call == "second-device" {
		buggy = twoDevices(buggy)
		sound = twoDevices(sound)
	}
	cmd := buggy.command(append([]string{"fuzz", "--dir", tb.TempDir()}, args...)...)
	// Only PoCL's own faults are known. Another plan in found might fail with the bug, and so hide it.
	for _, name := range strings.Fields("1d-buffer-command-type 1d-buffer-commands 1d-buffer-destructor 1d-buffer-of-sub-buffer absent-alpha adjacent-rectangles callback-releases-event failed-callback layer-pitch-creation migrate-pitched single-half sub-device-image sub-buffer-copy") {
		cmd.Args = append(cmd.Args, "--known", "found/"+name)
	}
	stderr, _ := cmd.StderrPipe()
	started := time.Now()
	if err := cmd.Start(); err != nil {
		tb.Fatal(err)
	}
	defer func() { _, _ = cmd.Process.Signal(os.Interrupt), cmd.Wait() }() // it may have ended already
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		stem, _, isFinding := strings.Cut(lines.Text(), ".yaml: ")
		took := time.Since(started)
		if path := stem + ".yaml"; isFinding && buggy.command("run", path).Run() != nil && sound.command("run", path).Run() == nil {
			text, _ := os.ReadFile(path) // it has just been run
			number, _ := strconv.Atoi(stem[strings.LastIndex(stem, "-")+1:])
			tb.Log(string(text))
			return catch{number, countSteps(tb, string(text)), took}
		}
	}
	tb.Fatalf("%s was not found", bug)
	return catch{}
}

func countSteps(tb testing.TB, text string) int {
	tb.Helper()
	p, err := plan.Load("reduced", strings.NewReader(text))
	if err != nil {
		tb.Fatalf("%v in\n%s", err, text)
	}
	setup, steps, teardown := p.Steps()
	return len(setup) + len(steps) + len(teardown)
}

func TestFuzzFindsPlantedBugs(t *testing.T) {
	t.Parallel()
	for bug, verbs := range map[string]string{"copy:spill": "copy,create-image", "fill:half-pattern": "fill", "write-rect:no-host-pitch": "write,read", "copy:abort": "copy"} {
		t.Run(bug, func(t *testing.T) {
			t.Parallel()
			if c := hunt(t, bug, "--plans", "300", "--verbs", verbs); c.steps > 4 {
				t.Errorf("the reduced plan has %d steps", c.steps)
			}
		})
	}
}

// The time runs from the start of the search to the end of the reduction.
func BenchmarkFuzzPlanted(b *testing.B) {
	benchmarkHunts(b, "pocl", slices.Concat(findableBugs(), verbBugs))
	benchmarkHunts(b, "pocl", lastRowBugs, "--verbs", "write,create-image")
	// Few plans fill over 2 GiB, and this is the first.
	benchmarkHunts(b, "pocl", []string{"fill:signed-size"}, "--verbs", "fill,create-buffer", "--first", "571", "--memory", "2100MiB", "--reduce-for", "5s")
	// A search of all verbs takes 3,000 plans to meet each way of copying once.
	for _, kind := range slices.Sorted(maps.Keys(compilerBugs)) {
		benchmarkHunts(b, "pocl", []string{"compiler:" + kind}, "--verbs", "kernel-copy,create-buffer")
	}
	benchmarkHunts(b, "pocl", invalidBugs, "--invalid", "--known", "found/invalid-image-regions", "--known", "found/invalid-objects")
	if slices.Contains(drivers, "pocl7") {
		benchmarkHunts(b, "pocl7", usmBugs)
	}
}

func benchmarkHunts(b *testing.B, driver string, bugs []string, args ...string) {
	for _, bug := range bugs {
		b.Run(bug, func(b *testing.B) {
			var c catch
			flags := slices.Concat(args, []string{"--for", "60s", "--verbs=" + narrowedTo[bug]})
			for b.Loop() {
				c = huntOn(b, driver, bug, flags...)
			}
			b.ReportMetric(float64(c.took), "ns/op")
			b.ReportMetric(float64(c.number), "plans")
			b.ReportMetric(float64(c.steps), "steps")
		})
	}
}

func BenchmarkFuzzWithoutKernels(b *testing.B) {
	const plans = 2000
	const verbs = "write,read,copy,fill,map,map-write,map-read,verify,release,overlap,create-event,wait,flush,finish,barrier"
	for b.Loop() {
		if o := on("pocl").fuzz(b, "--plans", strconv.Itoa(plans), "--known", "found", "--verbs", verbs); o.code != 0 {
			b.Fatal(o.stdout, o.stderr)
		}
	}
	b.ReportMetric(float64(plans*b.N)/b.Elapsed().Seconds(), "plans/s")
}
