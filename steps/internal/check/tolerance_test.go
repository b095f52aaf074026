package check

import (
	"math"
	"testing"

	"github.com/clplan/clplan/steps/internal/data"
)

func TestIntegersNeitherWrapNorRound(t *testing.T) {
	char := data.Type{Class: data.Signed, ScalarSize: 1, Lanes: 1}
	long := data.Type{Class: data.Signed, ScalarSize: 8, Lanes: 1}
	ulong := data.Type{Class: data.Unsigned, ScalarSize: 8, Lanes: 1}
	for _, c := range []struct {
		t         data.Type
		tolerance Tolerance
		want, got uint64
		near      bool
	}{
		{data.Byte, Tolerance{Abs: 1}, 127, 128, true},
		{data.Byte, Tolerance{Abs: 1}, 0, 255, false},
		{data.Byte, Tolerance{Abs: 0.9}, 1, 2, false},
		{char, Tolerance{Abs: 1}, 0, 0xFF, true},
		{char, Tolerance{Abs: 1}, 0x7F, 0x80, false},
		{char, Tolerance{Rel: 0.5}, 0x80, 0xC0, true},
		{char, Tolerance{Rel: 0.5}, 0xC0, 0x80, false},
		{ulong, Tolerance{Abs: 1}, math.MaxUint64, math.MaxUint64 - 1, true},
		{ulong, Tolerance{Abs: 1}, math.MaxUint64, math.MaxUint64 - 2, false},
		{long, Tolerance{Abs: 1e19}, 1 << 63, math.MaxInt64, false},
		{long, Tolerance{Abs: 1e20}, 1 << 63, math.MaxInt64, true},
	} {
		if c.tolerance.near(c.t, c.want, c.got) != c.near {
			t.Errorf("%+v", c)
		}
	}
}
