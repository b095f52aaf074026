// Package shadow tracks what every byte of memory should hold, as runs that
// point into sources rather than as a second copy.
package shadow

import (
	"iter"
	"sort"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/data"
)

// Run says that Length bytes from Offset hold Source from Position on. With no
// Source, nothing is known of them: they are what a Maker left, or else undefined.
type Run struct {
	Offset, Length int64
	Source         data.Source
	Position       int64
	Maker          *Maker
}

// Maker is a launch of a plan's own kernel. A plan may say what it wrote, which clplan cannot know.
type Maker struct {
	Source, Options string
	Device          int
	// TakesFloatImage is set if it may have read an image of floats.
	TakesFloatImage bool
	// UndefinedInput names an object with undefined bytes that it, or a kernel before it, may have read.
	UndefinedInput string
	// Format and PixelSize are set if the bytes have been in an image. A pixel then starts at position 0.
	Format    device.Format
	PixelSize int64
}

// IsUndefined reports whether nothing has written the bytes, or they have been discarded.
func (r Run) IsUndefined() bool { return r.Source == nil && r.Maker == nil }

func (r Run) end() int64 { return r.Offset + r.Length }

// isContinuedBy reports whether another run, from a position of its source on, can be joined to the end of this one.
func (r *Run) isContinuedBy(next *Run, position int64) bool {
	return (next.IsUndefined() || position == r.Position+r.Length) && r.Maker == next.Maker && r.Source == next.Source
}

// Content is runs that follow each other from offset 0 without a gap.
type Content []Run

// Of is the first size bytes of a source, or size undefined bytes for nil.
func Of(source data.Source, size int64) Content { return Content{{Length: size, Source: source}} }

// MadeBy is size bytes that a plan's own kernel may have written.
func MadeBy(maker *Maker, size int64) Content { return Content{{Length: size, Maker: maker}} }

// Size is the content's length in bytes.
func (c Content) Size() int64 {
	if len(c) == 0 {
		return 0
	}
	return c[len(c)-1].end()
}

// find returns the index of the run that holds offset.
func (c Content) find(offset int64) int {
	return sort.Search(len(c), func(i int) bool { return c[i].end() > offset })
}

// Within yields the runs, cut to the length bytes from offset.
func (c Content) Within(offset, length int64) iter.Seq[Run] {
	return func(yield func(Run) bool) {
		end := offset + length
		for i := c.find(offset); length > 0 && i < len(c) && c[i].Offset < end; i++ {
			run := c[i]
			start := max(run.Offset, offset)
			if !yield(Run{start, min(run.end(), end) - start, run.Source, run.Position + start - run.Offset, run.Maker}) {
				return
			}
		}
	}
}

// extend appends part of another content, joining runs that continue each other.
func (c Content) extend(from Content, offset, length int64) Content {
	r := reader{pages: []Content{from}}
	return r.appendTo(c, offset, length)
}

// Append is c followed by more. Like append, it may reuse c's memory.
func (c Content) Append(more Content) Content { return c.extend(more, 0, more.Size()) }

// FirstUndefined returns the offset of the first byte that may hold anything.
func (c Content) FirstUndefined() (offset int64, found bool) {
	for _, run := range c {
		if run.IsUndefined() {
			return run.Offset, true
		}
	}
	return 0, false
}

// FirstUnknown returns the offset of the first byte of which nothing is known.
func (c Content) FirstUnknown() (offset int64, found bool) {
	for _, run := range c {
		if run.Source == nil {
			return run.Offset, true
		}
	}
	return 0, false
}

// Or is c, with its unknown bytes taken from other.
func (c Content) Or(other Content) Content {
	var merged Content
	for _, run := range c {
		from := c
		if run.Source == nil {
			from = other
		}
		merged = merged.extend(from, run.Offset, run.Length)
	}
	return merged
}

// Fill writes the bytes from offset on into to, leaving unknown ones alone.
func (c Content) Fill(to []byte, offset int64) {
	for run := range c.Within(offset, int64(len(to))) {
		if run.Source != nil {
			run.Source.Fill(to[run.Offset-offset:][:run.Length], run.Position)
		}
	}
}

// Equal reports whether got is known to be the bytes from offset on.
func (c Content) Equal(got []byte, offset int64) bool {
	for run := range c.Within(offset, int64(len(got))) {
		if run.Source == nil || !run.Source.Equal(got[run.Offset-offset:][:run.Length], run.Position) {
			return false
		}
	}
	return offset+int64(len(got)) <= c.Size()
}

// AcceptAllowed changes want, which Fill made, to got wherever a source allows what got holds.
func (c Content) AcceptAllowed(want, got []byte, offset int64) {
	for run := range c.Within(offset, int64(len(got))) {
		if source, ok := run.Source.(data.Tolerant); ok {
			source.AcceptAllowed(want[run.Offset-offset:][:run.Length], got[run.Offset-offset:][:run.Length], run.Position)
		}
	}
}

// Part is length bytes of the content, from offset on.
func (c Content) Part(offset, length int64) Content { return Content(nil).extend(c, offset, length) }

// Strided is content whose row y of slice z is Source from Position + y*Stride + z*SliceStride.
type Strided struct {
	Source                        data.Source
	Position, Stride, SliceStride int64
}

// AsRows describes content of the given shape as rows of one source, if it is that.
func (c Content) AsRows(shape Span) (Strided, bool) {
	rows := Strided{Source: c[0].Source, Position: c[0].Position}
	distance := func(line int64) int64 {
		run := c[c.find(line*shape.Width)]
		return run.Position + line*shape.Width - run.Offset - rows.Position
	}
	if shape.Rows > 1 {
		rows.Stride = distance(1)
	}
	if shape.Slices > 1 {
		rows.SliceStride = distance(shape.Rows)
	}
	for line := int64(0); len(c) > 1 && line < shape.Lines(); line++ {
		run := c[c.find(line*shape.Width)]
		if run.Source != rows.Source || run.end() < (line+1)*shape.Width || distance(line) != line%shape.Rows*rows.Stride+line/shape.Rows*rows.SliceStride {
			return Strided{}, false
		}
	}
	return rows, rows.Source != nil && rows.Stride >= 0 && rows.SliceStride >= 0
}
