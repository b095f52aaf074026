package shadow

import (
	"fmt"
	"slices"
	"sort"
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

// cursor is where a run is in a store's pages.
type cursor struct{ page, run int }

// find returns the run that holds offset, or the last run for an offset past the end.
func (s *Store) find(offset int64) cursor {
	page := s.pageOf(offset)
	return cursor{page, min(s.pages[page].find(offset), len(s.pages[page])-1)}
}

func (s *Store) pageOf(offset int64) int {
	return sort.Search(len(s.pages)-1, func(i int) bool { return s.pages[i].Size() > offset })
}

// count is the number of runs from first to last, inclusive.
func (s *Store) count(first, last cursor) int {
	count := last.run + 1 - first.run
	for page := first.page; page < last.page; page++ {
		count += len(s.pages[page])
	}
	return count
}

// appendTo appends length bytes of the store, from offset on, to content.
func (s *Store) appendTo(content Content, offset, length int64) Content {
	for _, page := range s.pages[s.pageOf(offset):] {
		if page[0].Offset >= offset+length {
			break
		}
		content = content.extend(page, offset, length)
	}
	return content
}

// Read returns what the span holds, with its rows packed together.
func (s *Store) Read(span Span) (Content, error) {
	span = span.Joined()
	if span.Lines() > MaxRuns {
		return nil, ErrFragmented
	}
	mostRuns := s.count(s.find(span.Offset), s.find(span.End()-1)) + int(span.Lines())
	content := make(Content, 0, min(mostRuns, MaxRuns)+1)
	for i := range span.Lines() {
		content = s.appendTo(content, span.Line(i), span.Width)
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
	first := s.find(span.Offset - 1)
	last := s.find(span.End())
	start := s.pages[first.page][first.run].Offset
	end := s.pages[last.page][last.run].end()
	untouched := s.runs - s.count(first, last)

	rebuilt := make(Content, 0, min(2*int(span.Lines())+len(content), MaxRuns)+3)
	done := start
	for i := range span.Lines() {
		row := span.Line(i)
		rebuilt = s.appendTo(rebuilt, done, row-done)
		rebuilt = rebuilt.extend(content, i*span.Width, span.Width)
		done = row + span.Width
		if untouched+len(rebuilt) > MaxRuns {
			return ErrFragmented
		}
	}
	rebuilt = s.appendTo(rebuilt, done, end-done)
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
