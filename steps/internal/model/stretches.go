package model

import (
	"slices"
	"sort"
)

// stretches holds items that each lie in a stretch of bytes, and finds those near another stretch.
type stretches[T any] struct {
	// byStart is sorted by the first byte. No stretch in it is longer than longest.
	byStart []*stretch[T]
	longest int64
}

type stretch[T any] struct {
	start, end int64
	item       T
}

func (s *stretches[T]) add(start, end int64, item T) {
	s.byStart = slices.Insert(s.byStart, s.firstAfter(start), &stretch[T]{start, end, item})
	s.longest = max(s.longest, end-start)
}

// near gives the positions in byStart, from first up to but without last, that may reach into a stretch.
func (s *stretches[T]) near(start, end int64) (first, last int) {
	return s.firstAfter(start - s.longest), s.firstAfter(end - 1)
}

func (s *stretches[T]) firstAfter(offset int64) int {
	return sort.Search(len(s.byStart), func(i int) bool { return s.byStart[i].start > offset })
}
