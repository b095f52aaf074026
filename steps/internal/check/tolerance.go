package check

import (
	"math"

	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// Tolerance lets numbers be off. Meeting any one of its bounds is enough.
type Tolerance struct {
	// ULP counts representable floats.
	ULP uint64
	// Abs is an amount, and Rel a fraction of the wanted number.
	Abs, Rel float64
}

// near reports whether two unequal numbers of type t are within the tolerance.
func (tolerance Tolerance) near(t data.Type, wantBits, gotBits uint64) bool {
	switch {
	case tolerance == Tolerance{}:
		return false
	case t.Class == data.Float:
		return tolerance.nearFloats(t, wantBits, gotBits)
	}
	// With its sign bit flipped, a signed number counts up from the lowest one.
	var zero uint64
	if t.Class == data.Signed {
		zero = signBit(t)
	}
	want := wantBits ^ zero
	allowed := tolerance.around(float64(distance(want, zero)))
	// Large integers do not fit a float64, so the distance stays an integer.
	return allowed >= 1<<64 || distance(want, gotBits^zero) <= uint64(allowed)
}

func (tolerance Tolerance) nearFloats(t data.Type, wantBits, gotBits uint64) bool {
	want := t.ToFloat(wantBits)
	got := t.ToFloat(gotBits)
	if math.IsNaN(want) || math.IsNaN(got) || math.IsInf(want, 0) || math.IsInf(got, 0) {
		return math.IsNaN(want) && math.IsNaN(got)
	}
	return floatsApart(t, wantBits, gotBits) <= tolerance.ULP || math.Abs(want-got) <= tolerance.around(math.Abs(want))
}

// around is how far a number of this magnitude may be off.
func (tolerance Tolerance) around(magnitude float64) float64 {
	return max(tolerance.Abs, tolerance.Rel*magnitude)
}

func signBit(t data.Type) uint64 { return 1 << (8*t.ScalarSize - 1) }

func distance(a, b uint64) uint64 { return max(a, b) - min(a, b) }

// ToPoison is what to give Poison. That is the wanted content, unless its opposite
// could pass too, as -1 does for 0. Then it is the opposite of a number far from the first.
func (w Want) ToPoison() shadow.Content {
	if w.Tolerance == (Tolerance{}) {
		return w.Content
	}
	t := w.Type
	number := make([]byte, t.ScalarSize)
	w.Content.Fill(number, 0)
	first := t.Lane(number, 0)
	allBits := signBit(t) | (signBit(t) - 1)
	far := first ^ signBit(t)
	if t.Class == data.Float {
		if !w.near(t, first, first^allBits) {
			return w.Content
		}
		far = allBits // a NaN
	}
	return shadow.Of(data.Repeat(t.Encode([]uint64{^far})), w.Content.Size())
}
