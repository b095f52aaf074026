package check

import (
	"math"

	"github.com/clplan/clplan/steps/internal/data"
)

// Distance is how far the wrong numbers are from the wanted ones, at most.
type Distance struct {
	// Steps counts representable values: ulp for floats, and units for integers.
	Steps uint64
	// Abs is for floats. NotFinite is set if a NaN or an infinity stood against another number.
	Abs       float64
	NotFinite bool
}

func (d *Distance) add(t data.Type, wanted, seen []byte) {
	for lane := range int64(len(seen)) / t.ScalarSize {
		want := t.Lane(wanted, lane)
		got := t.Lane(seen, lane)
		switch {
		case want == got || t.IsPadding(lane):
		case t.Class == data.Float:
			d.addFloats(t, want, got)
		case t.Class == data.Signed:
			d.Steps = max(d.Steps, distance(want^signBit(t), got^signBit(t)))
		default:
			d.Steps = max(d.Steps, distance(want, got))
		}
	}
}

func (d *Distance) addFloats(t data.Type, wantBits, gotBits uint64) {
	want := t.ToFloat(wantBits)
	got := t.ToFloat(gotBits)
	if gap := math.Abs(want - got); gap <= math.MaxFloat64 {
		d.Abs = max(d.Abs, gap)
		d.Steps = max(d.Steps, floatsApart(t, wantBits, gotBits))
	} else if !math.IsNaN(want) || !math.IsNaN(got) {
		d.NotFinite = true
	}
}

// floatsApart counts in ulp. Without its sign, a float's bits count the floats between it and zero.
func floatsApart(t data.Type, a, b uint64) uint64 {
	sign := signBit(t)
	if (a^b)&sign != 0 {
		return a&^sign + b&^sign
	}
	return distance(a&^sign, b&^sign)
}

// Accepts reports whether a scalar may stand for the wanted one. Any NaN may stand for any other.
func (tolerance Tolerance) Accepts(t data.Type, wanted, seen []byte) bool {
	want := t.Lane(wanted, 0)
	got := t.Lane(seen, 0)
	return want == got || t.Class == data.Float && tolerance.nearFloats(t, want, got) || tolerance.near(t, want, got)
}
