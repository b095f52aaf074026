// Package diagnose turns a failed check into words that a driver engineer can act on.
package diagnose

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/kernels"
)

const examplesShown = 4

// Layout is how a check of the place counts: in pixels, the want's values, or bytes.
func Layout(want command.Expectation) check.Layout {
	at := want.Check.At
	unit := max(want.Type.Size(), 1)
	if at.Object.HasPixels() && (want.Exact() || unit <= at.Object.Unit()) {
		unit = at.Object.Unit()
	}
	span := at.Span()
	return check.Layout{Unit: unit, Columns: max(span.Width/unit, 1), Rows: span.Lines(), SliceRows: span.Rows}
}

// Comparison describes a failed check on the host. poisoned says that the
// bytes were read into memory that held their opposite.
func Comparison(want command.Expectation, c *check.Comparison, poisoned bool) report.Finding {
	at := want.Check.At
	var finding report.Finding
	switch {
	case want.Against != nil && c.Wrong > 0:
		return difference(want, c)
	case want.Peer != nil && c.Wrong > 0:
		return disagreement(want, &c.Errors)
	case want.Content == nil:
		finding.Message = fmt.Sprintf("the CRC-32 of %s is %08x, not %08x", at.Object.Name, c.CRC32, want.CRC32)
	case c.Wrong == 0:
		finding.Message = fmt.Sprintf("%s was wrong at first and right a moment later: it was still being written", at.Object.Name)
	default:
		finding.Mismatch = mismatch(want, &c.Errors)
		finding.Message = countWrong(finding.Mismatch, at.Object)
		if mayBeRounding(want, &c.Errors) {
			finding.Message += "; those sampled are one code off, and a float within 0.1 of the middle of two codes may round either way, so check what the kernel writes"
		}
		if !c.AsModelled {
			finding.Mismatch.Diagnosis = explain(want, &c.Errors, poisoned)
		}
	}
	if c.AsModelled && !c.Unsteady {
		finding.Message += "; it holds what the plan's own steps put there, so suspect the want, not the driver"
	}
	finding.Message += inputNote(want.Modelled) + ProvingNote(want)
	return finding
}

func mismatch(want command.Expectation, e *check.Errors) *report.Mismatch {
	at := want.Check.At
	m := &report.Mismatch{Wrong: e.Wrong, Total: at.Size() / e.Unit, Unit: "bytes", Map: e.Map()}
	show := hexBytes
	if want.Type.Size() > 1 || want.Type.Class != data.Unsigned {
		m.Unit = "values"
		show = func(b []byte) string { return lanes(want.Type, b, want.Type.Show) }
	}
	if at.Object.HasPixels() && e.Unit == at.Object.Unit() {
		if m.Unit == "bytes" || want.Type.Size() > e.Unit {
			size := at.Object.Format.ChannelSize()
			show = func(b []byte) string { return hexChannels(size, size, b) }
		}
		m.Unit = "pixels"
	}
	for _, s := range e.Samples[:min(len(e.Samples), examplesShown)] {
		start := s.Element - s.Offset
		end := min(start+e.Unit, int64(len(s.Got)))
		m.Examples = append(m.Examples, report.Example{At: at.Locate(s.Element), Want: show(s.Want[start:end]), Got: show(s.Got[start:end])})
	}
	m.Low, m.High = corners(at, e.Unit, e.Low, e.High)
	m.Route, m.Since = route(want, e.Samples[0].Element)
	return m
}

// corners moves a box of elements into the object's own coordinates.
func corners(at command.Place, unit int64, low, high [3]int64) (from, to []int64) {
	width := at.Span().Width
	offset := func(point [3]int64) int64 { return (point[2]*at.Region[1]+point[1])*width + point[0]*unit }
	return at.Coordinates(min(offset(low), at.Size()-1)), at.Coordinates(min(offset(high)+unit, at.Size()) - 1)
}

// KernelPassed reports whether a check kernel ran in full and found nothing wrong.
func KernelPassed(t command.CheckKernelResult, r kernels.Result) bool {
	return r.Nonce == t.Nonce && !r.Mismatch && r.Checked == uint32(t.Reads())
}

// Kernel describes a failed check kernel. again is what the host then read from the same place, if it could.
func Kernel(t command.CheckKernelResult, r kernels.Result, again *check.Comparison) report.Finding {
	at := t.Want.Check.At
	switch {
	case r.Nonce != t.Nonce:
		return report.Finding{Message: "the check kernel left no trace of having run, or its result did not come back"}
	case !r.Mismatch:
		return report.Finding{Message: fmt.Sprintf("the check kernel made %d reads of %s, not %d: not all of its work was done", r.Checked, at.Object.Name, t.Reads())}
	case again != nil && again.Wrong > 0:
		return Comparison(t.Want, again, false) // the kernel saw it wrong too, so the read is not at fault
	}
	m := &report.Mismatch{Wrong: int64(r.Wrong), Total: t.Reads(), Unit: fmt.Sprintf("%d-byte pieces", t.Unit)}
	show := func(b []byte) string { return hexBytes(b[:t.Unit]) }
	if at.Object.HasPixels() {
		m.Unit = "pixels"
		show = func(b []byte) string { return asKernelSaw(at.Object.Format, b) }
	}
	if t.Passes*t.Launches > 1 {
		m.Unit = "reads of " + m.Unit
	}
	first := min(int64(r.First)*t.Unit, at.Size()-1)
	m.Examples = []report.Example{{At: at.Locate(first), Want: "unknown", Got: "unknown"}}
	if r.Got != nil {
		m.Examples[0].Want = show(r.Want)
		m.Examples[0].Got = show(r.Got)
	}
	m.Low, m.High = corners(at, t.Unit, r.Low, r.High)
	m.Route, m.Since = route(t.Want, first)
	if again != nil {
		m.Diagnosis = []string{"the host then read the right data, so it came late or only the kernel sees it wrong"}
	}
	if channel, found := absentChannel(at.Object, r); found {
		m.Diagnosis = []string{fmt.Sprintf("in the first pixel only channel %c is wrong, which the format does not store: "+
			"a kernel must read an absent colour as 0 and an absent alpha as 1", channel)}
	}
	return report.Finding{Message: countWrong(m, at.Object), Mismatch: m}
}

// absentChannel finds the one channel that a kernel saw wrong, if the image does not store it.
func absentChannel(image *command.Object, r kernels.Result) (channel byte, found bool) {
	var wrong []byte
	for i := 0; image.HasPixels() && i < len(r.Got); i += 4 {
		if !bytes.Equal(r.Want[i:i+4], r.Got[i:i+4]) {
			wrong = append(wrong, "RGBA"[i/4])
		}
	}
	if len(wrong) != 1 {
		return 0, false
	}
	_, stored := image.Format.Component(strings.IndexByte("RGBA", wrong[0]))
	return wrong[0], !stored
}

func countWrong(m *report.Mismatch, object *command.Object) string {
	return fmt.Sprintf("wrong data in %d of %d %s of %s", m.Wrong, m.Total, m.Unit, object.Name)
}
