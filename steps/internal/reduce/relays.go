package reduce

import (
	"context"
	"slices"
	"strings"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// StateRelays gives a step of its own to each copy that is hidden in a verify, in first data or in prove-writes, if the failure stays.
// It drops the flags that called for the copy, if it can, and reduces the plan again. Its arguments are those of Reduce.
func StateRelays(ctx, searching context.Context, runner Runner, f Failure, progress func(edit.Plan)) Failure {
	// firstThatFails gives f itself if no candidate with more steps fails as it does.
	firstThatFails := func(f Failure, candidates ...edit.Plan) (Failure, bool) {
		isLonger := func(p edit.Plan) bool { return len(p.All()) > len(f.Plan.All()) }
		s := search{ctx: searching, runner: runner, alone: true, progress: progress}
		s.pass = func(s *search) {
			for _, candidate := range candidates {
				if len(s.found) == 1 && isLonger(candidate) {
					s.take(candidate)
				}
			}
		}
		anywhere := f
		anywhere.Step = 0 // the failure may move to the copy
		if stated, _ := s.run(ctx, anywhere); isLonger(stated.Plan) {
			return stated, true
		}
		return f, false
	}
	if proved, changed := firstThatFails(f, f.Plan.WithProofsStated()); changed {
		f = Reduce(ctx, searching, runner, proved, progress)
	}
	checks := f.Plan.WithRelaysStated(edit.Step.IsCheck)
	all := f.Plan.WithRelaysStated(func(edit.Step) bool { return true })
	stated, changed := firstThatFails(f, withHostAccess(checks), withHostAccess(all), all)
	if !changed {
		return f
	}
	f = Reduce(ctx, searching, runner, stated, progress)
	// If the failure needs the flags, reducing may have hidden a copy again. It may stay so where it is only a witness.
	stated, _ = firstThatFails(f, f.Plan.WithRelaysStated(func(s edit.Step) bool {
		return f.isUnexplained() || s.ID == f.Step && f.Kind != report.KindWrongData
	}))
	return stated
}

// withHostAccess drops the flags that keep the host out.
func withHostAccess(p edit.Plan) edit.Plan {
	others := func(flags edit.Node) edit.Node {
		return edit.List(slices.DeleteFunc(slices.Clone(flags.Each()), func(flag edit.Node) bool { return strings.HasPrefix(flag.Text, "HOST_") })...)
	}
	return p.Edit(func(s edit.Step) edit.Step { return s.Change(others, syntax.Flags) })
}
