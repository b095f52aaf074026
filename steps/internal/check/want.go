// Package check compares bytes on the host with what they should be.
package check

import (
	"bytes"
	"crypto/subtle"
	"math"
	"slices"

	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// Want is what a check expects: Content, or else a CRC-32.
type Want struct {
	Content shadow.Content
	CRC32   uint32
	// Type is the plan's own type for the data, if it gave one.
	Type data.Type
	// ULP and Abs let floats be off by so much. Meeting either is enough.
	ULP uint64
	Abs float64
	// Modelled is what the shadow holds, where the plan wants something of its own.
	Modelled shadow.Content
}

// Exact reports whether only one sequence of bytes can pass, and it is known.
func (w Want) Exact() bool { return w.Content != nil && w.ULP == 0 && w.Abs == 0 && w.Type.Lanes != 3 }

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

// Poison fills memory that is about to be read into with the opposite of what
// should arrive, so that no byte can pass without having been written.
func Poison(to []byte, want shadow.Content, offset int64) {
	const cached = 16 << 10
	for chunk := range slices.Chunk(to, cached) {
		if want == nil {
			clear(chunk)
		}
		want.Fill(chunk, offset)
		subtle.XORBytes(chunk, chunk, ones)
		offset += cached
	}
}

var ones = bytes.Repeat([]byte{0xFF}, 16<<10)

// tolerates reports whether unequal elements differ only in padding or within the tolerance.
func (w Want) tolerates(wanted, seen []byte) bool {
	t := w.Type
	if w.Exact() {
		return false
	}
	for lane := range int64(len(seen)) / t.ScalarSize {
		want, got := t.Lane(wanted, lane), t.Lane(seen, lane)
		if isPadding := t.Lanes == 3 && lane%4 == 3; !isPadding && want != got && !w.near(want, got) {
			return false
		}
	}
	return true
}

func (w Want) near(wantBits, gotBits uint64) bool {
	t := w.Type
	if w.ULP == 0 && w.Abs == 0 {
		return false
	}
	want, got := t.ToFloat(wantBits), t.ToFloat(gotBits)
	if math.IsNaN(want) || math.IsNaN(got) || math.IsInf(want, 0) || math.IsInf(got, 0) {
		return math.IsNaN(want) && math.IsNaN(got)
	}
	// Without its sign, a float's bits count the floats between it and zero.
	sign := uint64(1) << (8*t.ScalarSize - 1)
	a, b := wantBits&^sign, gotBits&^sign
	apart := max(a, b) - min(a, b)
	if (wantBits^gotBits)&sign != 0 {
		apart = a + b
	}
	return apart <= w.ULP || math.Abs(want-got) <= w.Abs
}
