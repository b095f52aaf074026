package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/clplan/clplan/report"
)

func TestFlagsAndEdges(t *testing.T) {
	eachSystemDriver(t, func(t *testing.T, driver string) {
		// A stride of 7 still meets every value of every axis.
		mustPassOrDeviate(t, driver, on(driver).run(t, "flags/routes", "edges/images", "edges/buffers", "--shard", "1/7"), 120)
		mustPassOrDeviate(t, driver, on(driver).run(t, "flags/host", "flags/svm", "flags/views", "edges/backed", "edges/layers", "edges/rectangles"), 90)
		mustPassOrDeviate(t, driver, on(driver).run(t, "edges/order", "--loops", "1", "--timeout", "5s", "--case", "barrier|wait-for|release"), 4)
	})
}

func TestUserEvents(t *testing.T) {
	t.Parallel()
	mustPass(t, "pocl", on("pocl").run(t, "edges/order", "scenarios/10-out-of-order-progress"), 13)
}

func TestFormats(t *testing.T) {
	eachSystemDriver(t, func(t *testing.T, driver string) {
		mustPassOrDeviate(t, driver, on(driver).run(t, "formats/formats", "--case", "kind=(2d|3d)/route=(transfers|fill)"), 80)
		// Each of these is a build: every type of image, and every way to convert.
		const sample = `(RGBA/channel=UNORM_INT8/kind=.*|(R/channel=FLOAT|BGRA/channel=SNORM_INT8|RGBA/channel=(HALF_FLOAT|SIGNED_INT16)|(Rx|LUMINANCE)/channel=UNORM_INT16)/kind=2d)/route=kernel`
		mustPassOrDeviate(t, driver, on(driver).run(t, "formats/formats", "--case", "order="+sample), 14)
	})
}

func TestErrorCodes(t *testing.T) {
	eachDriver(t, func(t *testing.T, driver string) {
		if driver == "oclgrind" { // it accepts many invalid calls, and complains of the others
			mustPass(t, "", on(driver).run(t, "errors/copies", "--case", "fault=(read|write|copy)-"), 7)
			return
		}
		mustPassOrDeviate(t, driver, on(driver).run(t, "errors"), 50)
	})
}

func TestScenarios(t *testing.T) {
	eachDriver(t, func(t *testing.T, driver string) {
		run := func(args ...string) outcome {
			return on(driver).run(t, append(args, "--loops", "2", "--warmup", "0")...)
		}
		mustPassOrDeviate(t, driver, run("scenarios", "--case", "^(blocking|offset|image-over|svm|struct)", "--set", "side=64"), 3)
		mustPassOrDeviate(t, driver, run("scenarios", "--case", "^(misaligned|shared)", "--set", "size=64KiB"), 6)
		mustPassOrDeviate(t, driver, run("scenarios/04-fill-3d", "--set", "size=[16, 16, 4]"), 1)
		mustPassOrDeviate(t, driver, run("scenarios/13-untouched-pages", "--set", "size=[60, 40]"), 2)
		c := run("scenarios/06-interleaved-rect").Cases[0]
		knownFault := strings.Contains(c.Device.Platform, "Portable") && strings.Contains(c.Reason, "CL_MEM_COPY_OVERLAP")
		if c.Status != report.Pass && !knownFault {
			t.Errorf("%s: %s", c.Status, c.Reason)
		}
	})
}

func TestImagesOverBuffers(t *testing.T) {
	onDrivers(t, []string{"intel"}, func(t *testing.T, driver string) {
		o := on(driver).run(t, "scenarios", "flags/views", "--case", "^image-over|view=2d", "--loops", "2", "--warmup", "0")
		mustPass(t, driver, o, len(o.Cases))
	})
}

var largeTest sync.Mutex

// needsMemory runs the tests that take gigabytes one at a time, and only in CI, which names its drivers.
func needsMemory(t *testing.T) {
	if !thorough {
		t.Skip("this needs up to 6 GiB; set CLPLAN_TEST_DRIVERS to run it")
	}
	largeTest.Lock()
	t.Cleanup(largeTest.Unlock)
}

func TestPastFourGiB(t *testing.T) {
	t.Parallel()
	needsMemory(t)
	// The same kernels on a small buffer first: the compiler's own memory is not clplan's.
	small := strings.NewReplacer("size: 5GiB", "size: 160MiB", "4 * GiB", "128 * MiB").Replace(on("pocl").clplan("show", "scenarios/08-past-4gib").stdout)
	mustPass(t, "pocl", on("pocl").run(t, writePlan(t, small)), 2)
	o := on("pocl").run(t, "scenarios/08-past-4gib")
	if mustPass(t, "pocl", o, 2); o.peakBytes > 5<<30+300<<20 {
		t.Errorf("%d MiB at the peak, for a buffer of 5,120", o.peakBytes>>20)
	}
	t.Logf("%d MiB at the peak", o.peakBytes>>20)
	for bug, args := range map[string][]string{
		"write:wrap":       {"edges/large", "--set", "edge=4098MiB"},
		"fill:signed-size": {"scenarios/07-fill-2gib", "--set", "past=8"},
	} {
		if o := plant(t, bug, nil, args...); o.Cases[0].Status != report.Fail {
			t.Errorf("%s: %s", bug, o.Cases[0].Status)
		}
	}
}

func TestLongestRunList(t *testing.T) {
	t.Parallel()
	const plan = `loops: 3
setup:
  - create-buffer: {name: comb, size: 4MiB, data: pattern}
steps:
  - write: {to: comb, region: [3, %d], to-pitch: 8}
  - read: {from: comb}
  - map-read: {from: comb}
  - kernel-read-verify: {from: comb}
  - verify: {object: comb}
`
	on("pocl").run(t, writePlan(t, fmt.Sprintf(plan, 2))) // the compiler's own memory is not clplan's
	o := on("pocl").run(t, writePlan(t, fmt.Sprintf(plan, 1<<18)))
	if mustPass(t, "pocl", o, 1); o.peakBytes > 300<<20 {
		t.Errorf("%d MiB at the peak", o.peakBytes>>20)
	}
	t.Logf("%d MiB at the peak", o.peakBytes>>20)
	if c := on("pocl").run(t, writePlan(t, fmt.Sprintf(plan, 1<<18+1))).Cases[0]; c.Status != report.Error || !strings.Contains(c.Reason, "separate pieces") {
		t.Errorf("one more row: %s: %s", c.Status, c.Reason)
	}
}

func TestExpect(t *testing.T) {
	t.Parallel()
	for step, want := range map[string]string{
		"{read: {from: b, size: 65}, expect: {error: cl_invalid_value}}":                                                "pass 0: ",
		"{read: {from: b, size: 65}, expect: {error: [-30, SUCCESS]}}\n  - read: {from: b}":                             "pass 0: ",
		"{write: {to: b}, expect: {error: [INVALID_VALUE, SUCCESS]}}\n  - read: {from: b}":                              "pass 0: ",
		"{write: {to: b}, expect: {error: INVALID_VALUE}}":                                                              "fail 1: returned CL_SUCCESS (0), and the plan expects CL_INVALID_VALUE",
		"{map-read: {from: b, offset: 64}, expect: {error: INVALID_OPERATION}}":                                         "fail 1: clEnqueueMapBuffer returned CL_INVALID_VALUE (-30), and the plan expects",
		"{kernel: {source: 'kernel void k() { oops }', global: 1}, expect: {error: BUILD_PROGRAM_FAILURE}}":             "pass 0: ",
		"{create-buffer: {name: x, size: 9000GiB}, expect: {error: [SUCCESS, INVALID_BUFFER_SIZE]}}\n  - fill: {to: x}": "skip 3: refused to make x",
		"{create-image: {name: x, size: [1, 1], format: RA/FLOAT}, expect: {error: SUCCESS}}":                           "fail 1: the plan expects CL_SUCCESS",
		"{map-write: {to: b}, expect: {max-time: 1h, min-rate: 0.001 B/s}}":                                             "pass 0: ",
		"{map-write: {to: b}, expect: {max-time: 1ns}}":                                                                 "slow 1: and max-time is 1ns",
		"{read: {from: b}, expect: {min-rate: 9000TiB/s}}":                                                              "slow 1: and min-rate is",
		"{read: {from: b}, expect: {max-time: 1ns}}\ntolerate: slow":                                                    "slow 0: and max-time is 1ns",
		"{read: {from: b, want: 0}, expect: {max-time: 1ns}}\ntolerate: [slow]":                                         "fail 1: wrong data",
		"read: {from: b, want: 0}\ntolerate: [fail]":                                                                    "fail 0: wrong data",
	} {
		verdict, reason, _ := strings.Cut(want, ": ")
		o := on("pocl").run(t, writePlan(t, twoObjects+step))
		if c := o.Cases[0]; fmt.Sprint(c.Status, " ", o.code) != verdict || !strings.Contains(c.Reason, reason) {
			t.Errorf("%s: %s %d: %s\nwant %s", step, c.Status, o.code, c.Reason, want)
		}
	}
}

// Where the specification allows two results, PoCL and others give the one that the plan did not write.
func TestConversionsThatMayChangeBits(t *testing.T) {
	eachDriver(t, func(t *testing.T, driver string) {
		mustPassOrDeviate(t, driver, on(driver).run(t, "formats/codes", "--case", "SNORM_INT8|HALF"), 1)
		mustPass(t, driver, on(driver).run(t, "testdata/plans/data.yaml"), 1)
	})
}

// memoryBugs is some kinds of bugs in some calls, and the arguments of a run that catches each.
type memoryBugs struct {
	calls, kinds string
	args         []string
}

func bugsInTheMemoryAPI() []memoryBugs {
	rectangle := append(sets("region=[61, 9, 4]"), "edges/rectangles", "--case", "layout=slices/other=padded")
	box := func(kind string) []string {
		return []string{"edges/images", "--case", "kind=" + kind + "/format=RGBA-UNORM_INT8/box=inside/padded=true"}
	}
	order := func(by string) []string {
		return []string{"edges/order", "--case", "unordered=true/by=" + by + "$", "--loops", "2"}
	}
	svm := []string{"flags/svm", "--case", "READ_WRITE/sync=wait"}
	view := func(kind string) []string {
		return []string{"flags/views", "--case", "view=" + kind + "/parent=READ_WRITE"}
	}
	return []memoryBugs{
		{"write-rect read-rect copy-rect", "drop short-row short-column short-slice no-slice no-slice-pitch exchange-pitches flip-bit error failed-event", rectangle},
		{"write-rect read-rect", "no-host-pitch", rectangle},
		{"write read copy", "short-slice no-slice upside-down", box("3d")},
		{"write read", "no-host-pitch no-slice-pitch", box("2d-array")},
		{"write read copy", "short-row", box("1d-array")},
		{"map unmap", "short-slice no-slice", box("3d")},
		{"read", "gaps", box("2d")},
		{"fill-image", "drop exchange-channels short-slice no-origin failed-event", box("3d")},
		{"fill", "drop short no-offset half-pattern failed-event", []string{"edges/buffers", "--case", "unit=128/start=1/count=3"}},
		{"writer checker", "drop flip-bit exchange-channels", append(sets("order=RGBA", "channel=FLOAT", "kind=2d"), "formats/formats", "--case", "kernel")},
		{"writer checker", "last-byte", append(sets("order=RGBA", "channel=UNORM_INT8", "kind=3d"), "formats/formats", "--case", "kernel")},
		{"svm-copy svm-fill", "drop short failed-event", svm},
		{"svm-map svm-unmap", "flip-bit", svm},
		{"svm-argument", "offset", svm},
		{"sub-buffer", "no-offset snapshot", view("sub-buffer")},
		{"over-buffer", "snapshot", view("1d-buffer")},
		{"backed-image", "no-host-pitch", []string{"edges/backed", "--case", "kind=3d/flag=COPY_HOST_PTR/padding=3$"}},
		{"blocking", "early", []string{"scenarios/01-blocking-read", "--set", "side=64", "--loops", "5"}},
		{"barrier", "drop", order("barrier")},
		{"wait-list", "drop", order("wait-for")},
		{"user-event", "drop", order("held-unmap")},
		{"invalid", "accept wrong-code", []string{"errors/copies", "--case", "copy-overlap"}},
	}
}

func TestPlantedBugsInTheMemoryAPI(t *testing.T) {
	t.Parallel()
	planted := 0
	for _, c := range bugsInTheMemoryAPI() {
		for _, call := range strings.Fields(c.calls) {
			for _, kind := range strings.Fields(c.kinds) {
				planted++
				t.Run(call+"-"+kind, func(t *testing.T) {
					t.Parallel()
					if o := plant(t, call+":"+kind, nil, c.args...); !slices.ContainsFunc(o.Cases, func(c report.Case) bool { return c.Status == report.Fail || c.Failures > 0 }) {
						t.Errorf("%s: %s", o.Cases[0].Status, o.Cases[0].Reason)
					}
				})
			}
		}
	}
	t.Logf("%d bugs", planted)
}

func TestLegalStallIsTolerated(t *testing.T) {
	t.Parallel()
	o := plant(t, "out-of-order:stall", nil, "scenarios/10-out-of-order-progress", "--timeout", "2s")
	if c := o.Cases[0]; o.code != 0 || c.Status != report.Timeout || !c.Tolerated || !strings.Contains(c.Reason, "a correct driver may stall") {
		t.Errorf("exit code %d, %s: %s", o.code, c.Status, c.Reason)
	}
}

// A plan in the docs passes on PoCL, unless a line before it says otherwise: <!-- pocl: fail -->.
// One that shows PoCL refusing a copy may also pass, in case PoCL is mended.
func TestPlansInTheDocsRun(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob("../../../docs/*.md")
	found := 0
	for _, page := range append(pages, "../../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range regexp.MustCompile("(?s)(?:<!-- pocl: (\\w+) -->\n)?```yaml\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
			if !regexp.MustCompile(`(?m)^steps:`).MatchString(block[2]) || strings.HasPrefix(block[2], "recorded:") {
				continue // not a plan, or one without its files
			}
			found++
			for _, c := range on("pocl").run(t, writePlan(t, block[2])).Cases {
				// A plan that shows a fault or a lack of PoCL's may pass on a later version.
				if c.Status != report.Pass && string(c.Status) != block[1] {
					t.Errorf("%s, %s: %s: %s", page, c.ID, c.Status, c.Reason)
				}
			}
		}
	}
	if found < 5 {
		t.Errorf("the docs hold %d plans", found)
	}
}
