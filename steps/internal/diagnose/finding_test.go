package diagnose

import (
	"strings"
	"testing"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/pixel"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// findingOf checks a row of one-byte pixels, in which the plan wants one code everywhere.
func findingOf(format device.Format, modelled shadow.Content, wanted byte, got ...byte) report.Finding {
	size := int64(len(got))
	image := &command.Object{Name: "m", Kind: command.Image, Type: device.Image2D, Extent: [3]int64{size, 1, 1}, Format: pixel.Format{Format: format, Size: 1}}
	want := command.Expectation{
		Want:  check.Want{Content: shadow.Of(data.Repeat([]byte{wanted}), size), Type: data.Byte, Modelled: modelled},
		Check: &command.Event{Kind: command.Checked, At: image.Whole()},
	}
	comparison := check.New(want.Want, Layout(want))
	comparison.Add(got, 0)
	return Comparison(want, comparison, true)
}

func TestRoundingIsSuspectedOnlyWhereItCanBeTheCause(t *testing.T) {
	unorm := device.Format{Order: "R", Type: "UNORM_INT8"}
	snorm := device.Format{Order: "R", Type: "SNORM_INT8"}
	integer := device.Format{Order: "R", Type: "UNSIGNED_INT8"}
	byKernel := func(format device.Format) shadow.Content {
		return shadow.MadeBy(&shadow.Maker{Format: format, PixelSize: 1}, 2)
	}
	for name, c := range map[string]struct {
		finding   report.Finding
		suspected bool
	}{
		"one code off":       {findingOf(unorm, byKernel(unorm), 128, 127, 128), true},
		"across zero":        {findingOf(snorm, byKernel(snorm), 0, 0xFF, 1), true},
		"two codes off":      {findingOf(unorm, byKernel(unorm), 128, 127, 126), false},
		"wrapped around":     {findingOf(unorm, byKernel(unorm), 0, 0xFF, 0), false},
		"integers":           {findingOf(integer, byKernel(integer), 128, 127, 128), false},
		"written by a write": {findingOf(unorm, shadow.Of(data.Repeat([]byte{128}), 2), 128, 127, 128), false},
	} {
		if strings.Contains(c.finding.Message, "round either way") != c.suspected {
			t.Errorf("%s: %s", name, c.finding.Message)
		}
	}
}

func TestAWantThatContradictsThePlanIsSuspected(t *testing.T) {
	written := shadow.Of(data.Repeat([]byte{7}), 2)
	format := device.Format{Order: "R", Type: "UNSIGNED_INT8"}
	if finding := findingOf(format, written, 9, 7, 7); !strings.Contains(finding.Message, "suspect the want") {
		t.Errorf("the data is as written: %s", finding.Message)
	}
	if finding := findingOf(format, written, 9, 9, 8); finding.Message != "wrong data in 1 of 2 pixels of m" {
		t.Errorf("the data is not as written: %s", finding.Message)
	}
}
