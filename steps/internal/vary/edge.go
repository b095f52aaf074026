package vary

import (
	"cmp"
	"maps"
	"slices"

	"github.com/clplan/clplan/steps/internal/edit"
)

// Result is how a variant ends. Beside these, it may be any text for another way of failing.
type Result string

// The results.
const (
	// Untried is a variant that is not valid, that the device skips, or that there was no time for.
	Untried Result = ""
	Passes  Result = "passes"
	// Fails is the way in which the original fails.
	Fails Result = "fails"
)

// Edge is how a failing plan ends with other values in the place of one.
type Edge struct {
	Value
	numbers map[int64]Result
	// stride is the distance between the numbers that the search for the ends has kept to.
	stride int64
	words  map[string]Result

	plan edit.Plan
	run  func(edit.Plan) Result
}

// FindEdge runs variants of a plan that fails, in which one value differs.
func FindEdge(p edit.Plan, v Value, run func(edit.Plan) Result) *Edge {
	e := &Edge{Value: v, plan: p, run: run}
	if v.isNumber() {
		e.numbers = map[int64]Result{v.number(): Fails}
		e.stride = e.findStride()
		e.climb()
		e.bisect()
		return e
	}
	e.words = map[string]Result{v.Now(): Fails}
	for _, word := range v.words {
		e.words[word] = e.try(v.withWord(p, word))
	}
	return e
}

func (e *Edge) try(candidates []edit.Plan) Result {
	p, valid := firstValid(candidates, e.plan)
	if !valid {
		return Untried
	}
	result := e.run(p)
	if result != Passes {
		return result
	}
	// The fault may only have moved to where the plan does not look. More checks come second, since they may hide a race.
	return cmp.Or(e.run(verified(p)), Passes)
}

func (e *Edge) at(n int64) Result {
	if _, known := e.numbers[n]; !known && n >= 0 {
		e.numbers[n] = e.try(e.withNumber(e.plan, n))
	}
	return e.numbers[n]
}

// findStride finds the period with which the failure comes back, as it does if it depends on an alignment.
func (e *Edge) findStride() int64 {
	const widest = 4096
	n := e.number()
	for stride := int64(1); stride <= widest; stride *= 2 {
		for _, step := range []int64{stride, -stride} {
			if e.at(n+step) == Fails && e.at(n+2*step) == Fails && e.at(n+3*step) == Fails {
				return stride
			}
		}
	}
	return 1
}

// inStep rounds a number down to those that are a whole number of strides from the plan's.
func (e *Edge) inStep(n int64) int64 { return n - ((n-e.number())%e.stride+e.stride)%e.stride }

// climb tries the least numbers, and then those at every other power of two.
func (e *Edge) climb() {
	const atLeast = 1 << 16
	least := e.number() % e.stride
	e.at(least)
	e.at(least + e.stride)
	for power := int64(4); power <= max(atLeast, 4*e.number()) && power > 0; power *= 4 {
		e.at(e.inStep(power + e.stride))
	}
}

// inOrder lists the numbers that have been tried in step with the plan's.
func (e *Edge) inOrder() []int64 {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(e.numbers)), func(n int64) bool { return n != e.inStep(n) })
}

// bisect closes each gap in which the result changes. Where it changes all the time, it gives up.
func (e *Edge) bisect() {
	const mostRuns = 80
	for range mostRuns {
		middle, found := e.nearestGap()
		if !found {
			return
		}
		e.at(middle)
	}
}

// nearestGap gives the middle of the gap that is nearest to the plan's number. It looks for the end of what is valid
// only where the plan still fails.
func (e *Edge) nearestGap() (middle int64, found bool) {
	distance := func(n int64) int64 { return max(n-e.number(), e.number()-n) }
	tried := e.inOrder()
	for i, high := range tried[1:] {
		low := tried[i]
		ends := []Result{e.numbers[low], e.numbers[high]}
		if high-low == e.stride || ends[0] == ends[1] || slices.Contains(ends, Untried) && !slices.Contains(ends, Fails) {
			continue
		}
		if half := e.inStep(low + (high-low)/2); !found || distance(half) < distance(middle) {
			middle = half
			found = true
		}
	}
	return middle, found
}
