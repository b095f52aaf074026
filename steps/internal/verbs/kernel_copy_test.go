package verbs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/plantest"
)

func TestKernelCopyRefusesWhatIsUndefined(t *testing.T) {
	const between = "kernel-copy: {from: buffer, to: blank, "
	const lent = "create-host: {name: h, size: 64, misalign: 2, data: 1} ; create-buffer: {name: b, size: 64, flags: USE_HOST_PTR, host: h} ; "
	const writeOnly = "create-buffer: {name: b, size: 64, flags: WRITE_ONLY, data: 1} ; "
	for steps, want := range map[string]string{
		between + "type: ushort3, from-offset: 6}":                                                          "multiples of 8",
		between + "type: uint4, via: vload, to-offset: 2}":                                                  "multiples of 4",
		between + "type: uint, via: struct, count: 11}":                                                     "past the end",
		between + "type: ulong16, via: struct}":                                                             "past the end",
		between + "type: float}":                                                                            "integer type",
		between + "type: uint, via: vload}":                                                                 "such as uint4",
		between + "type: uchar, via: atomic}":                                                               "only the type uint",
		between + "via: async, memory: constant}":                                                           "leave memory out",
		between + "via: contended, memory: local}":                                                          "cannot do in local memory",
		between + "stride: 2}":                                                                              "only via: strided",
		between + "via: strided, stride: 0}":                                                                "found 0",
		between + "count: 5} ; read: {from: blank, size: 6}":                                                "nothing is known of byte 5",
		"kernel-copy: {from: image, to: buffer}":                                                            "image",
		"kernel-copy: {from: buffer, to: buffer, to-offset: 1}":                                             "overlap",
		"kernel-copy: {from: buffer, to: buffer, to-offset: 64, memory: constant}":                          "does not write",
		"kernel-copy: {from: blank, to: buffer} ; read: {from: buffer, want: 0}":                            "no step wrote it",
		"create-buffer: {name: b, of: buffer, size: 8} ; kernel-copy: {from: b, to: buffer, to-offset: 64}": "views of the same memory",
		"create-usm: {name: u, size: 64} ; kernel-copy: {from: buffer, to: u, via: atomic}":                 "is USM",
		"{fill: {to: buffer}, queue: other, sync: none} ; kernel-copy: {from: buffer, to: blank}":           "may still be in use",
		lent + "kernel-copy: {from: b, to: blank, type: uint}":                                              "multiples of 4",
		lent + "kernel-copy: {from: b, to: blank, type: uint, from-offset: 2}":                              "offsets that are multiples of 4",
		writeOnly + "kernel-copy: {from: b, to: blank}":                                                     "may not copy from it",
		writeOnly + "kernel-copy: {from: buffer, to: b, via: atomic}":                                       "also read",
		"{kernel-copy: {from: buffer, to: blank, count: 129}, expect: {error: INVALID_VALUE}}":              "past the end",
		"create-buffer: {name: b, size: 4GiB} ; kernel-copy: {from: b, to: b, to-offset: 2GiB}":             "give count",
	} {
		plantest.MustRefuseLast(t, steps, want)
	}
	for _, steps := range []string{
		between + "type: ushort3, via: vload, from-offset: 2, count: 7} ; read: {from: blank, size: 42}",
		"kernel-copy: {from: buffer, to: buffer, to-offset: 64} ; verify: {object: buffer}",
		writeOnly + "kernel-copy: {from: buffer, to: b, via: atomic, memory: local}",
		lent + "kernel-copy: {from: b, to: blank, type: ushort, from-offset: 2}",
	} {
		if _, err := plantest.Mistakes(plantest.WithObjects(steps)); err != nil {
			t.Errorf("%s\n%v", steps, err)
		}
	}
}

// NVIDIA's driver keeps a byte of local memory for itself, and refuses a launch that asks for all of it.
func TestKernelCopyLeavesRoomInLocalMemory(t *testing.T) {
	const needed = 256 * 3 * 64
	for size, want := range map[int64]string{needed: "room to align", needed + 64: "<nil>"} {
		d := device.Info{Properties: device.Properties{
			Numbers: map[string]int64{"local_mem_size": size, "max_mem_alloc_size": 1 << 20, "global_mem_size": 1 << 20, "max_parameter_size": 1024, "address_bits": 64},
			Bools:   map[string]bool{"compiler_available": true},
		}}
		_, err := plantest.Commands(t, d, `steps:
  - create-buffer: {name: b, size: 128, data: 1}
  - kernel-copy: {from: b, to: b, to-offset: 64, via: async, type: long8, local: 256}
`)
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("with %d bytes: got %v, want %s", size, err, want)
		}
	}
}
