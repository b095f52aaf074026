package lower_test

import (
	"strings"
	"testing"

	"github.com/clplan/clplan/steps/internal/plantest"
)

const (
	ownKernelOnBlank = "kernel: {source: 'kernel void k() {}', global: 4, args: [blank]} ; "
	discardBuffer    = "map: {object: buffer, as: m, offset: 8, access: write-invalidate} ; "
	heldCheck        = "create-event: {name: go} ; " + discardBuffer + "{unmap: m, sync: none, wait-for: go} ; " +
		"{kernel-read-verify: {from: buffer, offset: 8, want: 7}, sync: none} ; "
	fineSVM = "create-svm: {name: s, size: 64, flags: SVM_FINE_GRAIN_BUFFER, data: pattern} ; map: {object: s, as: m, offset: 32} ; "
)

func TestWantOnUndefinedBytesIsThePlansMistake(t *testing.T) {
	const lent = "create-buffer: {name: over, size: 64, flags: USE_HOST_PTR, host: host} ; "
	for steps, where := range map[string]string{
		"read: {from: blank, want: 0}":                                                                        "byte 0 of blank",
		"map-read: {from: blank, want: {crc32: 1}}":                                                           "byte 0 of the mapping of blank",
		"kernel-read-verify: {from: blank, want: 0}":                                                          "byte 0 of blank",
		"verify: {object: blank, want: {type: float, value: 0, ulp: 1}}":                                      "byte 0 of blank",
		"verify: {object: blank, want: {same-as: buffer}}":                                                    "byte 0 of blank",
		"write: {to: blank, size: 100, data: 0} ; read: {from: blank, want: 0}":                               "byte 100 of blank",
		discardBuffer + "read: {from: m, want: 0}":                                                            "byte 0 of m",
		discardBuffer + "unmap: m ; read: {from: buffer, want: 0}":                                            "byte 8 of buffer",
		"copy: {from: blank, to: image, origin: [0, 1]} ; read: {from: image, want: 0}":                       "pixel (0, 1) of image",
		"create-host: {name: h, size: 4, touch: false} ; read: {from: h, want: 0}":                            "byte 0 of h",
		"create-buffer: {name: b, size: 4, flags: COPY_HOST_PTR} ; read: {from: b, want: 0}":                  "byte 0 of b",
		lent + "write: {to: over, data: 1} ; release: over ; read: {from: host, want: 1}":                     "byte 0 of host",
		ownKernelOnBlank + "map: {object: blank, as: m, access: write-invalidate} ; read: {from: m, want: 0}": "byte 0 of m",
		heldCheck + "set-event: go":                                                                           "byte 8 of buffer",
	} {
		plantest.MustRefuseLast(t, steps, where)
	}
}

func TestChecksThatNeedExactBytesRefuseThoseThatMayVary(t *testing.T) {
	const nan = "want: {type: float, value: .nan}} ; "
	for _, steps := range []string{
		ownKernelOnBlank + "read: {from: blank, " + nan + "read: {from: blank, want: {crc32: 1}}",
		"create-image: {name: p, size: [2, 2], format: RGB/UNORM_SHORT_555, data: 1} ; read: {from: p, want: {crc32: 1}}",
		// One NaN may have any bits, and the other may not.
		ownKernelOnBlank + "read: {from: blank, " + nan + "write: {to: blank, size: 4, data: {type: float, value: .nan}} ; kernel-read-verify: {from: blank}",
		ownKernelOnBlank + "read: {from: blank, " + nan + "kernel-read-verify: {from: blank, offset: 1}",
	} {
		plantest.MustRefuseLast(t, steps, "OpenCL lets some of these bytes vary")
	}
}

func TestFineGrainedSVMStillHasRaces(t *testing.T) {
	plantest.MustRefuseLast(t, fineSVM+"{fill: {to: s}, sync: none} ; read: {from: m}", "may still be in use by the fill")
	plantest.MustRefuseLast(t, fineSVM+"{copy: {from: m, to: blank, size: 8}, sync: none} ; {fill: {to: s}, queue: other}", "may still be in use by the copy")
	coarse := strings.Replace(fineSVM, "flags: SVM_FINE_GRAIN_BUFFER, ", "", 1)
	plantest.MustRefuseLast(t, coarse+"fill: {to: s}", "still mapped as m")
}

func TestWantOnWrittenBytesIsAllowed(t *testing.T) {
	for _, steps := range []string{
		ownKernelOnBlank + "copy: {from: blank, to: image} ; read: {from: image, want: 3}",
		ownKernelOnBlank + "map-read: {from: blank, want: {crc32: 1}}",
		"write: {to: blank, size: 12, data: 0} ; read: {from: blank, size: 16, want: {type: int3, value: 0}}",
		"create-buffer: {name: over, size: 128, flags: USE_HOST_PTR, host: host} ; " +
			"kernel: {source: 'kernel void k() {}', global: 4, args: [over]} ; copy: {from: over, to: host} ; read: {from: host, want: 1}",
		heldCheck + "write: {to: m, data: 7} ; set-event: go",
		fineSVM + "write: {to: m} ; kernel-read-verify: {from: s} ; kernel-write: {to: s} ; read: {from: m} ; unmap: m",
		fineSVM + "{fill: {to: s, size: 32}, sync: none} ; write: {to: m}",
	} {
		if _, err := plantest.Mistakes(plantest.WithObjects(steps)); err != nil {
			t.Errorf("%s\n%v", steps, err)
		}
	}
}
