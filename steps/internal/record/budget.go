package record

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/command"
)

// spending is what each execution of a step with a budget took, over all its rows.
type spending struct {
	step      *command.Step
	ns, bytes []int64
	// moved has the executions that are known to have moved their bytes.
	moved map[int]bool
	// noRate is the first reason that a sample gave for having no rate.
	noRate string
}

// spendingOf is nil for an execution that no budget counts.
func (r *Recorder) spendingOf(step *command.Step) *spending {
	if step.Budget == (command.Budget{}) || !step.CountsForBudget() {
		return nil
	}
	for _, s := range r.spent {
		if s.step.Pos == step.Pos && s.step.Budget == step.Budget {
			return s
		}
	}
	s := &spending{step: step, moved: map[int]bool{}}
	r.spent = append(r.spent, s)
	return s
}

// spend adds one of a row's samples to its step's budget, if there is one.
func (r *Recorder) spend(step *command.Step, row command.Row, sample Sample) {
	s := r.spendingOf(step)
	if s == nil {
		return
	}
	if step.Execution == 0 {
		s.ns = append(s.ns, 0)
		s.bytes = append(s.bytes, step.Bytes)
		step.Execution = len(s.ns)
	}
	s.ns[step.Execution-1] += sample.HostNS
	s.noRate = cmp.Or(s.noRate, sample.NoRate, row.NoRate)
	// A map that moves nothing is still part of the time that map-write and map-read take to move their bytes.
	if row.Bytes > 0 && (sample.Moved || !row.MayNotMove) {
		s.moved[step.Execution] = true
	}
}

// whyNoRate is empty if the step has a rate, by the same rules as a row.
func (s *spending) whyNoRate() string {
	if s.noRate == "" && 2*len(s.moved) <= len(s.ns) {
		return notSeenToMove
	}
	return s.noRate
}

// missed says how the step missed its budget, if it did.
func (s *spending) missed() string {
	budget := s.step.Budget
	took := time.Duration(median(s.ns, func(i int) float64 { return float64(s.ns[i]) }))
	rate := median(s.ns, func(i int) float64 { return 1e9 * float64(s.bytes[i]) / float64(max(s.ns[i], 1)) })
	if budget.MaxTime != 0 && took > budget.MaxTime {
		missed := fmt.Sprintf("the step's median time is %s, and max-time is %s", took, budget.MaxTime)
		if s.noRate != "" {
			missed += " (" + s.noRate + ")"
		}
		return missed
	}
	if rate < budget.MinRate && s.whyNoRate() == "" {
		return fmt.Sprintf("the step's median rate is %.4g GB/s, and min-rate is %g GB/s", rate/1e9, budget.MinRate/1e9)
	}
	return ""
}

// JudgeBudgets adds a finding for each step that missed its budget.
// If none did, but a step with a min-rate has no rate on this device, the case is a skip.
func (r *Recorder) JudgeBudgets() {
	for _, s := range r.spent {
		if missed := s.missed(); missed != "" {
			r.Conclude(nil, report.Finding{Kind: report.KindBudget, Label: s.step.Label, Position: s.step.Pos.String(), Message: missed})
		}
	}
	for _, s := range r.spent {
		if r.result.Status == report.Pass && s.step.Budget.MinRate != 0 && s.whyNoRate() != "" {
			r.result.Status = report.Skip
			r.result.Reason = fmt.Sprintf("%s: min-rate cannot be tested, since the step has no rate here: %s", s.step.Pos, s.whyNoRate())
		}
	}
}

func median(samples []int64, of func(int) float64) float64 {
	values := make([]float64, len(samples))
	for i := range values {
		values[i] = of(i)
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
