package lower

import (
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
)

// Step is one execution of a plan's step, as a verb sees it. The methods that read a value note any
// mistake and return something harmless. So a verb reads all its arguments, and then asks Failed once.
type Step struct {
	*interpreter
	node *node
	// index is the value of i.
	index int64
	// Origin is how commands and results refer to this execution.
	Origin *command.Step
	// Args is the verb's value, expanded unless the verb holds steps.
	Args plan.Value
	timing
	expectation
	// scratches are the objects of clplan's own that the step has made.
	scratches []*command.Object
	// timed is set once the step has a timed row.
	timed  bool
	failed bool
	// usesUnknown is set when the step uses what an earlier, mistaken step should have made.
	usesUnknown bool
}

// NoError reports whether err is nil, and notes it as a mistake if it is not.
func (s *Step) NoError(err error) bool {
	if err != nil {
		s.failed = true
		s.mistakes = append(s.mistakes, err)
	}
	return err == nil
}

// Refuse notes a mistake at a value, or at the verb if the value was omitted.
func (s *Step) Refuse(at plan.Value, format string, args ...any) {
	s.NoError(s.position(at).Errorf(format, args...))
}

func (s *Step) position(at plan.Value) plan.Pos {
	if at.IsNull() {
		return s.Origin.Pos
	}
	return at.Pos()
}

// RefuseStep notes a mistake in the step as a whole.
func (s *Step) RefuseStep(format string, args ...any) { s.Refuse(plan.Value{}, format, args...) }

// RefuseState notes a mistake that earlier steps have a part in, unless one of them was mistaken.
func (s *Step) RefuseState(err error) {
	s.failed = true
	if !s.usesUnknown {
		s.RefuseStep("%v", err)
	}
}

// SkipUnlessExpected is SkipCase, for a limit that a step which expects an error may go past.
func (s *Step) SkipUnlessExpected(reason string) {
	if !s.ExpectsError() {
		s.SkipCase(reason)
		return
	}
	s.broken = append(s.broken, command.OtherRule)
}

// SkipCase ends the case as a skip, because the device lacks something.
func (s *Step) SkipCase(reason string) {
	if !s.Nominal && !s.failed {
		s.failed = true
		s.halt = &command.Skip{Reason: reason}
	}
}

// Failed reports whether nothing more can come of the step: it has a mistake, the case is skipped, or its call
// was refused as expected. From then on, the methods that add commands do nothing.
func (s *Step) Failed() bool { return s.failed }

// Plan is the plan that the step is in.
func (s *Step) Plan() *plan.Plan { return s.testCase.Plan() }
