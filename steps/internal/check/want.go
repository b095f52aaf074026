// Package check compares bytes on the host with what they should be.
package check

import (
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// Want is what a check expects: Content, or else a CRC-32.
type Want struct {
	Content shadow.Content
	CRC32   uint32
	// Type is the plan's own type for the data, if it gave one.
	Type data.Type
	Tolerance
	// MeasuresDistance asks for a Comparison's Distance, which takes time where much is wrong.
	MeasuresDistance bool
	// Modelled is what the shadow holds, where the plan wants something of its own.
	Modelled shadow.Content
}

// Exact reports whether only one sequence of bytes can pass, and it is known.
func (w Want) Exact() bool {
	return w.Content != nil && w.Tolerance == Tolerance{} && w.Type.Lanes != 3
}

// FirstUndefined finds a byte that would be compared, although the shadow says that it may hold anything.
func (w Want) FirstUndefined() (offset int64, found bool) {
	for _, run := range w.Modelled {
		if run.IsUndefined() && !w.isPadding(run) {
			return run.Offset, true
		}
	}
	return 0, false
}

// isPadding reports whether a run lies in the unused lane of a vector of three.
func (w Want) isPadding(run shadow.Run) bool {
	if w.Content == nil || w.Type.Lanes != 3 {
		return false
	}
	start := run.Offset % w.Type.Size()
	return start >= 3*w.Type.ScalarSize && start+run.Length <= w.Type.Size()
}

// tolerates reports whether unequal elements differ only in padding or within the tolerance.
func (w Want) tolerates(wanted, seen []byte) bool {
	t := w.Type
	if w.Exact() {
		return false
	}
	for lane := range int64(len(seen)) / t.ScalarSize {
		want := t.Lane(wanted, lane)
		got := t.Lane(seen, lane)
		if !t.IsPadding(lane) && want != got && !w.near(t, want, got) {
			return false
		}
	}
	return true
}

// near reports whether two floats are within the tolerance. Any NaN is near any other.
