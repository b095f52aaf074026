// Package check compares bytes on the host with what they should be.
package check

import (
	"bytes"
	"crypto/subtle"
	"hash/crc32"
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

// Comparison checks data that arrives in pieces, in order.
type Comparison struct {
	want Want
	// Unit is the size of the elements that are counted: a pixel, a value or a byte.
	Unit int64
	// Wrong counts elements. First is the offset of the first, which held Got.
	Wrong, First int64
	Wanted, Got  []byte
	// Unsteady is set if bytes were wrong at one look and right at the next.
	Unsteady bool
	// AsModelled stays set while everything seen is what the shadow holds.
	AsModelled bool
	CRC32      uint32
}

// New starts a comparison in elements of unit bytes.
func New(want Want, unit int64) *Comparison {
	return &Comparison{want: want, Unit: unit, AsModelled: want.Modelled != nil}
}

// Passed reports whether everything added was right.
func (c *Comparison) Passed() bool {
	return c.Wrong == 0 && !c.Unsteady && (c.want.Content != nil || c.CRC32 == c.want.CRC32)
}

// Add checks whole elements that start at the given offset.
func (c *Comparison) Add(got []byte, offset int64) {
	if c.want.Content == nil {
		c.CRC32 = crc32.Update(c.CRC32, crc32.IEEETable, got)
		c.AsModelled = c.AsModelled && c.want.Modelled.Equal(got, offset)
		return
	}
	if c.want.Content.Equal(got, offset) {
		return
	}
	// The second look is at a copy, since a faulty driver may still be writing.
	const chunkSize = 64 << 10
	differed := false
	wanted, seen := make([]byte, min(len(got), chunkSize)), make([]byte, min(len(got), chunkSize))
	for chunk := range slices.Chunk(got, chunkSize) {
		n := copy(seen, chunk)
		if c.want.Content.Fill(wanted[:n], offset); !bytes.Equal(wanted[:n], seen[:n]) {
			differed = true
			c.AsModelled = c.AsModelled && c.want.Modelled.Equal(seen[:n], offset)
			c.count(wanted[:n], seen[:n], offset)
		}
		offset += int64(n)
	}
	c.Unsteady = c.Unsteady || !differed
}

func (c *Comparison) count(wanted, seen []byte, offset int64) {
	const bytesShown = 8
	for at := int64(0); at < int64(len(seen)); at += c.Unit {
		end := min(at+c.Unit, int64(len(seen)))
		if bytes.Equal(wanted[at:end], seen[at:end]) || c.tolerates(wanted[at:end], seen[at:end]) {
			continue
		}
		if c.Wrong++; c.Wrong == 1 {
			end = min(at+max(c.Unit, bytesShown), int64(len(seen)))
			c.First, c.Wanted, c.Got = offset+at, slices.Clone(wanted[at:end]), slices.Clone(seen[at:end])
		}
	}
}

// tolerates reports whether unequal elements differ only in padding or within the tolerance.
func (c *Comparison) tolerates(wanted, seen []byte) bool {
	t := c.want.Type
	if c.want.Exact() {
		return false
	}
	for lane := range int64(len(seen)) / t.ScalarSize {
		w, g := t.Lane(wanted, lane), t.Lane(seen, lane)
		if isPadding := t.Lanes == 3 && lane%4 == 3; !isPadding && w != g && !c.near(w, g) {
			return false
		}
	}
	return true
}

func (c *Comparison) near(wantBits, gotBits uint64) bool {
	t := c.want.Type
	if c.want.ULP == 0 && c.want.Abs == 0 {
		return false
	}
	want, got := t.ToFloat(wantBits), t.ToFloat(gotBits)
	if math.IsNaN(want) || math.IsNaN(got) || math.IsInf(want, 0) || math.IsInf(got, 0) {
		return math.IsNaN(want) && math.IsNaN(got)
	}
	// Without its sign, a float's bits count the floats between it and zero.
	sign := uint64(1) << (8*t.ScalarSize - 1)
	w, g := wantBits&^sign, gotBits&^sign
	apart := max(w, g) - min(w, g)
	if (wantBits^gotBits)&sign != 0 {
		apart = w + g
	}
	return apart <= c.want.ULP || math.Abs(want-got) <= c.want.Abs
}
