package lower_test

import (
	"strings"
	"testing"

	"github.com/clplan/clplan/steps/internal/plantest"
)

// onThreads is a step with a thread for each list of steps.
func onThreads(lists ...string) string { return "threads: [[" + strings.Join(lists, "], [") + "]]" }

const (
	writeBuffer = "{write: {to: buffer}}"
	readBuffer  = "{read: {from: buffer}}"
	writeStart  = "{write: {to: buffer, size: 64}}"
	withGate    = "create-event: gate ; "
)

func TestWhatThreadsMayNotDo(t *testing.T) {
	const shared = "on thread 1; threads may share only memory that none of them writes"
	const whole = "its own object or sub-buffer"
	for steps, want := range map[string]string{
		onThreads(writeBuffer, readBuffer):                                                shared,
		onThreads(readBuffer, "", writeBuffer):                                            shared,
		onThreads(writeBuffer+", {finish: default}", "{finish: default}, "+writeBuffer):   shared,
		onThreads("{write: {to: host, size: 9}}", "{read: {from: host, offset: 8}}"):      shared,
		onThreads("{create-buffer: {name: v, of: buffer}}, {write: {to: v}}", readBuffer): shared,
		onThreads("{migrate: {objects: buffer}}", readBuffer):                             shared,
		onThreads(writeStart, "{write: {to: buffer, offset: 64}, queue: other}"):          whole,
		onThreads(writeStart, "{map-read: {from: buffer, offset: 64}}"):                   "buffer is also used",
		onThreads("{map-read: {from: buffer, offset: 64}}", writeStart):                   "buffer is also used",
		onThreads("{read: {from: buffer}, id: r}", "{wait: r}"):                           `unknown event name "r"`,
		onThreads(readBuffer, "{release: buffer}"):                                        "only what it has made",
		onThreads("{release: other}"):                                                     "only what it has made",
		"map: {object: buffer, as: m} ; " + onThreads("{unmap: m}"):                       "only what it has made",
		"{marker: other, id: m} ; " + onThreads("{marker: other, id: m}"):                 "only what it has made",
		onThreads("{marker: other, id: m}, {callback: {on: m}}"):                          "neither register a callback",
		onThreads("{kernel: {source: 'kernel void k() {}', global: 1, prints: x}}"):       "one stream",
		onThreads("{create-event: e}"):                                                    "create it before",
		onThreads("{overlap: {device: [" + readBuffer + "]}}"):                            "cannot hold an overlap",
		onThreads("{" + onThreads("") + "}"):                                              "cannot start threads",
		"overlap: {device: [], host: [{" + onThreads("") + "}]}":                          "cannot hold threads",
		"threads: []": "from 1 to 64",
		onThreads("{read: {from: buffer}, expect: {error: [SUCCESS, INVALID_VALUE]}}"):      "but not both",
		onThreads("{read: {from: buffer}, expect: {min-rate: 1MB/s}}"):                      "it ran on a thread",
		onThreads("{flush: other, repeat: 300000}"):                                         "too long",
		withGate + onThreads("{wait: gate}", "{set-event: gate}"):                           "would wait for ever",
		withGate + onThreads("{marker: other, wait-for: gate, sync: none}"):                 "would wait for ever",
		withGate + "{marker: other, wait-for: gate, sync: none} ; " + onThreads(""):         "would wait for ever",
		withGate + onThreads("{finish: other}, {set-event: gate}", "{marker: other}"):       "each thread needs its own",
		withGate + onThreads("{set-event: gate}", "{set-event: gate, expect: {error: -1}}"): "may not have set",
		withGate + onThreads("{create-queue: {name: q}}, {release: q}"):                     "a release is undefined",
	} {
		plantest.MustRefuseLast(t, steps, want)
	}
}

func TestWhatThreadsMayDo(t *testing.T) {
	for _, steps := range []string{
		onThreads(readBuffer, "{map-read: {from: buffer}, queue: other}"),
		onThreads(writeStart, "{write: {to: buffer, offset: 64}}") + " ; read: {from: buffer}",
		onThreads("{write: {to: host, size: 8}}", "{read: {from: host, offset: 8}}"),
		"{write: {to: buffer}, sync: none} ; " + onThreads("{read: {from: buffer}, queue: other}"),
		onThreads("{write: {to: buffer}, sync: none}") + " ; {read: {from: buffer}, queue: other}",
		onThreads(writeBuffer) + " ; " + onThreads("", writeBuffer),
		withGate + onThreads("{marker: default}, {set-event: gate}", "{marker: other, wait-for: gate}"),
	} {
		if _, err := plantest.Mistakes(plantest.WithObjects(steps)); err != nil {
			t.Errorf("%s: %v", steps, err)
		}
	}
}
