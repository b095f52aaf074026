package lower

import (
	"errors"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/oracle"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// Trail is what lowering notes for a caller that wants to cut a part out of a case.
type Trail struct {
	// StopBefore is the serial number of the execution before which lowering ends, with ErrStopped. 0 is none.
	StopBefore int64
	// Executions are in order, so that the first has the serial number 1.
	Executions []Execution
	// Objects are those that have a name where lowering has stopped.
	Objects map[string]Held
}

// ErrStopped ends a lowering at Trail.StopBefore.
var ErrStopped = errors.New("lowering was stopped")

// Execution is one execution of a step.
type Execution struct {
	*command.Step
	// Args is the verb's value, expanded unless the verb holds steps.
	Args plan.Value
	// Expects is set if the step expects a status.
	Expects bool
	// Launch is set if it launches the plan's own kernel, and Results says what the reference then had.
	Launch  *command.Launch
	Results []Result
}

// Result is what a kernel left in an object on the reference, and how closely another device must match that.
type Result struct {
	Object *command.Object
	File   *oracle.File
	Want   check.Want
}

// Held is an object and what it holds.
type Held struct {
	*command.Object
	// Content is nil if the object is mapped or lent, or holds pointers.
	Content   shadow.Content
	LastWrite *command.Event
}

// beginExecution numbers the step, and notes it on the trail. It reports false if lowering is to stop here.
func (s *Step) beginExecution() bool {
	s.serial++
	s.Origin.Serial = s.serial
	trail := s.options.Trail
	if trail == nil {
		return true
	}
	if s.serial != trail.StopBefore {
		trail.Executions = append(trail.Executions, Execution{Step: s.Origin, Args: s.Args, Expects: s.ExpectsStatus()})
		return true
	}
	trail.Objects = map[string]Held{}
	for _, d := range s.defined {
		if d.Object == nil || !s.Model.Exists(d.Object) {
			continue
		}
		held := Held{Object: d.Object, LastWrite: s.Model.LastWrite(d.Object.Whole())}
		content, err := s.Model.Content(d.Object.Whole())
		if err == nil && d.Object.Kind != command.Mapping && !s.Model.IsMapped(d.Object) && !holdsPointers(content) {
			held.Content = content
		}
		trail.Objects[d.text] = held
	}
	s.halt = ErrStopped
	return false
}

func (s *Step) noteLaunch(l command.Launch) {
	if trail := s.options.Trail; trail != nil {
		trail.Executions[s.Origin.Serial-1].Launch = &l
	}
}

func (s *Step) noteSnapshot(write *command.Event, file *oracle.File, want check.Want) {
	if trail := s.options.Trail; trail != nil {
		execution := &trail.Executions[write.Step.Serial-1]
		execution.Results = append(execution.Results, Result{write.At.Object, file, want})
	}
}
