package trait

import (
	"math"
	"slices"

	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

const (
	// overlapsSibling is a sub-buffer that shares bytes with another.
	overlapsSibling = "overlaps another sub-buffer"
	// hostData stands for either flag that creates an object from host memory.
	hostData = "host data"
)

// viewsOf says what lies over a step's objects, and so has to follow them. A later step's view counts too, since a loop may come round.
func viewsOf(s edit.Step, steps []edit.Step) (own Set) {
	traits := map[syntax.Kind]string{syntax.Image: "under an image", syntax.Buffer: "under a sub-buffer"}
	for _, view := range steps {
		if slices.Contains(s.Values(syntax.Uses), view.Get(syntax.Parent).Text) {
			own = append(own, traits[view.Made().Kind])
		}
	}
	return own
}

// overlappingSubBuffers has the IDs of the steps that create one.
func overlappingSubBuffers(steps []edit.Step) map[int]bool {
	type part struct {
		id         int
		start, end int64
	}
	partsOf := map[string][]part{}
	overlapping := map[int]bool{}
	for _, s := range steps {
		if s.Made().Kind != syntax.Buffer || !s.Has(syntax.Parent) {
			continue
		}
		own := part{id: s.ID, end: math.MaxInt64}
		offset, isKnownOffset := s.Get(syntax.Offset).Int()
		size, isKnownSize := s.Get(syntax.Size).Int()
		if s.Has(syntax.Offset) && !isKnownOffset || s.Has(syntax.Size) && !isKnownSize { // it is worked out as the plan runs
			continue
		}
		own.start = offset
		if isKnownSize {
			own.end = offset + size
		}
		parent := s.Get(syntax.Parent).Text
		for _, other := range partsOf[parent] {
			if own.start < other.end && other.start < own.end {
				overlapping[own.id] = true
				overlapping[other.id] = true
			}
		}
		partsOf[parent] = append(partsOf[parent], own)
	}
	return overlapping
}

// overAnyHostData is for a fault in a view. A driver that holds its parent's data on the host may do so for either flag.
func (t Set) overAnyHostData() Set {
	isFlag := func(trait string) bool { return slices.Contains(specialCases[hostData], trait) }
	if !slices.ContainsFunc(t, isFlag) {
		return t
	}
	return newSet(t[0], append(t.without(isFlag)[1:], hostData))
}
