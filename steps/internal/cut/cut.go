// Package cut takes a failing step out of a long case. Whatever came before the step is replaced by the contents that its
// objects had. That needs to be known of what the plan's own kernels wrote: from exact wants, or from a reference device.
package cut

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/kernelsource"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/oracle"
	"github.com/clplan/clplan/steps/internal/shadow"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// Cutter cuts one case.
type Cutter struct {
	Case   *plan.Case
	Device device.Info
	Seed   uint64
	// Finding is how the case failed, and Reference what it was run against, or nil.
	Finding   report.Finding
	Reference *oracle.Reference
	// Folder gets the data files.
	Folder string
	// Run runs a plan as it stands. RunAgainst runs it against the reference device, and returns that run too.
	Run        func(text string) report.Case
	RunAgainst func(text string) (report.Case, *oracle.Reference)

	unroller *edit.Unroller
	// err is set if a file could not be written.
	err error
}

// Cut returns a plan that fails like the case, with no reference. It has no steps if there is none, or if nothing would be
// gained. executions counts the case's steps, with loops and repeats. If ctx ends, it makes the most of what it has.
func (c *Cutter) Cut(ctx context.Context) (p edit.Plan, executions int, err error) {
	trail, err := follow(c.Case, c.Device, c.Reference, 0)
	if err != nil {
		return p, 0, nil //nolint:nilerr // only a driver can go through this case, so it is reduced whole
	}
	c.unroller, err = edit.NewLanguage(c.Seed).Unroll(c.Case)
	if err != nil {
		return p, 0, err
	}
	executions = len(trail.Executions)
	upToFailure := trail.Executions[:slices.IndexFunc(trail.Executions, c.isFailing)+1]
	// What a refused call leaves is known only to the driver.
	if len(upToFailure) == 0 || slices.ContainsFunc(upToFailure, func(e lower.Execution) bool { return e.Expects }) {
		return p, executions, nil
	}
	all := link(c.unroller, upToFailure)
	chain := feeding(all)
	for length := 1; length <= len(chain) && ctx.Err() == nil; length = nextLength(length, len(chain)) {
		kept := slices.Clone(chain[:length])
		slices.Reverse(kept)
		if c.Reference == nil && launches(kept) == launches(all) && !hasUnusedFunctions(kept) {
			break // the plan is better left in its author's words
		}
		if c.Reference == nil && losesState(kept, all) {
			continue
		}
		candidate, possible := c.startingAt(kept)
		if possible && c.fails(candidate) {
			p = c.standAlone(c.simplify(ctx, candidate))
		}
		if p.Steps != nil || c.err != nil {
			break
		}
	}
	return p, executions, c.err
}

// nextLength tries each short length, then doubles, and always tries the longest.
func nextLength(length, longest int) int {
	if length < 8 || length == longest {
		return length + 1
	}
	return min(2*length, longest)
}

func launches(executions []*execution) (count int) {
	for _, e := range executions {
		if e.Launch != nil {
			count++
		}
	}
	return count
}

// losesState reports whether a kept kernel may rely on a variable that a dropped launch has set. No object shows those.
func losesState(kept, all []*execution) bool {
	return slices.ContainsFunc(kept, func(e *execution) bool {
		if e.Launch == nil || !kernelsource.MayRemember(e.Launch.Kernel.Source, e.Launch.Kernel.Options) {
			return false
		}
		return slices.ContainsFunc(all, func(other *execution) bool {
			return other.Launch != nil && other.Launch.Kernel.Source == e.Launch.Kernel.Source && !slices.Contains(kept, other)
		})
	})
}

func hasUnusedFunctions(executions []*execution) bool {
	return slices.ContainsFunc(executions, func(e *execution) bool {
		if e.Launch == nil {
			return false
		}
		k := e.Launch.Kernel
		return len(kernelsource.WithoutUnusedFunctions(k.Source, k.Options, k.Name)) < len(strings.TrimLeft(k.Source, "\n"))
	})
}

// isFailing goes by the position for a finding that names no execution, such as a crash.
func (c *Cutter) isFailing(e lower.Execution) bool {
	if c.Finding.Execution != 0 {
		return e.Serial == c.Finding.Execution
	}
	return e.Pos.String() == c.Finding.Position
}

// failure is the finding of a result, if it failed as the case did.
func (c *Cutter) failure(result report.Case) (report.Finding, bool) {
	if len(result.Findings) == 0 || result.Status == report.Error {
		return report.Finding{}, false
	}
	f := result.Findings[0]
	return f, f.Kind == c.Finding.Kind && f.Code == c.Finding.Code && (f.Unclear == "" || c.Finding.Unclear != "")
}

func (c *Cutter) fails(p edit.Plan) bool {
	var result report.Case
	if c.Reference == nil {
		result = c.Run(p.Text())
	} else {
		result, _ = c.RunAgainst(p.Text())
	}
	_, failed := c.failure(result)
	return failed
}

// startingAt makes a plan of some executions, after steps that create their objects with what those held before the first.
func (c *Cutter) startingAt(kept []*execution) (p edit.Plan, possible bool) {
	last := kept[len(kept)-1]
	// A want holds only for the data that the kernel got, and fresh data would be other data.
	if launches(kept) > 0 && slices.ContainsFunc(kept, func(e *execution) bool { return e.step.HasFreshData() }) {
		return p, false
	}
	trail, err := follow(c.Case, c.Device, c.Reference, kept[0].Serial)
	if err != nil {
		return p, false
	}
	p = c.unroller.Empty
	for _, maker := range earlierMakers(kept) {
		step, known := c.withContents(maker, trail.Objects, kept)
		if !known {
			return p, false
		}
		p.Steps = append(p.Steps, step)
	}
	for _, e := range kept {
		step := e.step
		if e.root == e && !step.Has(syntax.Data) && !step.Has(syntax.Backing) && e.name() != "" {
			step = step.With(syntax.Data, c.written([]byte{filler(last)}))
		}
		if launches(kept) == 0 {
			step = step.Without(syntax.Want) // clplan knows every byte, and without a want the step can be made smaller
		}
		p.Steps = append(p.Steps, step)
	}
	if c.Finding.Kind == report.KindWrongData && last.Launch == nil && len(last.changes) > 0 && !last.step.IsCheck() {
		p.Steps = append(p.Steps, c.unroller.Written("verify", edit.Map("object", edit.Text(last.changes[0].name()))))
	}
	return p, p.Language.Check(p.Text()) == nil
}

// earlierMakers lists, in order, the executions that are not kept, and that made what the kept ones need.
func earlierMakers(kept []*execution) []*execution {
	found := map[*execution]bool{}
	var visit func(*execution)
	visit = func(e *execution) {
		for _, need := range e.needs {
			// Such an object gets its contents as data, and so needs no host memory.
			onlyBacks := found[e] && e.step.Get(syntax.Backing).Text == need.name()
			if !found[need] && !onlyBacks && !slices.Contains(kept, need) {
				found[need] = true
				visit(need)
			}
		}
	}
	for _, e := range kept {
		visit(e)
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b *execution) int { return cmp.Compare(a.Serial, b.Serial) })
}

// filler stands for undefined bytes, as it does with a reference.
func filler(last *execution) byte {
	if last.Launch == nil {
		return 0
	}
	return lower.Filler(*last.Launch)
}

// withContents gives a step that creates an object what that holds, if it is known.
func (c *Cutter) withContents(maker *execution, objects map[string]lower.Held, kept []*execution) (step edit.Step, known bool) {
	step = maker.step
	if maker.makes(syntax.Program) || maker.root != maker {
		return step.Without(syntax.Data), !maker.makes(syntax.Mapping)
	}
	held := objects[strings.ReplaceAll(maker.name(), "$$", "$")]
	if held.Content == nil {
		return step, false
	}
	step = step.Without(syntax.Backing)
	last := kept[len(kept)-1]
	if c.Reference != nil && len(kept) == 1 && last.Launch != nil && isOnlyOutput(last.Launch, held.Name) {
		return step.With(syntax.Data, c.written([]byte{filler(last)})), true
	}
	if step.Has(syntax.Data) && !step.HasFreshData() && held.LastWrite != nil && held.LastWrite.Step.Serial == maker.Serial {
		return step, true
	}
	if slices.ContainsFunc(held.Content, func(run shadow.Run) bool { return run.Source == nil && !run.IsUndefined() }) {
		return step, false
	}
	content := bytes.Repeat([]byte{filler(last)}, int(held.Size()))
	held.Content.Fill(content, 0)
	return step.With(syntax.Data, c.written(content)), true
}

// isOnlyOutput reports whether a launch is given an object, and plainly only writes it.
func isOnlyOutput(l *command.Launch, name string) bool {
	uses := kernelsource.Uses(l.Kernel.Source, l.Kernel.Options, l.Kernel.Name)
	isGiven := false
	for i, a := range l.Args {
		if a.Object == nil {
			continue
		}
		if root, _ := a.Object.Root(); root.Name == name {
			isGiven = true
			if !a.Object.Flags.Any(device.WriteOnly) && (len(uses) != len(l.Args) || uses[i] != kernelsource.OnlyStores) {
				return false
			}
		}
	}
	return isGiven && l.Pointees == nil
}
