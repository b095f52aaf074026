package verbs_test

import (
	"testing"

	"github.com/clplan/clplan/steps/internal/plantest"
)

func TestUndefinedUseOfViewsAndEvents(t *testing.T) {
	const views = "create-buffer: {name: low, of: buffer, size: 64} ; create-image: {name: over, of: buffer, size: [4], format: R/FLOAT} ; "
	const unordered = "create-queue: {name: q, out-of-order: true} ; {write: {to: buffer}, queue: q, sync: none, id: w} ; "
	const gated = "create-event: gate ; {write: {to: buffer}, sync: none, wait-for: gate} ; "
	const held = "create-event: gate ; map: {object: buffer, as: m} ; {unmap: m, sync: none, wait-for: gate} ; "
	const svm = "create-svm: {name: s, size: 64, data: pattern} ; "
	for steps, want := range map[string]string{
		views + "map: {object: low, as: m} ; read: {from: buffer, offset: 100}":                                           "low is still mapped as m",
		views + "{write: {to: low}, sync: none} ; {read: {from: buffer, offset: 64}, queue: other}":                       "may still be in use",
		views + "copy: {from: over, to: buffer, offset: 64}":                                                              "views of the same memory",
		views + "kernel: {source: 'kernel void k() {}', global: 1, args: [low, buffer], writes: low}":                     "views of the same memory",
		views + "create-buffer: {name: b, of: low}":                                                                       "do not nest",
		"create-buffer: {name: b, size: 4, flags: READ_ONLY} ; create-buffer: {name: c, of: b} ; kernel-write: {to: c}":   "a kernel may not write it",
		"create-buffer: {name: b, size: 4, flags: READ_ONLY} ; create-buffer: {name: c, of: b, flags: READ_WRITE}":        "cannot be READ_WRITE",
		"create-image: {name: b, of: buffer, size: [33], format: R/FLOAT}":                                                "but b needs 132",
		unordered + "{read: {from: buffer}, queue: q}":                                                                    "may still be in use",
		unordered + "{verify: {object: buffer}, queue: q}":                                                                "may still be in use",
		unordered + "{fill: {to: blank}, queue: q, id: f} ; {barrier: q, wait-for: f} ; {read: {from: buffer}, queue: q}": "may still be in use",
		gated + "read: {from: image}":                                                                                     "wait for ever, behind the user event from line 8",
		gated + "finish: default":                                                                                         "wait for ever",
		gated + "release: image":                                                                                          "undefined while a command waits",
		gated + "release: gate":                                                                                           "has not been set",
		gated + "set-event: gate ; set-event: gate":                                                                       "set already",
		held + "{read: {from: buffer}, sync: none} ; write: {to: m}":                                                      "enqueue that after this step",
		held + "set-event: gate ; write: {to: m}":                                                                         `unknown object name "m"`,
		"{copy: {from: host, to: buffer}, sync: none} ; release: host":                                                    "may still be in use",
		"map: {object: buffer, as: m} ; release: buffer":                                                                  "unmap it first",
		"release: buffer ; read: {from: buffer}":                                                                          `unknown object name "buffer"`,
		"create-buffer: {name: b, size: 8, flags: USE_HOST_PTR, host: host} ; release: host":                              "still lent",
		"create-buffer: {name: b, size: 8, flags: USE_HOST_PTR, host: host} ; copy: {from: b, to: host} ; fill: {to: b} ; read: {from: host, size: 8}": "current only where",
		svm + "copy: {from: s, to: buffer}":                                                         "only to and from SVM",
		svm + "map: {object: s, as: m} ; copy: {from: buffer, to: m, size: 8}":                      "only the CPU may use it",
		svm + "map: {object: s, as: m, access: read} ; map-read: {from: s}":                         "maps the same address",
		svm + "read: {from: s, region: [2, 2]}":                                                     "no rectangular calls",
		svm + "{fill: {to: s}, sync: none} ; release: s":                                            "may still be in use",
		svm + "{read: {from: s, size: 65}, expect: {error: INVALID_VALUE}}":                         "past the end",
		"{copy: {from: buffer, to: host, to-offset: 1, size: 128}, expect: {error: INVALID_VALUE}}": "past the end of host",
		"{kernel-write: {to: buffer, size: 129}, expect: {error: INVALID_VALUE}}":                   "past the end",
		"{read: {from: buffer}, expect: {error: []}}":                                               "an empty list",
		"{write: {to: host}, expect: {error: INVALID_VALUE}}":                                       "makes no call",
		"{verify: {object: host}, expect: {max-time: 1s}}":                                          "nothing in this step is timed",
		"{read: {from: buffer}, expect: {min-rate: 10}}":                                            "a rate with its unit",
		"{fill: {to: buffer}, sync: blocking}":                                                      "have a blocking flag",
		"fill: {to: buffer, data: {values: [1, 2, 3]}}":                                             "a fill repeats 1, 2, 4",
		"fill: {to: buffer, data: {ramp: [0, 1]}}":                                                  "one value",
		"fill: {to: image, data: 0.5}":                                                              "takes its stored codes",
		"copy: {from: buffer, to: buffer, region: [4, 2], to-origin: [64, 0], to-pitch: 8}":         "the same pitches",
		"copy: {from: buffer, to: blank, region: [4, 2, 2], pitch: [8, 20]}":                        "a multiple of the row pitch",
		"copy: {from: buffer, to: image, pitch: 64}":                                                "pitch does not apply",
		"write: {to: image, pitch: [32, 128]}":                                                      "takes no slice pitch",
		"create-image: {name: b, type: 2d-array, size: [4, 4], format: R/FLOAT}":                    "takes [width, height, layers]",
		"create-image: {name: b, size: [4, 4], format: RGB/UNORM_SHORT_555, data: pattern} ; copy: {from: b, to: buffer} ; kernel-read-verify: {from: buffer}": "lets some of these bytes vary",
	} {
		plantest.MustRefuseLast(t, steps, want)
	}
	for _, steps := range []string{
		"create-buffer: {name: a, of: buffer, size: 64} ; create-buffer: {name: b, of: buffer, offset: 64} ; {fill: {to: a}, sync: none} ; {fill: {to: b}, queue: other}",
		unordered + "{barrier: q, sync: none} ; {read: {from: buffer}, queue: q}",
		"map: {object: buffer, as: m, offset: 64} ; create-buffer: {name: b, size: 64, flags: COPY_HOST_PTR, host: m} ; unmap: m ; read: {from: b}",
		"create-buffer: {name: b, size: 9GiB} ; write: {to: b, origin: [5GiB, 0], region: [8, 2]} ; read: {from: b, offset: 5GiB, size: 16}",
		unordered + "finish: q ; read: {from: buffer}",
		"create-queue: {name: q, out-of-order: true} ; {write: {to: buffer, size: 64}, queue: q, sync: none} ; {write: {to: buffer, offset: 64}, queue: q}",
		gated + "{read: {from: image}, queue: other} ; release: host",
		held + "{kernel-read-verify: {from: buffer, want: 7}, sync: none} ; write: {to: m, data: 7} ; set-event: gate ; map: {object: buffer, as: m}",
		"{fill: {to: buffer}, sync: none, queue: other} ; release: buffer ; release: other ; create-buffer: {name: buffer, size: 1}",
		"{copy: {from: host, to: buffer}, sync: blocking} ; release: host ; {read: {from: buffer}, queue: other}",
		"{read: {from: buffer, offset: 999, size: 0}, expect: {error: INVALID_VALUE}, repeat: 2} ; read: {from: buffer}",
	} {
		if _, err := plantest.Mistakes(plantest.WithObjects(steps)); err != nil {
			t.Errorf("%s\n%v", steps, err)
		}
	}
}
