package cut

import (
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/kernelsource"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/oracle"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// simplify makes a plan's kernels and its last launch smaller, for as long as it fails.
func (c *Cutter) simplify(ctx context.Context, p edit.Plan) edit.Plan {
	try := func(candidate edit.Plan) bool {
		taken := ctx.Err() == nil && candidate.Text() != p.Text() && c.fails(candidate)
		if taken {
			p = candidate
		}
		return taken
	}
	// The launch comes first, since the runs then get quicker. Only a reference knows what a smaller one should write.
	if launch := p.Steps[len(p.Steps)-1]; c.Reference != nil {
		for axis := range launch.Arg("global").Items {
			launch = p.Steps[len(p.Steps)-1]
			lengths := shorterLaunches(launch, axis)
			sort.Search(len(lengths), func(i int) bool {
				return try(p.Replace(launch.ID, launch.WithArg("global", launch.Arg("global").WithItem(axis, edit.Int(lengths[i])))))
			})
		}
	}
	try(withoutBuilds(p))
	try(p.Edit(withoutUnusedFunctions))
	return p
}

// shorterLaunches lists whole numbers of work-groups, the fewest first.
func shorterLaunches(launch edit.Step, axis int) (lengths []int64) {
	global, _ := launch.Arg("global").Items[axis].Int()
	length := int64(1)
	if local := launch.Arg("local").Items; axis < len(local) {
		length, _ = local[axis].Int()
	}
	for ; length > 0 && length < global; length *= 2 {
		lengths = append(lengths, length)
	}
	return lengths
}

// withoutBuilds gives each kernel the source of its program, where that was built from nothing else.
func withoutBuilds(p edit.Plan) edit.Plan {
	moved := []string{"source", "defines", "options"}
	for _, build := range p.Steps {
		name := build.Made().Value
		isPlain := !slices.ContainsFunc(build.Fields, func(f edit.Field) bool { return f.Role != syntax.Makes && !slices.Contains(moved, f.Name) })
		if build.Made().Kind != syntax.Program || !isPlain {
			continue
		}
		p = p.Drop(build.ID).Edit(func(s edit.Step) edit.Step {
			if !s.Arg("program").Equal(name) {
				return s
			}
			for _, key := range moved {
				s = s.WithArg(key, build.Arg(key))
			}
			return s.WithArg("program", edit.Node{})
		})
	}
	return p
}

func withoutUnusedFunctions(s edit.Step) edit.Step {
	source := s.Arg("source")
	if source.IsNull() || s.Arg("global").IsNull() || s.Arg("name").IsNull() {
		return s
	}
	macros := strings.Join(append(s.Arg("options").Scalars(), s.Arg("defines").Scalars()...), " ")
	return s.WithArg("source", edit.Text(kernelsource.WithoutUnusedFunctions(source.Text, macros, s.Arg("name").Text)))
}

// standAlone makes a plan that differs from the reference fail without it: the reference's bytes become a want.
// The result has no steps if that cannot be done.
func (c *Cutter) standAlone(p edit.Plan) edit.Plan {
	if c.Reference == nil {
		return p
	}
	result, reference := c.RunAgainst(p.Text())
	finding, failed := c.failure(result)
	if !failed {
		return edit.Plan{}
	}
	candidates := []edit.Plan{p}
	if finding.Mismatch != nil {
		for _, result := range c.resultsOf(p, reference, finding) {
			for _, check := range c.checks(result, finding.Mismatch) {
				candidate := p
				candidate.Steps = append(slices.Clip(p.Steps), c.unroller.Written("verify", check))
				candidates = append(candidates, candidate)
			}
		}
	}
	for _, candidate := range candidates {
		// Against the reference, a plan that does not pass there is a skip.
		_, failsAlone := c.failure(c.Run(candidate.Text()))
		if failsAlone && c.fails(candidate) {
			return candidate
		}
	}
	return edit.Plan{}
}

// resultsOf lists what the reference had after the step of a finding, if that is the plan's last.
func (c *Cutter) resultsOf(p edit.Plan, reference *oracle.Reference, finding report.Finding) []lower.Result {
	loaded, err := plan.Load("", strings.NewReader(p.Text()))
	if err != nil || finding.Execution != int64(len(p.Steps)) {
		return nil
	}
	cases, err := steps.Cases(loaded, plan.Settings{Seed: c.Seed}, c.Device)
	if err != nil {
		return nil
	}
	trail, err := follow(cases[0], c.Device, reference, 0)
	if err != nil {
		return nil
	}
	// The finding is about the first object that differs, and its message has that one's name.
	return slices.DeleteFunc(trail.Executions[finding.Execution-1].Results, func(r lower.Result) bool {
		return !strings.Contains(finding.Message, ", "+r.Object.Name+" differs")
	})
}
