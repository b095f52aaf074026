package fuzz

import (
	"context"
	"slices"
	"strings"

	"github.com/pbnjay/memory"
	"golang.org/x/sync/semaphore"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/generate"
	"github.com/clplan/clplan/steps/internal/reduce"
)

// LeastMemory is the smallest budget that a [Campaign] keeps to.
const LeastMemory = generate.LeastMemory

// memoryBudget is the campaign's Memory, or else the default. That stops just past the last size of interest, 4 GiB.
func (c *Campaign) memoryBudget() int64 {
	const enough = 4<<30 + 256<<20
	const share = 4
	if c.Memory > 0 {
		return max(c.Memory, LeastMemory)
	}
	available := c.Device.Properties.Numbers["global_mem_size"]
	if onHost := int64(memory.TotalMemory()); onHost > 0 {
		available = min(available, onHost)
	}
	return max(min(available/share, enough), LeastMemory)
}

// budget is the memory that all the jobs of a search share. A plan waits until there is room for it.
type budget struct {
	size int64
	free *semaphore.Weighted
	// largest is the most that one plan may take. It is more than size if the user has given such a plan, which then runs alone.
	largest int64
}

func (c *Campaign) newBudget() *budget {
	size := c.memoryBudget()
	b := &budget{size: size, free: semaphore.NewWeighted(size), largest: size}
	language := edit.NewLanguage(generate.DataSeed)
	for _, given := range slices.Concat(c.Known, c.From) {
		p, _ := language.Flatten(given) // the search reports the error when it gets to the plan
		b.largest = max(b.largest, generate.Footprint(p))
	}
	return b
}

// outOfMemory is the reason for skipping a plan in which memory ran out.
const outOfMemory = "memory ran out"

// spend runs a plan within the budget. If a demanding plan fails for lack of memory, it counts as skipped.
func (b *budget) spend(ctx context.Context, p edit.Plan, runner Runner, run func() reduce.Outcome) reduce.Outcome {
	skipped := reduce.Outcome{Symptom: reduce.Symptom{Status: report.Skip}}
	footprint := generate.Footprint(p)
	needed := min(max(footprint, 0), b.size)
	if footprint > b.largest || b.free.Acquire(ctx, needed) != nil {
		return skipped
	}
	defer b.free.Release(needed)
	outcome := run()
	if !lacksMemory(outcome) || !generate.IsDemanding(p) {
		return outcome
	}
	runner.Stop() // its context may be of no more use
	skipped.Reason = outOfMemory
	return skipped
}

// lacksMemory reports whether the driver, the system or clplan itself may have found no memory.
func lacksMemory(o reduce.Outcome) bool {
	codes := []string{"CL_MEM_OBJECT_ALLOCATION_FAILURE", "CL_OUT_OF_RESOURCES", "CL_OUT_OF_HOST_MEMORY"}
	// These have no status: a pointer that is NULL, a worker that the system kills, and pages that it refuses.
	phrases := []string{"may only mean that memory ran out", "for lack of memory", "cannot allocate memory"}
	says := func(phrase string) bool { return strings.Contains(o.Message, phrase) }
	return o.Failed() && (slices.Contains(codes, o.Code) || slices.ContainsFunc(phrases, says))
}
