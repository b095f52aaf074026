package shadow

import (
	"fmt"
	"slices"
)

// MaxRuns bounds a list of runs at 24 MiB.
const MaxRuns = 1 << 19

// pageRuns is the most runs in one page of a store.
const pageRuns = 256

// ErrFragmented is returned where a list of runs would go past its limit.
var ErrFragmented = fmt.Errorf("the objects' contents would have more than %d separate pieces to track", MaxRuns)

// Store is the shadow of one allocation.
type Store struct {
	// pages is one list of runs, cut up so that a write in the middle does not move all the later ones.
	pages []Content
	runs  int
}

// NewStore returns a store of undefined bytes.
func NewStore(size int64) *Store { return &Store{pages: []Content{Of(nil, size)}, runs: 1} }

// Runs counts the store's separate pieces.
func (s *Store) Runs() int { return s.runs }

// count is the number of runs from first to last, inclusive.
func (s *Store) count(first, last cursor) int {
	count := last.run + 1 - first.run
	for page := first.page; page < last.page; page++ {
		count += len(s.pages[page])
	}
	return count
}

// Read returns what the span holds, with its rows packed together.
func (s *Store) Read(span Span) (Content, error) {
	span = span.Joined()
	if span.Lines() > MaxRuns {
		return nil, ErrFragmented
	}
	old := reader{s.pages, find(s.pages, span.Offset)}
	crossed := s.count(old.at, find(s.pages, span.End()-1))
	if crossed == 1 && old.seek(span.Offset).IsUndefined() {
		return Of(nil, span.Size()), nil
	}
	mostRuns := crossed + int(span.Lines())
	content := make(Content, 0, min(mostRuns, MaxRuns)+1)
	for i := range span.Lines() {
		content = old.appendTo(content, span.Line(i), span.Width)
		if len(content) > MaxRuns {
			return nil, ErrFragmented
		}
	}
	return content, nil
}

// Write spreads content over the rows of the span.
func (s *Store) Write(span Span, content Content) error {
	span = span.Joined()
	if span.Lines() > MaxRuns {
		return ErrFragmented
	}
	// The neighbours on both sides are rebuilt too, so that runs join up.
	first := find(s.pages, span.Offset-1)
	last := find(s.pages, span.End())
	start := s.pages[first.page][first.run].Offset
	end := s.pages[last.page][last.run].end()
	untouched := s.runs - s.count(first, last)

	rebuilt := make(Content, 0, min(2*int(span.Lines())+len(content), MaxRuns)+3)
	old := reader{s.pages, first}
	fresh := reader{pages: []Content{content}}
	done := start
	for i := range span.Lines() {
		row := span.Line(i)
		rebuilt = old.appendTo(rebuilt, done, row-done)
		rebuilt = fresh.appendTo(rebuilt, i*span.Width, span.Width)
		done = row + span.Width
		if untouched+len(rebuilt) > MaxRuns {
			return ErrFragmented
		}
	}
	rebuilt = old.appendTo(rebuilt, done, end-done)
	for i := range rebuilt {
		rebuilt[i].Offset += start
	}
	s.replace(first, last, rebuilt)
	s.runs = untouched + len(rebuilt)
	return nil
}

// replace puts runs in the place of those from first to last, inclusive.
func (s *Store) replace(first, last cursor, runs Content) {
	before := s.pages[first.page][:first.run]
	after := s.pages[last.page][last.run+1:]
	if first.page == last.page && len(before)+len(runs)+len(after) <= pageRuns {
		s.pages[first.page] = slices.Replace(s.pages[first.page], first.run, last.run+1, runs...)
		return
	}
	// The pages are copies, so that one of them cannot keep a long list alive.
	var pages []Content
	for _, part := range []Content{before, runs, after} {
		for chunk := range slices.Chunk(part, pageRuns/2) {
			if end := len(pages) - 1; end >= 0 && len(pages[end])+len(chunk) <= pageRuns*3/4 {
				pages[end] = append(pages[end], chunk...)
			} else {
				pages = append(pages, slices.Clone(chunk))
			}
		}
	}
	s.pages = slices.Replace(s.pages, first.page, last.page+1, pages...)
}
