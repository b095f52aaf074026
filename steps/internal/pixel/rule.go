package pixel

import (
	"bytes"
	"encoding/binary"

	"github.com/clplan/clplan/steps/internal/data"
)

// Leeway is a set of ways in which a number's bits may change. export/c/data.c and kernels/buffer.cl have the same values.
type Leeway uint8

const (
	// AnyNaN lets a NaN become any other.
	AnyNaN Leeway = 1 << iota
	// FlushedDenormal lets a denormal become a zero of either sign.
	FlushedDenormal
	// EitherZero lets a zero change its sign.
	EitherZero
	// EitherMinusOne lets the two lowest SNORM codes, which both mean -1, stand for each other.
	EitherMinusOne
	// Reversed says that the wanted number may be the one that was flushed, since it was read back too.
	Reversed
)

// Rule says what may change in elements of Size bytes: the bits that are set
// in Padding, and each number of Lane bytes as far as Leeway allows.
type Rule struct {
	Size    int64
	Padding Pixel
	Lane    int64
	Leeway  Leeway
	// OfArithmetic is set if the leeway is that of a kernel's floats, and so only for a want of floats.
	OfArithmetic bool
}

// Rule is what an image of this format may change. converted is set if the
// pixels came as numbers, from a kernel or a fill.
func (f Format) Rule(converted bool) Rule {
	if f.Size == 0 {
		return Rule{}
	}
	rule := Rule{Size: f.Size, Lane: f.ChannelSize()}
	switch class := f.Class(); {
	case class == Snorm:
		// The Khronos conformance tests allow this in transfers too.
		rule.Leeway = EitherMinusOne
	case converted && (class == Half || class == Float):
		rule.Leeway = AnyNaN | FlushedDenormal
	}
	if !f.HasPadding() {
		return rule
	}
	copy(rule.Padding[:f.Size], bytes.Repeat([]byte{0xFF}, len(rule.Padding)))
	for _, field := range f.Fields() {
		for bit := field.Shift; bit < field.Shift+field.Bits; bit++ {
			rule.Padding[bit/8] &^= 1 << (bit % 8)
		}
	}
	return rule
}

// SpecialValueMask is what keeps a pattern clear of the codes that a conversion may change.
func (f Format) SpecialValueMask() data.SpecialValueMask {
	if class := f.Class(); class != Snorm && class != Half && class != Float {
		return 0
	}
	return data.SpecialValueMaskFor(f.ChannelSize())
}

func (r Rule) hasPadding() bool { return r.Padding != Pixel{} }

// IsStrict reports whether the rule lets nothing change.
func (r Rule) IsStrict() bool { return r.Leeway == 0 && !r.hasPadding() }

// infinities has the bits of a half's, a float's and a double's infinity, by their size.
var infinities = [...]uint64{2: 0x7C00, 4: 0x7F800000, 8: 0x7FF0000000000000}

// allows reports whether the bits got may stand for the number want.
func (r Rule) allows(want, got uint64) bool {
	sign := uint64(1) << (8*r.Lane - 1)
	infinity := infinities[r.Lane]
	wanted := want &^ sign
	seen := got &^ sign
	switch {
	case r.Leeway&EitherMinusOne != 0 && want&^1 == sign && got&^1 == sign:
		return true
	case wanted > infinity:
		return r.Leeway&AnyNaN != 0 && seen > infinity
	case wanted == 0 && r.Leeway&Reversed != 0 && r.Leeway&FlushedDenormal != 0:
		return seen&infinity == 0
	case wanted == 0:
		return r.Leeway&EitherZero != 0 && seen == 0
	}
	return r.Leeway&FlushedDenormal != 0 && wanted&infinity == 0 && seen == 0
}

// mayChange reports whether the rule lets a number change at all.
func (r Rule) mayChange(number uint64) bool {
	return r.allows(number, number) || r.allows(number, 0)
}

// allowsPart is allows for a number of which only the bytes got, from index at on, were seen.
func (r Rule) allowsPart(want, got []byte, at int64) bool {
	// If any bytes can complete an allowed number, the wanted ones can, or all zeros, or all ones.
	for _, rest := range []uint64{numberOf(want), 0, 1<<64 - 1} {
		var whole [8]byte
		binary.LittleEndian.PutUint64(whole[:], rest)
		copy(whole[at:], got)
		if r.allows(numberOf(want), numberOf(whole[:r.Lane])) {
			return true
		}
	}
	return false
}

func numberOf(lane []byte) uint64 {
	var wide [8]byte
	copy(wide[:], lane)
	return binary.LittleEndian.Uint64(wide[:])
}
