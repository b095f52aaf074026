package verbs_test

import (
	"testing"

	"github.com/clplan/clplan/steps/internal/plantest"
)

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
		"read: {from: buffer, want: {value: 1, ulp: 1}}":            "ulp is for floats",
		"kernel-read-verify: {from: buffer, want: {crc32: 1}}":      "a kernel compares exact bytes",
		"{write: {to: host}, id: x}":                                "no event to name",
		"{write: {to: buffer}, id: sent} ; wait: [snet]":            `unknown event name "snet"; did you mean "sent"?`,
		"create-host: {name: buffer, size: 1}":                      "already in use, since line 3",
		"create-queue: {name: q, device: 1}":                        "add requires: {devices: 2}",
		"create-host: {name: h, size: 100000GiB}":                   "and this machine has",
		"{flush: default, repeat: 10000000}":                        "more than 10000000 executions",
		"{write: {to: buffer, size: 1}, sync: none, repeat: 10001}": "more than 10000 commands would be pending",
	} {
		plantest.MustRefuseLast(t, steps, want)
	}
}
