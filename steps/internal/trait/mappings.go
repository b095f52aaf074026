package trait

import (
	"slices"
	"strings"

	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// mayBeMapped reports whether a mapping that an earlier step has made of a step's object may still be there.
func mayBeMapped(s edit.Step, earlier []edit.Step) bool {
	beside := inEarlierThreads(s, earlier)
	return slices.ContainsFunc(earlier, func(other edit.Step) bool {
		mapsAndUnmaps := strings.HasPrefix(other.Verb.Name, "map-")
		mayStay := other.Made().Kind == syntax.Mapping || mapsAndUnmaps && (other.IsAsync() || slices.Contains(beside, other.ID))
		return mayStay && hasAny(objectsOf(s), objectsOf(other)...)
	})
}

func objectsOf(s edit.Step) []string { return s.Values(syntax.Reads, syntax.Writes, syntax.Uses) }

// inEarlierThreads lists the IDs of the steps that run beside a step, in the threads that the plan lists before its own.
func inEarlierThreads(s edit.Step, earlier []edit.Step) []int {
	for _, outer := range earlier {
		var ids []int
		for _, thread := range outer.Threads() {
			own := edit.IDs(edit.Plan{Steps: thread}.All())
			if slices.Contains(own, s.ID) {
				return ids
			}
			ids = append(ids, own...)
		}
	}
	return nil
}
