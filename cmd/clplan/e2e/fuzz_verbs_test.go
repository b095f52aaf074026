package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// verbBugs are the layer's bugs in events, lifetime, programs, pointers and threads.
var verbBugs = strings.Fields(`callback:early callback:twice callback:status callback:drop callback:error destruction:early destruction:drop
	failure:ignored profiling:end profiling:submit marker:early migrate:lose retain:drop query:size query:silent flush:needed
	build:error binary:spoil exec-info:error staging:shared`)

// invalidBugs show only under --invalid.
var invalidBugs = strings.Fields("invalid:accept invalid:wrong-code bounds:off-by-one bounds:narrow bounds:late view-flags:ignored")

// usmBugs need a driver with USM, which PoCL 3.1 is not.
var usmBugs = strings.Fields("usm-copy:short usm-fill:short")

// narrowedTo has the verbs for the bugs that few plans meet.
var narrowedTo = map[string]string{
	"staging:shared":     "threads,fill,create-buffer",
	"bounds:narrow":      "fill,create-buffer",
	"view-flags:ignored": "create-buffer",
}

func TestFuzzFindsBugsInOtherVerbsAndInvalidCalls(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		flags string
		most  int
	}{
		"callback:twice":    {"--verbs callback,create-buffer", 2},
		"migrate:lose":      {"--verbs migrate,create-buffer", 3},
		"query:size":        {"--verbs query,create-buffer", 2},
		"bounds:off-by-one": {"--verbs fill,create-buffer --invalid", 2},
		"bounds:late":       {"--verbs fill,create-buffer --invalid", 3},
	}
	for _, bug := range slices.Sorted(maps.Keys(cases)) {
		t.Run(bug, func(t *testing.T) {
			t.Parallel()
			if c := hunt(t, bug, append(strings.Fields(cases[bug].flags), "--plans", "300")...); c.steps > cases[bug].most {
				t.Errorf("the reduced plan has %d steps", c.steps)
			}
		})
	}
}
