package generate

import (
	"fmt"

	"github.com/clplan/clplan/steps/internal/edit"
)

func pick[T any](b *builder, choices ...T) T { return choices[b.IntN(len(choices))] }

func (b *builder) chance(percent int) bool { return b.IntN(100) < percent }

func (b *builder) between(least, most int64) int64 { return least + b.Int64N(most-least+1) }

// length is from 1 to most, and often at or beside a power of two.
func (b *builder) length(most int64) int64 {
	if near, fits := b.nearEdge(most); fits {
		return near
	}
	if near := int64(1)<<b.IntN(21) + b.between(-1, 1); near >= 1 && near <= most {
		return near
	}
	return b.between(1, most)
}

// start places a length within an extent, often against one end.
func (b *builder) start(extent, length int64) int64 {
	room := extent - length
	if near, fits := b.nearEdge(room); fits {
		return near
	}
	return pick(b, 0, room, min(1, room), b.between(0, room), b.between(0, room))
}

// apart places two stretches in one extent, often side by side.
func (b *builder) apart(extent, length int64) (int64, int64) {
	first := b.start(extent, 2*length)
	second := first + length + b.start(extent-first-length, length)
	if b.chance(50) {
		return second, first
	}
	return first, second
}

// padding is what a pitch has beyond the least, in steps of unit.
func (b *builder) padding(unit int64) int64 { return unit * pick[int64](b, 0, 1, 1, 2, 3, 7, 16) }

func roundUp(n, multiple int64) int64 { return (n + multiple - 1) / multiple * multiple }

func (b *builder) hex(bytes int64) edit.Node {
	text := ""
	for range bytes {
		text += fmt.Sprintf("%02x", b.IntN(256))
	}
	return edit.Map("hex", edit.Text(text))
}

// data is mostly null, which means a fresh pattern: nothing shows more.
func (b *builder) data(o *object) edit.Node {
	switch {
	case b.chance(88) || b.hasKernels && b.chance(50):
		return edit.Node{}
	case b.chance(40) || b.hasKernels:
		return edit.Map("value", edit.Int(b.between(0, 127)))
	case b.chance(50):
		return edit.Map("ramp", edit.Ints(b.between(0, 9), 1))
	case o.hasPixels():
		return edit.Map("random", edit.Ints(0, 100))
	}
	return b.hex(1)
}
