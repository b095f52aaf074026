package command

// The resident memory is sampled at most MostMemorySamples times, and judged by no fewer than LeastMemorySamples.
const LeastMemorySamples, MostMemorySamples = 8, 32

type (
	// SampleMemory follows each timed loop of a plan with max-growth, with nothing pending. Done of all the Loops are over.
	SampleMemory struct {
		Done, Loops int64
		// Restarts is set if the loop has added to the kernels that clplan keeps, so that earlier samples no longer compare.
		Restarts bool
	}
	// JudgeGrowth fails if the samples keep growing, by more than Limit and Allowance together.
	JudgeGrowth struct {
		Limit int64
		// Allowance is the size of the plan's own objects, if later loops may be the first to touch parts of them.
		Allowance int64
	}
)

// IsDue reports whether a sample is to be taken now, so that they lie evenly over the loops.
func (s SampleMemory) IsDue() bool {
	return s.Done*MostMemorySamples/s.Loops != (s.Done-1)*MostMemorySamples/s.Loops
}

// TooFewMemorySamples is the reason for a skip.
const TooFewMemorySamples = "max-growth cannot be tested, since the loops go on using new kernels or work-group sizes, which stay in memory"

func (SampleMemory) action() {}
func (JudgeGrowth) action()  {}
