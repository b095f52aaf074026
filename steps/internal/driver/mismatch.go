package driver

import (
	"fmt"
	"strings"

	"github.com/clplan/clplan/kernels"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
)

// describeComparison words what a check on the host found, or returns nil if it passed.
func describeComparison(k command.Check, c *check.Comparison) *report.Finding {
	if c.Passed() {
		return nil
	}
	object := k.Shown.Object
	finding := &report.Finding{}
	switch {
	case k.Want.Content == nil:
		finding.Message = fmt.Sprintf("the CRC-32 of %s is %08x, not %08x", object.Name, c.CRC32, k.Want.CRC32)
	case c.Wrong == 0:
		finding.Message = fmt.Sprintf("%s was wrong at first and right a moment later: it was still being written", object.Name)
	default:
		noun, show := "bytes", hexBytes
		if k.Want.Type.Size() > 1 || k.Want.Type.Class != data.Unsigned {
			noun, show = "values", func(b []byte) string { return lanes(k.Want.Type, b[:c.Unit], k.Want.Type.Show) }
		} else if object.HasPixels() {
			show = func(b []byte) string { return hexChannels(object.Format.ChannelSize(), b[:c.Unit]) }
		}
		if object.HasPixels() && c.Unit == object.Unit() {
			noun = "pixels"
		}
		finding.Mismatch = &report.Mismatch{
			Wrong: c.Wrong, Total: k.Shown.Size() / c.Unit, First: k.Shown.Locate(c.First), Want: show(c.Wanted), Got: show(c.Got),
		}
		finding.Message = countWrong(finding.Mismatch, noun, object)
	}
	if c.AsModelled && !c.Unsteady {
		finding.Message += "; it holds what the plan's own steps put there, so suspect the want, not the driver"
	}
	return finding
}

// describeTally words what a check kernel found, or returns nil if it passed.
func describeTally(t command.Tally, r kernels.Result) *report.Finding {
	object, repeats := t.At.Object, t.Passes*t.Launches
	noun, total := fmt.Sprintf("%d-byte pieces", t.Unit), t.At.Size()/t.Unit*repeats
	show := func(b []byte) string { return hexBytes(b[:t.Unit]) }
	switch {
	case object.HasPixels():
		noun, show = "pixels", func(b []byte) string { return colour(object.Format.ChannelSize(), b) }
	case t.Unit == 1:
		noun = "bytes"
	}
	if repeats > 1 {
		noun += fmt.Sprintf(" (each read %d times)", repeats)
	}
	switch {
	case r.Nonce != t.Nonce:
		return &report.Finding{Message: "the check kernel left no trace of having run, or its result was not read back"}
	case r.Mismatch:
		m := &report.Mismatch{Wrong: int64(r.Wrong), Total: total, First: t.At.Locate(int64(r.First) * t.Unit), Want: "unknown", Got: "unknown"}
		if r.Got != nil {
			m.Want, m.Got = show(r.Want), show(r.Got)
		}
		return &report.Finding{Message: countWrong(m, noun, object), Mismatch: m}
	case r.Checked != uint32(total):
		return &report.Finding{Message: fmt.Sprintf("the check kernel went over %d %s of %s, not %d", r.Checked, noun, object.Name, total)}
	}
	return nil
}

func countWrong(m *report.Mismatch, noun string, object *command.Object) string {
	return fmt.Sprintf("wrong data in %d of %d %s of %s", m.Wrong, m.Total, noun, object.Name)
}

func hexBytes(b []byte) string { return fmt.Sprintf("% x", b) }

func hexChannels(size int64, pixel []byte) string {
	return lanes(data.Type{ScalarSize: size}, pixel, func(bits uint64) string { return fmt.Sprintf("%0*x", 2*size, bits) })
}

// colour shows the four words that a kernel saw, as wide as the image's channels if they fit.
func colour(channelSize int64, words []byte) string {
	return lanes(data.Type{ScalarSize: 4}, words, func(bits uint64) string { return fmt.Sprintf("%0*x", 2*channelSize, bits) })
}

func lanes(t data.Type, element []byte, show func(uint64) string) string {
	var parts []string
	for lane := range int64(len(element)) / t.ScalarSize {
		if t.Lanes != 3 || lane%4 != 3 {
			parts = append(parts, show(t.Lane(element, lane)))
		}
	}
	return strings.Join(parts, " ")
}
