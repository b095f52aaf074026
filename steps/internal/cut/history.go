package cut

import (
	"errors"
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/oracle"
	"github.com/clplan/clplan/steps/internal/syntax"
	"github.com/clplan/clplan/steps/internal/verbs"
)

// lowerDry goes through a case with no driver.
func lowerDry(c *plan.Case, on device.Info, options lower.Options) (lower.Summary, error) {
	instance, err := c.Instantiate()
	if err != nil {
		return lower.Summary{}, err
	}
	options.Table = verbs.Table
	options.Nominal = true
	options.Devices = slices.Repeat([]device.Info{on}, instance.Requires.Devices)
	return lower.Run(c, instance, options)
}

// HasOwnKernel reports whether a case launches a kernel of its plan's own.
func HasOwnKernel(c *plan.Case, on device.Info) bool {
	summary, _ := lowerDry(c, on, lower.Options{Rehearsal: true}) // running the case shows a mistake
	return summary.HasOwnKernel
}

// follow goes through a case up to an execution or, for 0, to its end. The reference may be nil.
func follow(c *plan.Case, on device.Info, reference *oracle.Reference, stopBefore int64) (*lower.Trail, error) {
	summary, err := lowerDry(c, on, lower.Options{Rehearsal: true})
	if err != nil {
		return nil, err
	}
	options := lower.Options{SpecialValueMask: summary.SpecialValueMask, Trail: &lower.Trail{StopBefore: stopBefore}}
	if reference != nil {
		options.Against = &lower.Against{Reference: reference, Purpose: lower.LearnSnapshots, Transfers: summary.HasOwnKernel}
	}
	_, err = lowerDry(c, on, options)
	if errors.Is(err, lower.ErrStopped) {
		err = nil
	}
	return options.Trail, err
}

// execution is one execution of a step, with what ties it to others.
type execution struct {
	lower.Execution
	step edit.Step
	// needs are the executions that made what it names.
	needs []*execution
	// root made the memory that this one's object or mapping lies in. It may be this one.
	root *execution
	// changes lists the roots of what it writes.
	changes []*execution
}

func (e *execution) makes(kind syntax.Kind) bool { return e.step.Made().Kind == kind }

func (e *execution) name() string { return e.step.Made().Value.Text }

// link lists the executions of steps that hold no others, and finds what each needs and changes.
func link(unroller *edit.Unroller, executions []lower.Execution) []*execution {
	var linked []*execution
	objects := map[string]*execution{}
	programs := map[string]*execution{}
	for _, x := range executions {
		if unroller.Empty.Language.HoldsSteps(x.Verb) {
			continue
		}
		e := &execution{Execution: x, step: unroller.Step(x.Verb, x.Args)}
		e.root = e
		for _, name := range e.step.Values(syntax.Reads) {
			if takesProgram := e.step.Verb.Takes(syntax.Source); takesProgram && programs[name] != nil {
				e.needs = append(e.needs, programs[name])
			} else if objects[name] != nil {
				e.needs = append(e.needs, objects[name])
			}
		}
		e.needs = append(e.needs, makersOf(objects, e.step.Values(syntax.Writes, syntax.Uses, syntax.Parent, syntax.Backing))...)
		e.findChanges(objects)
		switch {
		case e.makes(syntax.Program):
			programs[e.name()] = e
		case e.name() != "" && !e.makes(syntax.Queue) && !e.makes(syntax.Event):
			objects[e.name()] = e
			e.changes = append(e.changes, e.root)
		}
		linked = append(linked, e)
	}
	return linked
}

func makersOf(objects map[string]*execution, names []string) (makers []*execution) {
	for _, name := range names {
		if objects[name] != nil {
			makers = append(makers, objects[name])
		}
	}
	return makers
}

func (e *execution) findChanges(objects map[string]*execution) {
	written := e.step.Values(syntax.Writes)
	if e.Launch != nil {
		for _, effect := range e.Launch.Writes {
			written = append(written, edit.Path(effect.At.Object.Name).Text)
		}
	}
	for _, maker := range makersOf(objects, written) {
		e.changes = append(e.changes, maker.root)
	}
	for _, parent := range makersOf(objects, e.step.Values(syntax.Parent)) {
		e.root = parent.root
	}
	for _, used := range makersOf(objects, e.step.Values(syntax.Uses)) {
		if e.makes(syntax.Mapping) {
			e.root = used.root
		} else if used.makes(syntax.Mapping) { // an unmap
			e.changes = append(e.changes, used.root)
		}
	}
}

// feeding lists the last execution and then, going back, those that shaped what it finds in its objects.
func feeding(all []*execution) []*execution {
	var chain []*execution
	wanted := map[*execution]bool{}
	for _, e := range slices.Backward(all) {
		if chain != nil && !slices.ContainsFunc(e.changes, func(root *execution) bool { return wanted[root] }) {
			continue
		}
		chain = append(chain, e)
		wanted[e.root] = true
		for _, need := range e.needs {
			wanted[need.root] = true
		}
	}
	return chain
}
