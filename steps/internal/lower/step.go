package lower

import (
	"math"
	"strings"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// Step is one execution of a node, as a verb sees it. Its readers note any
// mistake and return something harmless, so a verb reads all its arguments,
// and then looks at failed once.
type Step struct {
	*interpreter
	node *node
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

// NoError notes a mistake, if err is one.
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
	if s.failed = true; !s.usesUnknown {
		s.RefuseStep("%v", err)
	}
}

// SkipUnlessExpected is lack, for a limit that a step which expects a status may go past.
func (s *Step) SkipUnlessExpected(reason string) {
	if !s.ExpectsStatus() {
		s.SkipCase(reason)
	}
}

// SkipCase ends the case because the device lacks something.
func (s *Step) SkipCase(reason string) {
	if !s.Nominal && !s.failed {
		s.failed, s.halt = true, &command.Skip{Reason: reason}
	}
}

func (s *Step) Expand(v plan.Value) plan.Value {
	value, err := s.Scope.Expand(v)
	s.NoError(err)
	return value
}

func (s *Step) readModifiers(outer *timing) {
	v := s.node.verb
	if s.Args = s.node.args; len(s.node.nested) == 0 {
		s.Args = s.Expand(s.Args)
	}
	if !s.failed && v.Args != nil && s.NoError(s.Args.Only(syntax.Names(v.Args)...)) {
		var missing []string
		for _, a := range v.Args {
			if a.Required && !s.Has(a.Name) {
				missing = append(missing, a.Name)
			}
		}
		if missing != nil {
			s.RefuseStep("%s needs %s", v.Name, strings.Join(missing, " and "))
		}
	}
	if label := s.Expand(s.node.written.Field("label")); label.IsNull() {
		s.Origin.Label = s.defaultLabel()
	} else {
		s.Origin.Label = s.Text(label)
	}
	s.readTiming(outer)
	s.readExpect(s.Expand(s.node.written.Field("expect")))
}

func (s *Step) Arg(key string) plan.Value { return s.Args.Field(key) }

// OperandName is a verb's plain value, which may also be written {name: x}, as the create- verbs have it.
func (s *Step) OperandName() plan.Value {
	if s.Args.IsMapping() && s.Args.Only("name") == nil {
		return s.Arg("name")
	}
	return s.Args
}

func (s *Step) Has(key string) bool { return !s.Arg(key).IsNull() }

func (s *Step) Text(v plan.Value) string {
	text, err := v.Text()
	s.NoError(err)
	return text
}

// Int reads a whole number from least to most, which is otherwise if omitted.
func (s *Step) Int(v plan.Value, otherwise, least, most int64) int64 {
	if v.IsNull() {
		return otherwise
	}
	n, err := v.IntIn(least, most)
	if !s.NoError(err) {
		return least
	}
	return n
}

func (s *Step) Bool(v plan.Value, otherwise bool) bool {
	if v.IsNull() {
		return otherwise
	}
	b, err := v.Bool()
	s.NoError(err)
	return b
}

// Choice reads one of several words, which is the first if omitted.
func (s *Step) Choice(v plan.Value, what string, choices []string, prefixes ...string) int {
	if v.IsNull() {
		return 0
	}
	index, err := v.Choice(what, choices, prefixes...)
	s.NoError(err)
	return index
}

// Vector reads up to three coordinates over the given ones.
func (s *Step) Vector(v plan.Value, otherwise [3]int64, least int64) [3]int64 {
	return s.VectorUpTo(v, otherwise, least, math.MaxUint32)
}

// VectorUpTo lets the first coordinate, which may count bytes, go as far as widest.
func (s *Step) VectorUpTo(v plan.Value, otherwise [3]int64, least, widest int64) [3]int64 {
	items := v.Items()
	if len(items) > 3 || v.IsList() && len(items) == 0 {
		s.Refuse(v, "expected one to three numbers, found %d", len(items))
		return otherwise
	}
	for axis, item := range items {
		otherwise[axis] = s.Int(item, otherwise[axis], least, [...]int64{widest, math.MaxUint32, math.MaxUint32}[axis])
	}
	return otherwise
}

// Flatten is the scalars of nested lists, without the nulls.
func Flatten(v plan.Value) []plan.Value {
	if !v.IsList() {
		return v.Items()
	}
	var all []plan.Value
	for _, item := range v.Items() {
		all = append(all, Flatten(item)...)
	}
	return all
}

func (s *Step) RefuseUnused(key string, used bool, why string) {
	if s.Has(key) && !used {
		s.Refuse(s.Arg(key), "%s does not apply: %s", key, why)
	}
}

// FirstOf is the first of the arguments that is given.
func (s *Step) FirstOf(keys ...string) plan.Value {
	for _, key := range keys {
		if s.Has(key) {
			return s.Arg(key)
		}
	}
	return plan.Value{}
}

// Failed reports whether nothing more can come of the step: it has a mistake, the case is skipped, or its call
// was refused as expected. From then on, the methods that add commands do nothing.
func (s *Step) Failed() bool { return s.failed }

// Plan is the plan that the step is in.
func (s *Step) Plan() *plan.Plan { return s.testCase.Plan() }

// ArgsUse reports whether the verb's value, as written, refers to a variable such as loop.
func (s *Step) ArgsUse(variable string) bool { return s.node.args.Uses(variable) }
