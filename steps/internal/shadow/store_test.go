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

func (f flat) read(span Span) (packed flat) {
	for y := range span.Rows {
		packed = append(packed, f[span.Offset+y*span.Pitch:][:span.Width]...)
	}
	return packed
}

func (f flat) write(span Span, packed flat) {
	for y := range span.Rows {
		copy(f[span.Offset+y*span.Pitch:], packed[y*span.Width:][:span.Width])
	}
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

func drawSpan(t *rapid.T, width, rows int64) Span {
	span := Span{Width: width, Rows: rows, Pitch: rapid.Int64Range(width, storeSize/rows).Draw(t, "pitch")}
	span.Offset = rapid.Int64Range(0, storeSize-span.End()).Draw(t, "offset")
	return span
}

func drawShape(t *rapid.T) (width, rows int64) {
	rows = rapid.Int64Range(1, 12).Draw(t, "rows")
	return rapid.Int64Range(1, storeSize/rows).Draw(t, "width"), rows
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
				width, rows := drawShape(t)
				content, packed := fresh(width * rows)
				write(pick(), drawSpan(t, width, rows), content, packed)
			},
			"copy": func(t *rapid.T) {
				width, rows := drawShape(t)
				from, source, target := pick(), drawSpan(t, width, rows), drawSpan(t, width, rows)
				if rapid.Bool().Draw(t, "to a buffer") {
					target = drawSpan(t, width*rows, 1)
				}
				write(pick(), target, stores[from].Read(source), flats[from].read(source))
			},
			"learn": func(t *rapid.T) {
				width, rows := drawShape(t)
				i, span := pick(), drawSpan(t, width, rows)
				content, packed := fresh(span.Size())
				for at, known := range flats[i].read(span) {
					if known >= 0 {
						packed[at] = known
					}
				}
				write(i, span, stores[i].Read(span).Or(content), packed)
			},
			"check": func(t *rapid.T) {
				width, rows := drawShape(t)
				i, span := pick(), drawSpan(t, width, rows)
				checkAgainst(t, stores[i].Read(span), flats[i].read(span), width)
			},
			"": func(t *rapid.T) {
				for i, store := range stores {
					if got := flatten(store.content); !slices.Equal(got, flats[i]) {
						t.Fatalf("store %d holds\n%v, want\n%v", i, got, flats[i])
					}
					if joined := Content(nil).extend(store.content, 0, storeSize); len(joined) != len(store.content) {
						t.Fatalf("store %d has runs that could be joined: %v", i, store.content)
					}
				}
			},
		})
	})
}

func checkAgainst(t *rapid.T, content Content, want flat, width int64) {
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
	if rows, strided := content.AsRows(width); strided {
		for y := range int64(len(got)) / width {
			if !rows.Source.Equal(got[y*width:][:width], rows.Position+y*rows.Stride) {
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
	column := Span{Offset: pitch - 32, Width: 32, Rows: side, Pitch: pitch}
	if err := store.Write(column, Of(data.Pattern{Key: 1}, column.Size())); err != nil {
		t.Fatal(err)
	}
	if len(store.content) != 2*side || len(store.Read(column)) != 1 {
		t.Errorf("%d runs, and %d in the column", len(store.content), len(store.Read(column)))
	}
}

func TestRunsAreCapped(t *testing.T) {
	comb := Span{Width: 1, Rows: maxRuns, Pitch: 2}
	store := NewStore(2 * maxRuns)
	if err := store.Write(comb, Of(data.Pattern{}, comb.Size())); !errors.Is(err, ErrFragmented) || len(store.content) != 1 {
		t.Errorf("error %v, leaving %d runs", err, len(store.content))
	}
}
