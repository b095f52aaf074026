package shadow

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/clplan/clplan/steps/internal/data"
)

// flat is the plain way to keep a shadow: every byte, with -1 for unknown.
type flat []int

// offsets lists a span's bytes without its methods.
func offsets(s Span) (all []int64) {
	for z := range s.Slices {
		for y := range s.Rows {
			for x := range s.Width {
				all = append(all, s.Offset+z*s.SlicePitch+y*s.Pitch+x)
			}
		}
	}
	return all
}

func (f flat) read(span Span) (packed flat) {
	for _, offset := range offsets(span) {
		packed = append(packed, f[offset])
	}
	return packed
}

func (f flat) write(span Span, packed flat) {
	for i, offset := range offsets(span) {
		f[offset] = packed[i]
	}
}

func read(t rapid.TB, store *Store, span Span) Content {
	content, err := store.Read(span)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// flatten fills twice, since only an unknown byte keeps what was there.
func flatten(c Content) flat {
	low, high := make([]byte, c.Size()), bytes.Repeat([]byte{0xFF}, int(c.Size()))
	c.Fill(low, 0)
	c.Fill(high, 0)
	f := make(flat, len(low))
	for i := range f {
		if f[i] = int(low[i]); low[i] != high[i] {
			f[i] = -1
		}
	}
	return f
}

const storeSize = 300

func drawSpan(t *rapid.T, shape Span) Span {
	span := shape
	span.Pitch = rapid.Int64Range(span.Width, storeSize/span.Lines()).Draw(t, "pitch")
	span.SlicePitch = rapid.Int64Range(span.Pitch*span.Rows, storeSize/span.Slices).Draw(t, "slice pitch")
	span.Offset = rapid.Int64Range(0, storeSize-span.End()).Draw(t, "offset")
	return span
}

func drawShape(t *rapid.T) Span {
	shape := Span{Rows: rapid.Int64Range(1, 6).Draw(t, "rows"), Slices: rapid.Int64Range(1, 4).Draw(t, "slices")}
	shape.Width = rapid.Int64Range(1, storeSize/shape.Lines()).Draw(t, "width")
	return shape
}

func TestSpansAgreeWithTheirBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := drawSpan(t, drawShape(t)), drawSpan(t, drawShape(t))
		inA, shared := offsets(a), 0
		for offset := range int64(storeSize) {
			index, inside := a.Index(offset)
			if want := slices.Index(inA, offset); inside != (want >= 0) || inside && (index != int64(want) || a.At(index) != offset) {
				t.Fatalf("byte %d of %+v has index %d (%v), want %d", offset, a, index, inside, want)
			}
			if inside && slices.Contains(offsets(b), offset) {
				shared++
			}
		}
		if !slices.Equal(offsets(a.Joined()), inA) || a.Overlaps(b) != (shared > 0) || a.Contains(b) != (int64(shared) == b.Size()) {
			t.Fatalf("%+v and %+v share %d bytes", a, b, shared)
		}
	})
}

func TestStoreAgreesWithFlatArray(t *testing.T) {
	sources := []data.Source{nil, data.Pattern{Key: 1}, data.Pattern{Key: 2}, data.Repeat([]byte{1, 2, 3}), data.IntRamp(data.Byte, 5, 7)}
	rapid.Check(t, func(t *rapid.T) {
		stores := []*Store{NewStore(storeSize), NewStore(storeSize)}
		flats := []flat{slices.Repeat(flat{-1}, storeSize), slices.Repeat(flat{-1}, storeSize)}
		pick := func() int { return rapid.IntRange(0, 1).Draw(t, "store") }
		write := func(i int, span Span, content Content, packed flat) {
			if err := stores[i].Write(span, content); err != nil {
				t.Fatal(err)
			}
			flats[i].write(span, packed)
		}
		fresh := func(size int64) (Content, flat) {
			source, packed, filled := rapid.SampledFrom(sources).Draw(t, "source"), slices.Repeat(flat{-1}, int(size)), make([]byte, size)
			if source != nil {
				source.Fill(filled, 0)
				for i, b := range filled {
					packed[i] = int(b)
				}
			}
			return Of(source, size), packed
		}
		t.Repeat(map[string]func(*rapid.T){
			"write": func(t *rapid.T) {
				shape := drawShape(t)
				content, packed := fresh(shape.Size())
				write(pick(), drawSpan(t, shape), content, packed)
			},
			"copy": func(t *rapid.T) {
				shape := drawShape(t)
				from, source, target := pick(), drawSpan(t, shape), drawSpan(t, shape)
				if rapid.Bool().Draw(t, "to a buffer") {
					target = drawSpan(t, Stretch(0, shape.Size()))
				}
				write(pick(), target, read(t, stores[from], source), flats[from].read(source))
			},
			"learn": func(t *rapid.T) {
				shape := drawShape(t)
				i, span := pick(), drawSpan(t, shape)
				content, packed := fresh(span.Size())
				for at, known := range flats[i].read(span) {
					if known >= 0 {
						packed[at] = known
					}
				}
				write(i, span, read(t, stores[i], span).Or(content), packed)
			},
			"check": func(t *rapid.T) {
				shape := drawShape(t)
				i, span := pick(), drawSpan(t, shape)
				checkAgainst(t, read(t, stores[i], span), flats[i].read(span), span)
			},
			"": func(t *rapid.T) {
				for i, store := range stores {
					if got := flatten(slices.Concat(store.pages...)); !slices.Equal(got, flats[i]) {
						t.Fatalf("store %d holds\n%v, want\n%v", i, got, flats[i])
					}
					if joined := Content(nil).extend(slices.Concat(store.pages...), 0, storeSize); len(joined) != store.Runs() {
						t.Fatalf("store %d has runs that could be joined: %v", i, slices.Concat(store.pages...))
					}
				}
			},
		})
	})
}

func checkAgainst(t *rapid.T, content Content, want flat, shape Span) {
	if offset, found := content.FirstUnknown(); found != slices.Contains(want, -1) || found && offset != int64(slices.Index(want, -1)) {
		t.Fatalf("first unknown byte at %d (%v) in %v", offset, found, want)
	}
	got := make([]byte, len(want))
	for i, b := range want {
		got[i] = byte(b)
	}
	if content.Equal(got, 0) == slices.Contains(want, -1) {
		t.Fatalf("Equal is wrong about %v", want)
	}
	if rows, strided := content.AsRows(shape); strided {
		for y := range shape.Lines() {
			if !rows.Source.Equal(got[y*shape.Width:][:shape.Width], rows.Position+y%shape.Rows*rows.Stride+y/shape.Rows*rows.SliceStride) {
				t.Fatalf("row %d is not %+v", y, rows)
			}
		}
	}
	if got[rapid.IntRange(0, len(got)-1).Draw(t, "spoiled")] ^= 1; content.Equal(got, 0) {
		t.Fatal("Equal passed a wrong bit")
	}
}

func TestColumnOfHugeImageIsSmall(t *testing.T) {
	const side, pitch = 32768, 2 * 32768
	store := NewStore(side * pitch)
	column := Span{Offset: pitch - 32, Width: 32, Rows: side, Pitch: pitch, Slices: 1}
	if err := store.Write(column, Of(data.Pattern{Key: 1}, column.Size())); err != nil {
		t.Fatal(err)
	}
	if store.Runs() != 2*side || len(read(t, store, column)) != 1 {
		t.Errorf("%d runs, and %d in the column", store.Runs(), len(read(t, store, column)))
	}
}

func TestRunsAreCapped(t *testing.T) {
	comb := Span{Width: 1, Rows: MaxRuns, Pitch: 2, Slices: 1}
	store := NewStore(2 * MaxRuns)
	if err := store.Write(comb, Of(data.Pattern{}, comb.Size())); !errors.Is(err, ErrFragmented) || store.Runs() != 1 {
		t.Errorf("error %v, leaving %d runs", err, store.Runs())
	}
}
