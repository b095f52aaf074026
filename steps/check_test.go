package steps

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/plans"
)

const objects = `setup:
  - create-image: {name: image, size: [8, 4], format: RGBA/UNSIGNED_INT8, data: pattern}
  - create-buffer: {name: buffer, size: 128, data: pattern}
  - create-buffer: {name: blank, size: 128}
  - create-host: {name: host, size: 128, data: pattern}
  - create-queue: {name: other}
steps:
`

// planOf puts steps, which are parted by " ; ", after the objects.
func planOf(steps string) string {
	return objects + "  - " + strings.ReplaceAll(steps, " ; ", "\n  - ") + "\n"
}

func mistakesIn(text string) ([]*plan.Error, error) {
	p, err := plan.Load("p.yaml", strings.NewReader(text))
	if p != nil {
		_, inSteps := Check(p, plan.Settings{})
		err = errors.Join(err, inSteps)
	}
	return plan.Mistakes(err), err
}

// Each mistake is in the last step, and must be the only one reported.
func TestUndefinedBehaviourIsThePlansMistake(t *testing.T) {
	const lent = "create-buffer: {name: over, size: 64, flags: USE_HOST_PTR, host: host} ; "
	const kernel = "kernel: {source: 'kernel void k() {}', global: 4, "
	for steps, want := range map[string]string{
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
		"{map: {object: buffer, as: m}, sync: none} ; unmap: m":                                               "may not be complete",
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
		mustRefuseLast(t, steps, want)
	}
}

func TestMistakesInArguments(t *testing.T) {
	for steps, want := range map[string]string{
		"copy: {from: buffer}": "copy needs to",
		"{copy: {from: buffer, to: blank}, read: {from: buffer}}":                    "a step has one verb",
		"create-buffer: {name: b, size: 1, flags: USE_HOST_PTR} ; read: {from: zzz}": "choose from b, blank, buffer, host, image\n",
		"label: alone":                                              "no verb",
		"write: {to: buffer, origin: [0, 0]}":                       "takes offset and size, not origin",
		"copy: {from: host, to: image, offset: 0}":                  "offset does not apply",
		"write: {to: buffer, size: \"$(7 / 2)\"}":                   "expected a whole number",
		"write: {to: buffer, data: {value: 256}}":                   "does not fit in uchar",
		"write: {to: buffer, data: {value: 1, hex: ff}}":            "exactly one of",
		"write: {to: buffer, size: 2, data: {values: [1, 2, 3]}}":   "there is room for 2",
		"write: {to: buffer, data: {hex: abc}}":                     "two to a byte",
		"write: {to: buffer, data: {file: absent.bin}}":             "absent.bin",
		"write: {to: buffer, data: patern}":                         `did you mean "pattern"`,
		"read: {from: buffer, want: {value: 1, ulp: 1}}":            "ulp and abs are for floats",
		"kernel-read-verify: {from: buffer, want: {crc32: 1}}":      "a kernel compares exact bytes",
		"{write: {to: host}, id: x}":                                "no event to name",
		"{write: {to: buffer}, id: sent} ; wait: [snet]":            `unknown event name "snet"; did you mean "sent"?`,
		"create-host: {name: buffer, size: 1}":                      "already in use, since line 3",
		"create-queue: {name: q, device: 1}":                        "add requires: {devices: 2}",
		"create-host: {name: h, size: 100000GiB}":                   "and this machine has",
		"{flush: default, repeat: 10000000}":                        "more than 10000000 executions",
		"{write: {to: buffer, size: 1}, sync: none, repeat: 10001}": "more than 10000 commands would be pending",
	} {
		mustRefuseLast(t, steps, want)
	}
}

func mustRefuseLast(t *testing.T, steps, want string) {
	t.Helper()
	text := planOf(steps)
	if mistakes, err := mistakesIn(text); len(mistakes) != 1 || !strings.Contains(mistakes[0].Message+"\n", want) || mistakes[0].Pos.Line != strings.Count(text, "\n") {
		t.Errorf("%s\ngot  %v\nwant %s", steps, err, want)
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
		if _, err := mistakesIn(planOf(steps)); err != nil {
			t.Errorf("%s\n%v", steps, err)
		}
	}
}

func FuzzCheck(f *testing.F) {
	names, _ := fs.Glob(plans.Files(), "*.yaml")
	for _, name := range names {
		if text, _ := fs.ReadFile(plans.Files(), name); !strings.HasPrefix(name, "kernelargs") {
			f.Add(string(text))
		}
	}
	for _, name := range []string{"edges/order", "edges/rectangles", "flags/host", "flags/views", "errors/copies", "errors/commands"} {
		text, _ := fs.ReadFile(plans.Files(), name+".yaml")
		f.Add(string(text))
	}
	f.Add(planOf("read: {from: image, want: {ramp: [1, 2], type: float3, ulp: 1}} ; {map: {object: buffer, as: m}, id: x, sync: none} ; wait: [x] ; unmap: m"))
	f.Add(planOf("kernel: {source: 'kernel void k() {}', global: [4, 2], local: [2, 2], defines: {A: 1}, args: [image, null, {type: int2, value: 1}, {sampler: {}}]}"))
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "file") {
			t.Skip("a fuzzed plan must not read this machine's files")
		}
		mistakes, err := mistakesIn(text)
		if err != nil && mistakes == nil {
			t.Errorf("a mistake with no position: %v", err)
		}
		for _, m := range mistakes {
			if !strings.HasPrefix(m.Annotated(), "p.yaml:") {
				t.Errorf("a mistake with no position: %v", m)
			}
		}
	})
}
