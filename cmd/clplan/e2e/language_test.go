package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

func TestLanguage(t *testing.T) {
	eachDriver(t, func(t *testing.T, driver string) {
		mustPass(t, driver, on(driver).run(t, "testdata/plans/memory.yaml", "testdata/plans/kernels.yaml"), 2)
	})
}

const twoObjects = `setup:
  - create-buffer: {name: b, size: 64, data: {value: 1, type: float}}
  - create-image: {name: m, size: [4, 3], format: RGBA/UNSIGNED_INT8, data: {value: 1}}
  - create-host: {name: h, size: 64, data: {value: 1}}
  - write: {to: m, origin: [2, 1], region: [1, 1], data: {value: [1, 1, 9, 1]}}
steps:
  - `

// Each plan wants what is not there, so each kind of check is seen to fail with no faulty driver.
func TestEachCheckCanFail(t *testing.T) {
	t.Parallel()
	const pixel = "1 of 12 pixels of m; it holds what the plan's own steps put there, so suspect the want, not the driver; first at pixel (2, 1): want 01 01 01 01, got 01 01 09 01"
	for step, want := range map[string]string{
		"read: {from: m, want: {value: 1}}":                                pixel,
		"map-read: {from: m, want: {value: 1}}":                            pixel,
		"verify: {object: m, want: {value: 1}}":                            pixel,
		"kernel-read-verify: {from: m, want: {value: 1}}":                  pixel,
		"{kernel-read-verify: {from: m, want: {value: 1}}, sync: none}":    "1 of 12 pixels of m; first at pixel (2, 1): want 01 01 01 01, got 01 01 09 01",
		"{read: {from: m, origin: [1, 1], want: {value: 1}}, sync: none}":  "1 of 6 pixels of m",
		"kernel-read-verify: {from: b, offset: 16, want: {hex: 0000803e}}": "12 of 48 bytes of b",
		"read: {from: h, offset: 60, want: {values: [1, 1, 1, 2]}}":        "first at byte 63: want 02, got 01",
		"read: {from: b, want: {same-as: h}}":                              "64 of 64 bytes",
		"read: {from: h, size: 1, want: {crc32: 0}}":                       "the CRC-32 of h is a505df1b, not 00000000",
		"read: {from: b, want: {value: 1.0000004, type: float, ulp: 2}}":   "16 of 16 values",
		"read: {from: b, want: {value: 1.01, type: float, abs: 0.009}}":    "want 1.01, got 1",
		"kernel: {source: 'kernel void k() { oops }', global: 1}":          "CL_BUILD_PROGRAM_FAILURE (-11)",
	} {
		o := on("pocl").run(t, writePlan(t, twoObjects+step))
		if c := o.Cases[0]; o.code != 1 || c.Status != report.Fail || !strings.Contains(c.Reason, want) {
			t.Errorf("%s: exit code %d, %s: %s\nwant: %s", step, o.code, c.Status, c.Reason, want)
		} else if strings.Contains(step, "oops") && !strings.Contains(c.Findings[0].Log, "oops") {
			t.Errorf("the build's log is %q", c.Findings[0].Log)
		}
	}
}

// These show only once a device is at hand, and none of them is the driver's fault.
func TestNotTheDriversFault(t *testing.T) {
	t.Parallel()
	kernel := func(parameters, rest string) string {
		return "kernel: {source: 'typedef struct { int a, b; } pair; kernel void k(" + parameters + ") {}', global: 1, " + rest + "}"
	}
	for step, want := range map[string]string{
		kernel("", "name: other"):                                               `error: the source has no kernel named "other"`,
		kernel("int n", "args: []"):                                             "error: takes 1 arguments, but args has 0",
		kernel("int n", "args: [{type: long, value: 1}]"):                       "error: needs {type: int, value: ...}",
		kernel("global int *p", "args: [{type: long, value: 1}]"):               "error: needs a buffer, SVM or null",
		kernel("read_only image2d_t i", "args: [b]"):                            "error: needs an image",
		kernel("local int *p", "args: [b]"):                                     "error: needs {local: BYTES}",
		kernel("read_only image2d_t i, write_only image2d_t o", "args: [m, m]"): "error: may not both read and write the image m",
		kernel("local int *p", "args: [{local: 1GiB}]"):                         "skip: local memory",
		"kernel-write: {to: b, local: 1000000}":                                 "skip: work-groups",
		"create-image: {name: x, size: [1000000, 1], format: R/FLOAT}":          "skip: the device's largest image",
		"create-image: {name: x, size: [1, 1], format: RA/SNORM_INT16}":         "skip: no RA/SNORM_INT16 images",
		"create-buffer: {name: x, size: 100000GiB}":                             "skip: allocates at most",
		"create-buffer: {name: x, size: 1, flags: USE_PERSISTENT_MEM_AMD}":      "skip: AMD's driver",
		"create-buffer: {name: x, size: 1, flags: [0x10000000000]}":             "skip: does not take the flags 0x10000000000",
		"flush: default\nrequires: {extensions: [cl_no_such]}":                  "skip: needs the extension cl_no_such",
		"flush: default\nrequires: {opencl: 9.0}":                               "skip: needs OpenCL 9.0",
		"flush: default\nrequires: {that: [\"$(device.type == 'gpu')\"]}":       "skip: needs $(device.type == 'gpu')",
	} {
		status, reason, _ := strings.Cut(want, ": ")
		o := on("pocl").run(t, writePlan(t, twoObjects+step))
		if c := o.Cases[0]; string(c.Status) != status || !strings.Contains(c.Reason, reason) || o.code != map[string]int{"error": 2, "skip": 3}[status] {
			t.Errorf("%s: exit code %d, %s: %s\nwant %s", step, o.code, c.Status, c.Reason, want)
		}
	}
}

// Each case fails on purpose, because the reason then holds a checksum of its data.
const seededPlan = `name: seeded
params: {size: "$(randint(100, 999))"}
matrix: {a: [1, 2], b: [1, 2, 3, 4]}
sample: {count: 3, per: [a]}
steps:
  - create-buffer: {name: b, size: "$(size + randint(0, 9))", data: pattern}
  - write: {to: b, size: 50, data: {random: [0, 255]}}
  - verify: {object: b, want: {crc32: 0}}
`

func TestSeedDecidesEverything(t *testing.T) {
	t.Parallel()
	path := writePlan(t, seededPlan)
	prints := func(args ...string) (all []string) {
		for _, c := range on("pocl").run(t, append(args, path)...).Cases {
			if c.Disturbed != slices.Contains(args, "--jobs") || !strings.Contains(c.Reason, "the CRC-32 of b is") {
				t.Errorf("%v: %+v", args, c)
			}
			all = append(all, c.ID+" "+c.Params[0].Value+" "+c.Reason)
		}
		return all
	}
	whole := prints("--seed", "7")
	if parallel := prints("--seed", "7", "--jobs", "3"); len(whole) != 6 || !slices.Equal(whole, parallel) {
		t.Errorf("one job gave\n%q\nand three\n%q", whole, parallel)
	}
	var shards []string
	for _, shard := range []string{"1/5", "2/5", "3/5", "4/5", "5/5"} {
		shards = append(shards, prints("--seed", "7", "--shard", shard)...)
	}
	if slices.Sort(shards); !slices.Equal(whole, shards) {
		t.Errorf("the whole gave\n%q\nand the shards\n%q", whole, shards)
	}
	if other := prints("--seed", "8"); slices.ContainsFunc(other, func(p string) bool { return slices.Contains(whole, p) }) {
		t.Errorf("another seed gave the same data: %q", other)
	}
}
