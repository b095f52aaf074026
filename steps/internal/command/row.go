package command

import (
	"time"

	"github.com/clplan/clplan/plan"
)

// The calls of rows that are not OpenCL functions.
const (
	HostWrite = "host write"
	HostRead  = "host read"
	HostCopy  = "host copy"
)

// Step is one execution of a step of the plan.
type Step struct {
	// Number is the step's place in its section, from 1.
	Number      int
	Verb, Label string
	Pos         plan.Pos
	// Section is setup, steps or teardown.
	Section string
	Loop    int64
	// Serial counts the executions of all steps in the case, from 1. It is 0 for what clplan does between them.
	Serial int64
	// Thread is the number of the list of a Threads that holds the step, from 1, or else 0.
	Thread int
	// Timed is set in steps, after the warm-up.
	Timed  bool
	Budget Budget
	// Bytes is what the whole step moves.
	Bytes int64
	// Unclear says why the specification may allow this step to fail, where it can be read both ways.
	Unclear string
	// UnclearRefusal is the same, for a step whose only excused failure is CL_INVALID_VALUE.
	UnclearRefusal string
	// Execution is the number of this execution among those that the step's budget has counted, from 1.
	Execution int
}

// CountsForBudget is false in the warm-up.
func (s *Step) CountsForBudget() bool { return s.Timed || s.Section != "steps" }

// Budget limits the median host time of a whole step. Zeros set no limit.
type Budget struct {
	// MinRate is in bytes a second.
	MinRate float64
	MaxTime time.Duration
}

// Row describes a line of the report.
type Row struct {
	Call  string
	Bytes int64
	// Untimed rows only show the outcome of a check.
	Untimed bool
	// Silent rows are checks that the plan did not ask for by name. They show and count only if they fail.
	Silent bool
	// MayNotMove is set on maps and unmaps, whose bytes count only if they demonstrably moved.
	MayNotMove bool
	// NoRate says why bytes over time would mislead, and Caveat what to bear in mind about it.
	NoRate, Caveat string
}

// InPlace is the NoRate of a transfer whose two sides are the same memory.
const InPlace = "both sides are the same host memory, so the driver need move nothing"

// Interval is what else goes on while one command is carried out. Unlike a Row, it may differ from loop to loop.
type Interval struct {
	// NoRate and Caveat are as in Row. If one sample has either, its whole row gets it.
	NoRate, Caveat string
	// MayBuild is set if the driver may compile a kernel, which must not count in a loop's time.
	MayBuild bool
	// NothingPending is set if all of the plan's ops are known to be over, retired or not.
	NothingPending bool
}
