package plan

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Limits on the matrix, before exclude and sample.
const maxCases, maxAxes, maxIDBytes = 100_000, 64, 1024

// Cases expands the matrix, in written order with the last axis fastest. The
// result depends on nothing but the plan, the settings and the facts.
func (p *Plan) Cases(settings Settings, facts Facts) ([]*Case, error) {
	params, axes, err := p.configure(settings)
	if err != nil {
		return nil, err
	}
	scope := newScope(facts, settings.Seed, params)
	name, err := p.name(scope)
	if err != nil {
		return nil, err
	}
	cases, err := combine(&family{plan: p, name: name, settings: settings, facts: facts, params: params}, axes, scope)
	if err != nil {
		return nil, err
	}
	cases, err = exclude(cases, p.root.Field("exclude"))
	if err != nil {
		return nil, err
	}
	cases, err = sample(cases, axes, p.root.Field("sample"), scope)
	if err != nil {
		return nil, err
	}
	if err := commonMistake(cases); err != nil {
		return nil, err
	}
	return cases, nil
}

// commonMistake refuses a large matrix at once if its first and last cases are
// wrong in the same way, rather than finding that out a case at a time.
func commonMistake(cases []*Case) error {
	const large = 10
	if len(cases) < large {
		return nil
	}
	_, first := cases[0].Instantiate()
	if first == nil {
		return nil
	}
	if _, last := cases[len(cases)-1].Instantiate(); last == nil || last.Error() != first.Error() {
		return nil
	}
	return first
}

func (p *Plan) name(scope *Scope) (string, error) {
	name, err := scope.Expand(p.root.Field("name"))
	if err != nil || name.IsNull() {
		return strings.TrimSuffix(filepath.Base(p.file), filepath.Ext(p.file)), err
	}
	return name.Text()
}

// combine returns a case for each combination of the axes' values.
func combine(common *family, axes []Binding, scope *Scope) ([]*Case, error) {
	choices := make([][]*Axis, len(axes))
	count := 1
	for i, axis := range axes {
		var err error
		choices[i], err = expandAxis(axis, scope)
		if err != nil {
			return nil, err
		}
		count *= len(choices[i])
		if count > maxCases || i >= maxAxes {
			return nil, axis.Value.Errorf("the matrix has more than %d cases, or more than %d axes", maxCases, maxAxes)
		}
	}
	cases := make([]*Case, count)
	for n := range cases {
		c := &Case{family: common, Axes: make([]*Axis, len(axes))}
		id := make([]string, len(axes))
		rest := n
		for i := len(axes) - 1; i >= 0; i-- {
			c.Axes[i] = choices[i][rest%len(choices[i])]
			id[i] = c.Axes[i].id
			rest /= len(choices[i])
		}
		c.ID = common.name + strings.Join(id, "")
		if len(c.ID) > maxIDBytes {
			return nil, common.plan.root.Field("matrix").Errorf("a case's id is longer than %d bytes; make long values mappings with a name", maxIDBytes)
		}
		c.Seed = derive(common.settings.Seed, c.ID)
		cases[n] = c
	}
	return cases, nil
}

func expandAxis(axis Binding, scope *Scope) ([]*Axis, error) {
	values, err := scope.Expand(axis.Value)
	if err != nil {
		return nil, err
	}
	if values.kind != list || len(values.items) == 0 {
		return nil, values.Errorf("the axis %s needs a list of one or more values", axis.Name)
	}
	choices := make([]*Axis, len(values.items))
	seen := map[string]bool{}
	for i, value := range values.items {
		id := strings.ReplaceAll(label(value, i, Value.Spliced), "/", "-")
		if seen[id] {
			return nil, value.Errorf("the axis %s has %s twice, so two cases would share an id", axis.Name, id)
		}
		seen[id] = true
		choices[i] = &Axis{Binding{axis.Name, value}, label(value, i, Value.String), "/" + axis.Name + "=" + id}
	}
	return choices, nil
}

// label is the short form of an axis's index-th value.
func label(value Value, index int, scalar func(Value) string) string {
	switch name := value.Field("name"); {
	case value.kind == list:
		parts := make([]string, len(value.items))
		for i, item := range value.items {
			parts[i] = label(item, index, scalar)
		}
		return strings.Join(parts, "x")
	case value.kind != mapping:
		return scalar(value)
	case name.IsNull():
		return strconv.Itoa(index)
	default:
		return label(name, index, scalar)
	}
}

// firstThatIs finds the first condition with the given outcome, and evaluates none after it.
func firstThatIs(outcome bool, conditions Value, scope *Scope) (Value, bool, error) {
	for _, condition := range conditions.Items() {
		holds, err := scope.Condition(condition)
		if err != nil || holds == outcome {
			return condition, err == nil, err
		}
	}
	return Value{}, false, nil
}

// Condition expands v, which must give true or false.
func (s *Scope) Condition(v Value) (bool, error) {
	if v.kind == text && !v.dynamic {
		return false, v.Errorf(`a condition is written "$(%s)"`, v.written)
	}
	expanded, err := s.Expand(v)
	if err != nil {
		return false, err
	}
	return expanded.Bool()
}

// sample keeps, of each group, the cases with the lowest seeds. A seed is a
// hash of the case's id, so the choice is random yet the same everywhere.
func sample(cases []*Case, axes []Binding, written Value, scope *Scope) ([]*Case, error) {
	rule, err := scope.Expand(written)
	if err != nil || rule.IsNull() {
		return cases, err
	}
	if err := rule.Only("count", "per"); err != nil {
		return nil, err
	}
	count, err := rule.Field("count").IntIn(1, maxCases)
	names := make([]string, len(axes))
	for i, axis := range axes {
		names[i] = axis.Name
	}
	var per []int
	for _, name := range rule.Field("per").Items() {
		at := slices.Index(names, name.written)
		if at < 0 {
			err = errors.Join(err, name.Errorf("%s", Unknown("axis name", name.String(), names)))
		}
		per = append(per, at)
	}
	if err != nil {
		return nil, err
	}
	taken := map[string]int64{}
	chosen := map[*Case]bool{}
	for _, c := range slices.SortedFunc(slices.Values(cases), func(a, b *Case) int { return cmp.Compare(a.Seed, b.Seed) }) {
		group := ""
		for _, at := range per {
			group += c.Axes[at].Label + "\n"
		}
		taken[group]++
		chosen[c] = taken[group] <= count
	}
	return slices.DeleteFunc(cases, func(c *Case) bool { return !chosen[c] }), nil
}
