package steps_test

import (
	"strings"
	"testing"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps"
)

func TestUndefinedUsesOfPointersAndDeviceQueuesAreRefused(t *testing.T) {
	const setup = `requires: {devices: 2}
setup:
  - create-svm: {name: s, size: 64, data: 1}
  - create-usm: {name: u, size: 64, data: 1}
  - create-usm: {name: far, size: 64, kind: device, data: 1}
  - create-buffer: {name: table, size: 16, data: {pointers: [s, null]}}
  - create-buffer: {name: b, size: 64}
  - create-queue: {name: second, device: 1}
  - create-queue: {name: q}
  - create-queue: {name: d, on-device: true}
steps:
  - `
	kernel := func(keys string) string {
		return "kernel: {source: 'kernel void k(global const long *p) {}', global: 1, " + keys + "}"
	}
	const then = "\n  - "
	// An empty reason marks a plan that is right.
	for written, reason := range map[string]string{
		"map-read: {from: far}": "the CPU cannot reach",
		"{map: {object: u, as: m}, expect: {error: INVALID_VALUE}}":              "no error to expect",
		"map: {object: u, as: m, access: read}" + then + "read: {from: u}":       "still mapped",
		"map: {object: u, as: m}" + then + "copy: {from: m, to: b}":              "only the CPU",
		"{read: {from: u}, queue: q, sync: none}" + then + "map-read: {from: u}": "in use by the read",
		"{fill: {to: u}, sync: none}" + then + "release: u":                      "in use by the fill",
		"copy: {from: s, to: u}":               "between SVM and USM",
		"migrate: {objects: [u, far]}":         "a step of its own",
		"{fill: {to: far}, queue: second}":     "USM of device 0",
		"{verify: {object: u}, queue: second}": "USM of device 0",
		"{create-usm: {name: v, size: 1MiB, data: 1}, queue: second}" + then + "{read: {from: v}, queue: second}": "",
		kernel("args: [{object: s, offset: 64}]"):                                                       "byte 64 lies outside s",
		kernel("args: [{object: b, offset: 8}]"):                                                        "needs SVM or USM",
		kernel("args: [{offset: 8}]"):                                                                   "needs object",
		kernel("args: [table]"):                                                                         "add s to indirect",
		"release: s" + then + kernel("args: [table]"):                                                   "has been released",
		"fill: {to: table, size: 8}" + then + kernel("args: [table]"):                                   "",
		kernel("args: [table], indirect: s") + then + "read: {from: s}":                                 "nothing is known",
		"write: {to: s, data: {pointers: [s]}}" + then + kernel("args: [s]") + then + "read: {from: s}": "nothing is known",
		"read: {from: table, want: {crc32: 1234}}":                                                      "differ from run to run",
		"fill: {to: table, data: {pointers: [s]}}":                                                      "a fill repeats one value",
		"write: {to: table, data: {pointers: [s, s, s]}}":                                               "room for 16",
		"{fill: {to: b}, queue: d}":                                                                     "only a kernel can use",
		"finish: d":                                                                                     "only a kernel can use",
		"{" + kernel("args: [b]") + ", sync: none}" + then + "release: d":                               "may still be running",
		"create-queue: {name: e, on-device: true, out-of-order: false}":                                 "always out-of-order",
	} {
		loaded, err := plan.Load("plan.yaml", strings.NewReader("version: 1\n"+setup+written))
		if err != nil {
			t.Fatalf("%s: %v", written, err)
		}
		_, err = steps.Check(loaded, plan.Settings{})
		if (err == nil) != (reason == "") || err != nil && (!strings.Contains(err.Error(), reason) || !strings.HasPrefix(err.Error(), "plan.yaml:1")) {
			t.Errorf("%s\nwant %q, got %v", written, reason, err)
		}
	}
}
