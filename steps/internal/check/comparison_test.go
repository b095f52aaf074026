package check

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/shadow"
)

func TestErrorsAreCountedAndLocated(t *testing.T) {
	content, got := shadow.Of(data.Pattern{Key: 3}, 8*4*4), make([]byte, 8*4*4)
	content.Fill(got, 0)
	for _, at := range []int{(1*8+5)*4 + 1, (1*8+5)*4 + 2, (2*8 + 2) * 4} {
		got[at] ^= 1
	}
	c := New(Want{Content: content}, Layout{Unit: 4, Columns: 8, Rows: 4, SliceRows: 4})
	c.Add(got[:64], 0)
	c.Add(got[64:], 64)
	if c.Passed() || c.Wrong != 2 || c.Low != [3]int64{2, 1} || c.High != [3]int64{5, 2} || c.Samples[0].Element != 52 {
		t.Errorf("%+v", c.Errors)
	}
	if want := []string{"........", ".....#..", "..#.....", "........"}; !slices.Equal(c.Map(), want) {
		t.Errorf("the map is %q", c.Map())
	}
}

func TestLongRunsOfErrors(t *testing.T) {
	const columns, rows, first, end = 1000, 12, 2*1000 + 990, 9*1000 + 500
	content, got := shadow.Of(data.Pattern{Key: 3}, columns*rows), make([]byte, columns*rows)
	content.Fill(got, 0)
	Poison(got[first:end], content, first)
	c := New(Want{Content: content}, Layout{Unit: 1, Columns: columns, Rows: rows, SliceRows: 4})
	if c.Add(got, 0); c.Wrong != end-first || c.Low != [3]int64{} || c.High != [3]int64{999, 3, 2} {
		t.Errorf("%d are wrong, from %v to %v", c.Wrong, c.Low, c.High)
	}
	if lines := c.Map(); lines[2] != strings.Repeat(".", 47)+"+" || lines[3] != strings.Repeat("#", 48) || lines[9] != strings.Repeat("#", 24)+strings.Repeat(".", 24) {
		t.Errorf("the map is %q", lines)
	}
	late := 0
	for i, s := range c.Samples {
		if s.Element < first || s.Element >= end || i < FirstKept && s.Element != int64(first+i) {
			t.Errorf("sample %d is of byte %d", i, s.Element)
		}
		if s.Element > (first+end)/2 {
			late++
		}
	}
	if late < 100 || late > 150 {
		t.Errorf("%d of %d samples are from the second half", late, len(c.Samples))
	}
}

func TestPoisonLeavesNoByteRight(t *testing.T) {
	const size = 40000
	for _, source := range []data.Source{data.Pattern{Key: 1}, data.Repeat([]byte{0, 0xFF})} {
		content, memory := shadow.Of(source, size), make([]byte, size-3)
		Poison(memory, content, 3)
		c := New(Want{Content: content}, Layout{Unit: 1, Columns: size, Rows: 1, SliceRows: 1})
		if c.Add(memory, 3); c.Wrong != size-3 {
			t.Errorf("%d of %d bytes are wrong", c.Wrong, size-3)
		}
	}
}

// changing is wrong at the first look only, like memory that is still being written.
type changing struct{ data.Pattern }

func (changing) Equal([]byte, int64) bool { return false }

func TestDataThatBecomesRightStillFails(t *testing.T) {
	content, got := shadow.Of(changing{}, 16), make([]byte, 16)
	content.Fill(got, 0)
	c := New(Want{Content: content}, Layout{Unit: 1, Columns: 16, Rows: 1, SliceRows: 1})
	if c.Add(got, 0); c.Passed() {
		t.Error("it passed")
	}
}

func TestTolerances(t *testing.T) {
	float := data.Type{Name: "float", Class: data.Float, ScalarSize: 4, Lanes: 1}
	const ulp, tiny = 1.0 / (1 << 23), math.SmallestNonzeroFloat32
	for _, c := range []struct {
		want, got float64
		ulp       uint64
		abs       float64
		passes    bool
	}{
		{1, 1 + 2*ulp, 2, 0, true},
		{1, 1 + 3*ulp, 2, 0, false},
		{-tiny, tiny, 2, 0, true},
		{-tiny, tiny, 1, 0, false},
		{1, 1.25, 1, 0.25, true},
		{1, 0.5, 0, 0.25, false},
		{math.MaxFloat32, math.Inf(1), 5, 0, false},
		{1, math.NaN(), math.MaxInt64, 1e30, false},
		{0, math.Copysign(0, -1), 0, 0, false},
	} {
		encode := func(f float64) []byte { return float.Encode([]uint64{float.FromFloat(f)}) }
		comparison := New(Want{Content: shadow.Of(data.Repeat(encode(c.want)), 4), Type: float, Tolerance: Tolerance{ULP: c.ulp, Abs: c.abs}}, Layout{4, 1, 1, 1})
		if comparison.Add(encode(c.got), 0); comparison.Passed() != c.passes {
			t.Errorf("%+v", c)
		}
	}
}
