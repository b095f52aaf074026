package edit

import (
	"path/filepath"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// Unroller writes single executions of a case's steps as steps of a new plan, which has no loops.
type Unroller struct {
	// Empty is that plan before it has any steps.
	Empty     Plan
	flattener *flattener
}

// Unroll prepares that for a case.
func (l *Language) Unroll(c *plan.Case) (*Unroller, error) {
	instance, err := c.Instantiate()
	if err != nil {
		return nil, err
	}
	folder, err := filepath.Abs(filepath.Dir(c.Plan().File()))
	if err != nil {
		return nil, err
	}
	instance.Scope.At(0, 0)
	head := withSettings(Map("name", escaped(c.ID)), instance)
	empty := Plan{Language: l, Head: Map("name", head.Get("name")).With("requires", head.Get("requires")).With("timeout", head.Get("timeout"))}
	return &Unroller{empty, &flattener{language: l, source: c.Plan(), folder: folder, scope: instance.Scope}}, nil
}

// Step is a verb with the arguments that it had, expanded, and with no modifiers. The verb must hold no steps.
func (u *Unroller) Step(verb string, args plan.Value) Step {
	return u.Written(verb, u.flattener.arguments(u.Empty.Language.verb(verb), args))
}

// Written is a new step.
func (u *Unroller) Written(verb string, args Node) Step {
	return u.Empty.parse(Looped, Node{}.appended(verb, args))
}

// HoldsSteps reports whether a verb is one such as group.
func (l *Language) HoldsSteps(verb string) bool { return l.verb(verb).Takes(syntax.Steps) }

// Path is a file's path as a plan has it.
func Path(path string) Node { return escaped(path) }

// HasFreshData reports whether the step may write data that depends on the steps before it.
func (s Step) HasFreshData() bool { return s.mayWriteFreshData() }

// Arg is the value of the argument with a name, or null.
func (s Step) Arg(name string) Node {
	for _, field := range s.Fields {
		if field.Name == name && !field.IsModifier {
			return field.Value
		}
	}
	return Node{}
}

// WithArg sets the argument with a name. Null removes it.
func (s Step) WithArg(name string, value Node) Step {
	for at, field := range s.Fields {
		if field.Name == name && !field.IsModifier {
			return s.WithField(at, value)
		}
	}
	if value.IsNull() {
		return s
	}
	s.Fields = append(s.Fields[:len(s.Fields):len(s.Fields)], Field{Arg: syntax.Find(s.Verb.Args, name), Value: value})
	return s
}

// ChangeValues passes each scalar that Values lists for a role through a function.
func (s Step) ChangeValues(role syntax.Role, change func(Node) Node) Step {
	for at, field := range s.Fields {
		if !field.Value.IsNull() {
			s = s.WithField(at, changeValues(field.Arg, field.Value, role, change))
		}
	}
	return s
}

func changeValues(arg syntax.Arg, value Node, role syntax.Role, change func(Node) Node) Node {
	if value.Text != "" && arg.Role == role {
		return change(value)
	}
	for i, item := range value.Items {
		inner := arg
		if value.isMapping() {
			inner = syntax.Find(arg.Fields, value.Keys[i])
		}
		value = value.WithItem(i, changeValues(inner, item, role, change))
	}
	return value
}
