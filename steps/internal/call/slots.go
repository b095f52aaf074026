package call

import "slices"

// Slots hands out the lowest free numbers, so that each loop uses the same ones.
type Slots struct {
	// free lists the unused numbers below next, the lowest last.
	free []int
	next int
}

// Take puts a number in use.
func (s *Slots) Take() int {
	last := len(s.free) - 1
	if last < 0 {
		s.next++
		return s.next - 1
	}
	slot := s.free[last]
	s.free = s.free[:last]
	return slot
}

// Free takes a number back.
func (s *Slots) Free(slot int) {
	at, _ := slices.BinarySearchFunc(s.free, slot, func(a, b int) int { return b - a })
	s.free = slices.Insert(s.free, at, slot)
}

// Most is how many numbers have been in use at once.
func (s *Slots) Most() int { return s.next }
