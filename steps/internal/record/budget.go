package record

import (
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
}

func (r *Recorder) spend(step *command.Step, ns int64) {
	if step.Budget == (command.Budget{}) || step.Section == "steps" && !step.Timed {
		return
	}
	at := slices.IndexFunc(r.spent, func(s *spending) bool { return s.step.Pos == step.Pos && s.step.Budget == step.Budget })
	if at < 0 {
		at, r.spent = len(r.spent), append(r.spent, &spending{step: step})
	}
	s := r.spent[at]
	if step.Execution == 0 {
		s.ns, s.bytes = append(s.ns, 0), append(s.bytes, step.Bytes)
		step.Execution = len(s.ns)
	}
	s.ns[step.Execution-1] += ns
}

// JudgeBudgets makes a case slow that has otherwise passed, if a step missed its budget.
func (r *Recorder) JudgeBudgets() {
	if r.result.Status != report.Pass {
		return
	}
	for _, s := range r.spent {
		budget, missed := s.step.Budget, ""
		took := time.Duration(median(s.ns, func(i int) float64 { return float64(s.ns[i]) }))
		rate := median(s.ns, func(i int) float64 { return 1e9 * float64(s.bytes[i]) / float64(max(s.ns[i], 1)) })
		switch {
		case budget.MaxTime != 0 && took > budget.MaxTime:
			missed = fmt.Sprintf("the step's median time is %s, and max-time is %s", took, budget.MaxTime)
		case rate < budget.MinRate:
			missed = fmt.Sprintf("the step's median rate is %.4g GB/s, and min-rate is %g GB/s", rate/1e9, budget.MinRate/1e9)
		default:
			continue
		}
		r.Conclude(nil, report.Finding{Kind: report.KindBudget, Label: s.step.Label, Position: s.step.Pos.String(), Message: missed})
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
