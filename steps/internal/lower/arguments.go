package lower

import (
	"math"
	"strings"

	"github.com/clplan/clplan/plan"
)

// Expand replaces the $ forms in a value. Only a verb that holds steps needs it, for its other arguments.
func (s *Step) Expand(v plan.Value) plan.Value {
	value, err := s.Scope.Expand(v)
	s.NoError(err)
	return value
}

// Arg is the value of one of the verb's arguments. It is null if that was omitted.
func (s *Step) Arg(key string) plan.Value { return s.Args.Field(key) }

// Has reports whether an argument was given.
func (s *Step) Has(key string) bool { return !s.Arg(key).IsNull() }

// FirstOf is the first of the arguments that is given.
func (s *Step) FirstOf(keys ...string) plan.Value {
	for _, key := range keys {
		if s.Has(key) {
			return s.Arg(key)
		}
	}
	return plan.Value{}
}

// OperandName is a verb's plain value, which may also be written {name: x}, as the create- verbs have it.
func (s *Step) OperandName() plan.Value {
	if s.Args.IsMapping() && (s.node.verb.Args != nil || s.Args.Only("name") == nil) {
		return s.Arg("name")
	}
	return s.Args
}

// RefuseUnused refuses an argument that is given although it is not used.
func (s *Step) RefuseUnused(key string, used bool, why string) {
	if s.Has(key) && !used {
		s.Refuse(s.Arg(key), "%s does not apply: %s", key, why)
	}
}

// Text reads a scalar as text.
func (s *Step) Text(v plan.Value) string {
	text, err := v.Text()
	s.NoError(err)
	return text
}

// Int reads a whole number from least to most. It returns otherwise if the value was omitted.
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

// Bool reads true or false. It returns otherwise if the value was omitted.
func (s *Step) Bool(v plan.Value, otherwise bool) bool {
	if v.IsNull() {
		return otherwise
	}
	b, err := v.Bool()
	s.NoError(err)
	return b
}

// Choice reads one of several words, and returns its index. An omitted value counts as the first.
func (s *Step) Choice(v plan.Value, what string, choices []string, prefixes ...string) int {
	if v.IsNull() {
		return 0
	}
	index, err := v.Choice(what, choices, prefixes...)
	s.NoError(err)
	return index
}

// Vector reads up to three coordinates. Those that are omitted are taken from otherwise.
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

// Flatten lists the scalars of nested lists, without the nulls.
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

// OneOf returns the one key among forms that a mapping has. None, or more than one, is a mistake.
func (s *Step) OneOf(v plan.Value, forms []string) string {
	var given []string
	for _, f := range forms {
		if !v.Field(f).IsNull() {
			given = append(given, f)
		}
	}
	if len(given) != 1 {
		s.Refuse(v, "give exactly one of %s", strings.Join(forms, ", "))
		return ""
	}
	return given[0]
}

// IsNumber reports whether a value is a number.
func IsNumber(v plan.Value) bool { return v.IsNumber() }
