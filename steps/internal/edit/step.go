package edit

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/syntax"
)

// Step is a verb with its arguments and modifiers.
type Step struct {
	// ID is above 0, and stays with a step through edits.
	ID      int
	Section string
	Verb    *syntax.Verb
	Fields  []Field
	// enclosing holds the counts and conditions of the steps around this one. All sets it.
	enclosing []Node
}

// Field is an argument, the operand or a modifier of a step. An operand has no name.
type Field struct {
	syntax.Arg
	IsModifier bool
	Value      Node
}

// Is reports whether the field has one of the roles.
func (f Field) Is(roles ...syntax.Role) bool { return slices.Contains(roles, f.Role) }

// IsOptional reports whether the step can do without the field.
func (f Field) IsOptional() bool { return f.Name != "" && !f.Required }

// Get is the value of the first field with a role, or null.
func (s Step) Get(role syntax.Role) Node {
	for _, field := range s.Fields {
		if field.Role == role {
			return field.Value
		}
	}
	return Node{}
}

// Has reports whether the step has a field with the role.
func (s Step) Has(role syntax.Role) bool { return !s.Get(role).IsNull() }

// WithField gives a field another value. Null removes it.
func (s Step) WithField(at int, value Node) Step {
	s.Fields = slices.Clone(s.Fields)
	s.Fields[at].Value = value
	if value.IsNull() {
		s.Fields = slices.Delete(s.Fields, at, at+1)
	}
	return s
}

// With sets the verb's first argument with a role, if it takes one.
func (s Step) With(role syntax.Role, value Node) Step {
	args := s.Verb.ArgsWith(role)
	if len(args) == 0 || value.IsNull() {
		return s
	}
	at := slices.IndexFunc(s.Fields, func(f Field) bool { return !f.IsModifier && f.Name == args[0].Name })
	if at >= 0 {
		return s.WithField(at, value)
	}
	s.Fields = append(slices.Clip(s.Fields), Field{Arg: args[0], Value: value})
	return s
}

// Change passes the value of each field with one of the roles through a function.
func (s Step) Change(change func(Node) Node, roles ...syntax.Role) Step {
	for at, field := range slices.Backward(s.Fields) {
		if field.Is(roles...) {
			s = s.WithField(at, change(field.Value))
		}
	}
	return s
}

// Filter keeps the fields for which keep holds.
func (s Step) Filter(keep func(Field) bool) Step {
	s.Fields = slices.DeleteFunc(slices.Clone(s.Fields), func(f Field) bool { return !keep(f) })
	return s
}

// Without removes the optional fields that have one of the roles.
func (s Step) Without(roles ...syntax.Role) Step {
	return s.Filter(func(f Field) bool { return !f.IsOptional() || !f.Is(roles...) })
}

// Unordered removes the modifiers that say where and when the step runs.
func (s Step) Unordered() Step {
	return s.Filter(func(f Field) bool {
		return !f.IsModifier || !f.Is(syntax.NamesQueue, syntax.Sync, syntax.Makes, syntax.NamesEvents)
	})
}

// Made is the argument with which the step makes a name. Its value is null if there is none.
func (s Step) Made() Field {
	for _, field := range s.Fields {
		if field.Role == syntax.Makes && !field.IsModifier {
			return field
		}
	}
	return Field{}
}

// IsCheck reports whether the step only reads an object and checks it.
func (s Step) IsCheck() bool {
	mayWrite := s.Verb.Takes(syntax.Writes) || s.Verb.Takes(syntax.Uses)
	return s.Verb.Takes(syntax.Reads) && s.Verb.Takes(syntax.Want) && !mayWrite
}

// IsAsync reports whether the host may go on before the step's commands are complete.
func (s Step) IsAsync() bool {
	return s.Has(syntax.Steps) || !slices.Contains([]string{"", "wait", "blocking"}, s.Get(syntax.Sync).Text)
}

// Values lists the scalars in the step that have one of the roles, also those inside a field.
func (s Step) Values(roles ...syntax.Role) []string {
	var found []string
	for _, field := range s.Fields {
		found = appendValues(found, field.Arg, field.Value, roles)
	}
	return found
}

func appendValues(found []string, arg syntax.Arg, value Node, roles []syntax.Role) []string {
	if value.Text != "" && slices.Contains(roles, arg.Role) {
		return append(found, value.Text)
	}
	for i, item := range value.Items {
		if value.IsList() {
			found = appendValues(found, arg, item, roles)
		} else {
			found = appendValues(found, syntax.Find(arg.Fields, value.Keys[i]), item, roles)
		}
	}
	return found
}

// Inner lists the steps that lie directly inside this one.
func (s Step) Inner() []Step {
	var inner []Step
	for _, field := range s.Fields {
		if field.Role == syntax.Steps {
			inner = append(inner, stepsIn(field.Value)...)
		}
	}
	return inner
}

// Threads lists the steps of each thread, for the verb that has threads.
func (s Step) Threads() [][]Step {
	if s.Verb.Operand == nil || !s.Verb.Operand.IsLists {
		return nil
	}
	return convert(s.Get(syntax.Steps).Items, stepsIn)
}

func stepsIn(n Node) []Step {
	if n.step != nil {
		return []Step{*n.step}
	}
	return slices.Concat(convert(n.Items, stepsIn)...)
}

// All lists the step, and then those inside it at any depth.
func (s Step) All() []Step {
	all := []Step{s}
	for _, inner := range s.Inner() {
		inner.enclosing = append(convert(s.Values(syntax.Count, syntax.Condition), Text), s.enclosing...)
		all = append(all, inner.All()...)
	}
	return all
}

// Holds reports whether the step, or one inside it, has one of the IDs.
func (s Step) Holds(ids ...int) bool {
	return slices.ContainsFunc(s.All(), func(inner Step) bool { return slices.Contains(ids, inner.ID) })
}

// IDs lists the IDs of some steps.
func IDs(steps []Step) []int { return convert(steps, func(s Step) int { return s.ID }) }
