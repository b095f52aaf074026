package shadow

import (
	"fmt"
	"slices"
)

// MaxRuns bounds a list of runs at 24 MiB.
const MaxRuns = 1 << 19

// ErrFragmented is returned where a list of runs would go past its limit.
var ErrFragmented = fmt.Errorf("the objects' contents would have more than %d separate pieces to track", MaxRuns)

// Store is the shadow of one allocation.
type Store struct{ content Content }

// NewStore returns a store of undefined bytes.
func NewStore(size int64) *Store { return &Store{Of(nil, size)} }

// Runs counts the store's separate pieces.
func (s *Store) Runs() int { return len(s.content) }

// Read returns what the span holds, with its rows packed together.
func (s *Store) Read(span Span) (Content, error) {
	if span = span.Joined(); span.Lines() > MaxRuns {
		return nil, ErrFragmented
	}
	content := make(Content, 0, s.room(span, 1))
	for i := range span.Lines() {
		if content = content.extend(s.content, span.Line(i), span.Width); len(content) > MaxRuns {
			return nil, ErrFragmented
		}
	}
	return content, nil
}

// room estimates the runs that come of cutting the span's lines, so that a long list is allocated once.
func (s *Store) room(span Span, perLine int64) int {
	return min(s.content.find(span.End()-1)-s.content.find(span.Offset)+int(perLine*span.Lines())+2, MaxRuns+3)
}

// Write spreads content over the rows of the span.
func (s *Store) Write(span Span, content Content) error {
	if span = span.Joined(); span.Lines() > MaxRuns {
		return ErrFragmented
	}
	// The neighbours on both sides are rebuilt too, so that runs join up.
	first := s.content.find(max(span.Offset-1, 0))
	last := min(s.content.find(span.End()), len(s.content)-1)
	start, end := s.content[first].Offset, s.content[last].end()

	rebuilt, done := make(Content, 0, min(2*int(span.Lines())+len(content)+2, MaxRuns+3)), start
	for i := range span.Lines() {
		row := span.Line(i)
		rebuilt = rebuilt.extend(s.content, done, row-done).extend(content, i*span.Width, span.Width)
		done = row + span.Width
		if len(s.content)-(last+1-first)+len(rebuilt) > MaxRuns {
			return ErrFragmented
		}
	}
	rebuilt = rebuilt.extend(s.content, done, end-done)
	for i := range rebuilt {
		rebuilt[i].Offset += start
	}
	if first == 0 && last == len(s.content)-1 {
		s.content = rebuilt
	} else {
		s.content = slices.Replace(s.content, first, last+1, rebuilt...)
	}
	return nil
}
