package lower_test

import (
	"testing"

	"github.com/clplan/clplan/steps/internal/plantest"
)

// Each mistake is in the last step, and must be the only one reported.
func TestUndefinedBehaviourIsThePlansMistake(t *testing.T) {
	const lent = "create-buffer: {name: over, size: 64, flags: USE_HOST_PTR, host: host} ; "
	const kernel = "kernel: {source: 'kernel void k() {}', global: 4, "
	for steps, want := range map[string]string{
		"{migrate: {objects: buffer, flags: [CONTENT_UNDEFINED, 4]}, expect: {error: [SUCCESS, INVALID_VALUE]}} ; read: {from: buffer}":  "nothing is known of byte 0 of buffer",
		"{migrate: {objects: buffer, flags: 4}, id: g, expect: {error: [SUCCESS, INVALID_VALUE]}} ; {read: {from: buffer}, wait-for: g}": "comes from an invalid call",
		"read: {from: blank}": "nothing is known of byte 0 of blank",
		"write: {to: blank, size: 100} ; verify: {object: blank}":                                             "nothing is known of byte 100",
		"copy: {from: blank, to: image, origin: [0, 1]} ; kernel-read-verify: {from: image}":                  "nothing is known of pixel (0, 1) of image",
		"map: {object: buffer, as: m, offset: 8, access: write-invalidate} ; unmap: m ; read: {from: buffer}": "nothing is known of byte 8",
		kernel + "args: [buffer]} ; read: {from: buffer}":                                                     "nothing is known",
		kernel + "args: [blank]} ; read: {from: blank, want: {crc32: 1}} ; read: {from: blank}":               "nothing is known",
		"read: {from: buffer, want: {same-as: blank}}":                                                        "nothing is known of byte 0 of blank",
		"map: {object: buffer, as: m, size: 1} ; verify: {object: buffer, offset: 64}":                        "still mapped as m",
		"map: {object: image, as: m, access: read} ; kernel-write: {to: image}":                               "still mapped as m",
		"map: {object: image, as: m, access: read} ; write: {to: m}":                                          "mapped for reading only",
		"map: {object: buffer, as: m, size: 65} ; map: {object: buffer, as: n, offset: 64, access: read}":     "overlaps the mapping m",
		"{map: {object: buffer, as: m}, sync: none} ; read: {from: m}":                                        "the map of m on line 8 may not be complete",
		"{map: {object: buffer, as: m}, sync: none} ; {unmap: m, queue: other}":                               "may not be complete",
		"{map: {object: buffer, as: m}, sync: none} ; copy: {from: m, to: blank}":                             "may not be complete",
		"map: {object: buffer, as: m} ; unmap: m ; read: {from: m}":                                           `unknown object name "m"`,
		"{write: {to: buffer}, sync: none} ; {read: {from: buffer}, queue: other}":                            "may still be in use by the write on line 8",
		"{read: {from: buffer}, sync: none} ; flush: default ; {write: {to: buffer}, queue: other}":           "may still be in use",
		"{copy: {from: host, to: buffer}, sync: none} ; write: {to: host}":                                    "host may still be in use",
		"{copy: {from: buffer, to: host}, sync: none} ; read: {from: host}":                                   "host may still be in use",
		"overlap: {device: [{copy: {from: buffer, to: host}}], host: [{write: {to: host}}]}":                  "host may still be in use",
		lent + "read: {from: host}": "current only where over is mapped",
		lent + "map: {object: over, as: m, size: 8} ; read: {from: host, size: 9}":                      "current only where",
		lent + "create-buffer: {name: b, size: 1, flags: USE_HOST_PTR, host: host}":                     "already backs over",
		"create-buffer: {name: b, size: 4, flags: READ_ONLY} ; kernel-write: {to: b}":                   "a kernel may not write it",
		"create-buffer: {name: b, size: 4, flags: READ_ONLY} ; " + kernel + "args: [b], writes: [b]}":   "a kernel may not write it",
		"create-buffer: {name: b, size: 4, flags: WRITE_ONLY, data: 1} ; kernel-read-verify: {from: b}": "a kernel may not read it",
		"create-buffer: {name: b, size: 4, flags: HOST_WRITE_ONLY, data: 1} ; map-read: {from: b}":      "the host may not read it",
		"create-buffer: {name: b, size: 4, flags: HOST_READ_ONLY} ; write: {to: b}":                     "the host may not write it",
		"create-buffer: {name: b, size: 4, flags: [USE_HOST_PTR, ALLOC_HOST_PTR]}":                      "exclude each other",
		"create-buffer: {name: b, size: 129, flags: COPY_HOST_PTR, host: host}":                         "host has 128 bytes, but b needs 129",
		"write: {to: image, origin: [7, 0], region: [2, 1]}":                                            "2 x 1 pixels from pixel (7, 0) would run past the end of image",
		"write: {to: image, origin: [0, 4]}":                                                            "lies outside image",
		"write: {to: image, region: [1, 1, 2]}":                                                         "would run past the end",
		"copy: {from: buffer, to: image, offset: 4}":                                                    "128 bytes from byte 4 would run past the end of buffer",
		"copy: {from: buffer, to: buffer, to-offset: 8, size: 9}":                                       "overlap",
		"copy: {from: host, to: image, from-offset: 2, region: [1, 1]}":                                 "multiple of its pixel size",
		"create-image: {name: b, size: [8, 4], format: R/FLOAT} ; copy: {from: image, to: b}":           "a copy converts nothing",
		kernel + "local: 3}": "3 does not divide 4",
	} {
		plantest.MustRefuseLast(t, steps, want)
	}
}

func TestDefinedBehaviourIsAllowed(t *testing.T) {
	for _, steps := range []string{
		"map: {object: buffer, as: m, access: read} ; map: {object: buffer, as: n, access: read} ; kernel-read-verify: {from: buffer}",
		"map: {object: image, as: m, region: [4, 4]} ; map: {object: image, as: n, origin: [4, 0]}",
		"{write: {to: buffer}, sync: none} ; read: {from: buffer}",
		"{write: {to: buffer}, sync: none, id: w} ; {read: {from: buffer}, queue: other, wait-for: w}",
		"{write: {to: buffer}, sync: none} ; write: {to: blank} ; {read: {from: buffer}, queue: other}",
		"{read: {from: buffer}, sync: none} ; {read: {from: buffer}, queue: other}",
		"{copy: {from: buffer, to: host, size: 64}, sync: none} ; write: {to: host, offset: 64}",
		"{copy: {from: buffer, to: host}, sync: none, id: r} ; {read: {from: host}, wait-for: r}",
		"create-buffer: {name: b, size: 4, flags: [cl_mem_read_only, null, [Alloc_Host_Ptr | 0x80]]} ; write: {to: b}",
		"create-image: {name: b, size: ['2', 2.0], format: cl_rgba / CL_Float, type: 2D}",
		"{read: {from: $nothing}, if: false, repeat: $neither}",
		"{write: {to: blank, offset: $i, size: 1}, repeat: 256, if: \"$(i < 128)\"} ; read: {from: blank}",
		"kernel: {source: 'kernel void k() {}', global: 4, args: [blank]} ; read: {from: blank, want: {value: 0}} ; read: {from: blank}",
	} {
		if _, err := plantest.Mistakes(plantest.WithObjects(steps)); err != nil {
			t.Errorf("%s\n%v", steps, err)
		}
	}
}
