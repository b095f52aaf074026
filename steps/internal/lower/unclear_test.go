package lower_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/plantest"
	"github.com/clplan/clplan/steps/internal/record"
)

// A step that starts with ? must be marked as unclear, and no other may be.
func TestWhichStepsAreUnclear(t *testing.T) {
	const array = "create-image: {name: array, type: 1d-array, size: [8, 4], format: RGBA/UNSIGNED_INT8, data: pattern} ; "
	const mixed = array + "?copy: {from: array, to: image, region: [8, 2]} ; "
	const pending = "{copy: {from: buffer, to: host, size: 64}, sync: none} ; "
	for _, steps := range []string{
		mixed + "?verify: {object: image} ; ?read: {from: image} ; ?map-read: {from: image} ; ?kernel-read-verify: {from: image}",
		mixed + "verify: {object: array} ; read: {from: image, origin: [0, 2]} ; verify: {object: buffer}",
		mixed + "copy: {from: image, to: buffer} ; ?read: {from: buffer, offset: 63} ; read: {from: buffer, offset: 64}",
		mixed + "write: {to: image, region: [8, 1]} ; ?verify: {object: image} ; fill: {to: image, origin: [0, 1]} ; verify: {object: image}",
		mixed + "kernel-write: {to: image} ; verify: {object: image}",
		mixed + "copy: {from: image, to: host} ; create-buffer: {name: b, size: 128, flags: COPY_HOST_PTR, host: host} ; ?verify: {object: b}",
		array + "copy: {from: array, to: image, from-origin: [0, 3]} ; copy: {from: array, to: buffer} ; verify: {object: image}",
		array + "?read: {from: array, pitch: [32, 64]} ; read: {from: array, pitch: 64} ; read: {from: array, region: [8, 1], pitch: [32, 64]}",
		array + "?write: {to: array, pitch: [0, 64]} ; ?verify: {object: array}",
		array + "?copy: {from: array, to: host, region: [8, 2], pitch: [32, 64]} ; ?read: {from: host, offset: 32, size: 1}",
		pending + "?copy: {from: host, to: blank} ; ?verify: {object: blank} ; verify: {object: host}",
		pending + "copy: {from: host, to: blank, from-offset: 64} ; verify: {object: blank, size: 64}",
		pending + "finish: default ; copy: {from: host, to: blank} ; verify: {object: blank}",
		array + "{copy: {from: array, to: image, region: [9, 2]}, expect: {error: INVALID_VALUE}} ; verify: {object: image}",
	} {
		var want, got []int
		text := plantest.WithObjects(steps)
		for i, line := range strings.Split(text, "\n") {
			if strings.Contains(line, "?") {
				want = append(want, i+1)
			}
		}
		commands, err := plantest.Commands(t, device.Nominal()[0], strings.ReplaceAll(text, "?", ""))
		for _, c := range commands {
			if c.Step.Unclear != "" && !slices.Contains(got, c.Step.Pos.Line) {
				got = append(got, c.Step.Pos.Line)
			}
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s\nlines %v are unclear, want %v; error: %v", steps, got, want, err)
		}
	}
}

func TestMissingPaddingExcusesOnlyOneRefusal(t *testing.T) {
	for _, c := range []struct {
		pitch   string
		finding report.Finding
		unclear bool
	}{
		{"65", report.Finding{Kind: report.KindWrongStatus, Code: "CL_INVALID_VALUE"}, true},
		{"64", report.Finding{Kind: report.KindWrongStatus, Code: "CL_INVALID_VALUE"}, false},
		{"65", report.Finding{Kind: report.KindWrongStatus, Code: "CL_MEM_COPY_OVERLAP"}, false},
		{"65", report.Finding{Kind: report.KindWrongData}, false},
	} {
		commands, err := plantest.Commands(t, device.Nominal()[0], plantest.WithObjects("read: {from: buffer, region: [1, 2], from-pitch: "+c.pitch+"}"))
		if err != nil {
			t.Fatal(err)
		}
		read := commands[slices.IndexFunc(commands, func(c command.Command) bool { return c.Step.Verb == "read" })]
		result := report.Case{Status: report.Pass}
		record.New(&result, func() {}).Conclude(read.Step, c.finding)
		if (result.Findings[0].Unclear != "") != c.unclear {
			t.Errorf("pitch %s, %s %s: %+v", c.pitch, c.finding.Kind, c.finding.Code, result.Findings[0])
		}
	}
}
