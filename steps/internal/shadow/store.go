package shadow

import (
	"fmt"
	"slices"
)

// maxRuns bounds one store at 40 MiB.
const maxRuns = 1 << 20

// ErrFragmented is returned by a write that would take a store past its limit.
var ErrFragmented = fmt.Errorf("the object's contents would have more than %d separate pieces to track", maxRuns)

// Span is Rows rows of Width bytes, starting Pitch apart from Offset on.
type Span struct{ Offset, Width, Rows, Pitch int64 }

// Size is the number of bytes in the span.
func (s Span) Size() int64 { return s.Width * s.Rows }

// End is the offset just past the span's last byte.
func (s Span) End() int64 { return s.Offset + (s.Rows-1)*s.Pitch + s.Width }

// At is the offset of the span's index-th byte.
func (s Span) At(index int64) int64 { return s.Offset + index/s.Width*s.Pitch + index%s.Width }

// Index is the inverse of At, for an offset inside the span.
func (s Span) Index(offset int64) (index int64, inside bool) {
	y, x := (offset-s.Offset)/s.Pitch, (offset-s.Offset)%s.Pitch
	return y*s.Width + x, offset >= s.Offset && y < s.Rows && x < s.Width
}

// Joined is the span as one row, if there are no gaps between its rows.
func (s Span) Joined() Span {
	if s.Rows == 1 || s.Width == s.Pitch {
		return Span{s.Offset, s.Size(), 1, s.Size()}
	}
	return s
}

// Store is the shadow of one allocation, in tightly packed coordinates.
type Store struct{ content Content }

// NewStore returns a store of unknown bytes.
func NewStore(size int64) *Store { return &Store{Of(nil, size)} }

// Read returns what the span holds, with its rows packed together.
func (s *Store) Read(span Span) Content {
	var content Content
	span = span.Joined()
	for y := range span.Rows {
		content = content.extend(s.content, span.Offset+y*span.Pitch, span.Width)
	}
	return content
}

// Write spreads content over the rows of the span.
func (s *Store) Write(span Span, content Content) error {
	span = span.Joined()
	// The neighbours on both sides are rebuilt too, so that runs join up.
	first := s.content.find(max(span.Offset-1, 0))
	last := min(s.content.find(span.End()), len(s.content)-1)
	start, end := s.content[first].Offset, s.content[last].end()

	var rebuilt Content
	done := start
	for y := range span.Rows {
		row := span.Offset + y*span.Pitch
		rebuilt = rebuilt.extend(s.content, done, row-done).extend(content, y*span.Width, span.Width)
		done = row + span.Width
		if len(s.content)-(last+1-first)+len(rebuilt) > maxRuns {
			return ErrFragmented
		}
	}
	rebuilt = rebuilt.extend(s.content, done, end-done)
	for i := range rebuilt {
		rebuilt[i].Offset += start
	}
	s.content = slices.Replace(s.content, first, last+1, rebuilt...)
	return nil
}
