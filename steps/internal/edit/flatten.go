package edit

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// Flatten writes out one case as a plan of its own. Only the expressions that change as it runs are left.
// The plan is named by the case's id, and so has the same data.
func (l *Language) Flatten(c *plan.Case) (Plan, error) {
	instance, err := c.Instantiate()
	if err != nil {
		return Plan{}, err
	}
	folder, err := filepath.Abs(filepath.Dir(c.Plan().File()))
	if err != nil {
		return Plan{}, err
	}
	f := &flattener{language: l, source: c.Plan(), folder: folder, scope: instance.Scope}
	f.scope.At(0, 0)
	p := Plan{Language: l}
	setup, looped, teardown := c.Plan().Steps()
	for i, written := range [][]plan.Value{setup, looped, teardown} {
		for _, step := range f.steps(written).Items {
			p.Add(sections[i], step)
		}
	}
	for _, axis := range c.Axes {
		instance.Params = append(instance.Params, axis.Binding)
	}
	var params Node
	for _, param := range instance.Params {
		if slices.ContainsFunc(f.kept, func(v plan.Value) bool { return v.Uses(param.Name) }) {
			params = params.appended(param.Name, f.literal(syntax.Arg{}, param.Value))
		}
	}
	p.Head = withSettings(Map("name", escaped(c.ID)).With("params", params), instance)
	return p, nil
}

// withSettings adds the keys of a plan that do not have their default.
func withSettings(head Node, instance *plan.Instance) Node {
	if instance.Spec != "" {
		head = head.With("spec", escaped(instance.Spec))
	}
	needs := instance.Requires
	requires := Map("extensions", Texts(needs.Extensions...))
	if needs.Major > 0 {
		requires = requires.With("opencl", Text(fmt.Sprintf("%d.%d", needs.Major, needs.Minor)))
	}
	if needs.SubDevices {
		requires = requires.With("sub-devices", Int(int64(needs.Devices)))
	} else if needs.Devices > 1 {
		requires = requires.With("devices", Int(int64(needs.Devices)))
	}
	if needs.Unmet != "" {
		requires = requires.With("that", Texts("false"))
	}
	head = head.With("requires", requires)
	if instance.Warmup > 0 {
		head = head.With("warmup", Int(instance.Warmup))
	}
	if instance.Loops > 1 {
		head = head.With("loops", Int(instance.Loops))
	}
	if instance.Timeout != time.Minute {
		head = head.With("timeout", Text(instance.Timeout.String()))
	}
	if instance.MaxGrowth != 0 {
		head = head.With("max-growth", Int(instance.MaxGrowth))
	}
	if instance.SkipsCleanUp {
		head = head.With("cleanup", Text("false"))
	}
	if instance.Recorded {
		head = head.With("recorded", Text("true"))
	}
	if instance.ProveWrites {
		head = head.With("prove-writes", Text("true"))
	}
	return head
}

type flattener struct {
	language *Language
	source   *plan.Plan
	// folder is the absolute path that the plan's files are relative to.
	folder string
	scope  *plan.Scope
	// kept are the expressions that were left as written.
	kept []plan.Value
}

var drawsRandomly = lazy.NewRegexp(`(?s)\$\(.*\brandint\b`)

func varies(v plan.Value) bool {
	return v.Uses("loop") || v.Uses("i") || drawsRandomly.MatchString(v.String())
}

// expand gives the value that v always has. An expression has none if it varies, or if it is wrong, as it may be
// under an if that never holds.
func (f *flattener) expand(v plan.Value) (plan.Value, bool) {
	if varies(v) {
		return v, false
	}
	expanded, err := f.scope.Expand(v)
	if err != nil {
		return v, false
	}
	return expanded, true
}

// steps is a list, even if no step is left in it.
func (f *flattener) steps(written []plan.Value) Node {
	list := Node{kind: yaml.SequenceNode}
	for _, item := range written {
		if item.IsList() {
			list.Items = append(list.Items, f.steps(item.Items()))
		} else if step, runs := f.step(item); runs {
			list.Items = append(list.Items, step)
		}
	}
	return list
}

// step reports false for a step whose condition never holds.
func (f *flattener) step(written plan.Value) (Node, bool) {
	step := Node{kind: yaml.MappingNode}
	for key, value := range written.Fields() {
		modifier := syntax.Find(f.language.Modifiers, key.String())
		verb := f.language.verb(key.String())
		switch {
		case verb != nil:
			step = step.appended(verb.Name, f.arguments(verb, value))
		case modifier.Role == syntax.Condition && !value.IsNull() && !varies(value):
			holds, err := f.scope.Condition(value)
			if err != nil { // the new plan keeps the mistake
				step = step.With(key.String(), f.value(modifier, value))
			} else if !holds {
				return Node{}, false
			}
		default:
			step = step.With(key.String(), f.value(modifier, value))
		}
	}
	return step, true
}

func (f *flattener) arguments(verb *syntax.Verb, written plan.Value) Node {
	if !written.IsMapping() && operandOf(verb).Role != syntax.Steps {
		written, _ = f.expand(written)
	}
	if verb.Args == nil && written.IsMapping() && written.Only("name") == nil {
		written = written.Field("name") // any operand may be written so
	}
	if !written.IsMapping() {
		return f.value(operandOf(verb), written)
	}
	var args Node
	var searchingOptions string
	for key, value := range written.Fields() {
		arg := syntax.Find(verb.Args, key.String())
		if source, found := f.sourceIn(arg, value); found {
			source, searchingOptions = f.withHeaders(written, source)
			args = args.With(verb.ArgsWith(syntax.Source)[0].Name, Text(source))
		} else {
			args = args.With(key.String(), f.value(arg, value))
		}
	}
	if searchingOptions != "" {
		args = args.With("options", escaped(searchingOptions))
	}
	return args
}

// sourceIn returns the code that an argument holds, or whose file it names. A dollar in it is plain.
func (f *flattener) sourceIn(arg syntax.Arg, v plan.Value) (string, bool) {
	if arg.Role == syntax.Source {
		source, err := v.Text()
		return source, err == nil
	}
	if arg.Role != syntax.SourceFile {
		return "", false
	}
	path, constant := f.expand(v)
	content, err := f.source.ReadFile(path)
	return strings.ToValidUTF8(strings.TrimPrefix(string(content), "\uFEFF"), "?"), constant && err == nil
}

// value expands as much of a value as is constant.
func (f *flattener) value(arg syntax.Arg, v plan.Value) Node {
	if arg.Role == syntax.Steps && !v.IsNull() {
		return f.steps(v.Items())
	}
	if arg.Role == syntax.Source && v.IsMapping() { // headers, in which a dollar is plain
		return collection(arg, v, func(_ syntax.Arg, text plan.Value) Node { return Text(text.String()) })
	}
	if v.IsList() || v.IsMapping() {
		return collection(arg, v, f.value)
	}
	if expanded, constant := f.expand(v); constant {
		return f.literal(arg, expanded)
	}
	f.kept = append(f.kept, v)
	return f.anchored(arg, Text(v.String()))
}

// literal writes an expanded value in its one spelling.
func (f *flattener) literal(arg syntax.Arg, v plan.Value) Node {
	switch {
	case v.IsNull():
		return Node{}
	case v.IsList() || v.IsMapping():
		return collection(arg, v, f.literal)
	}
	number, err := v.Int()
	switch {
	case err == nil && slices.Contains(NumberRoles, arg.Role):
		return Int(number)
	case arg.Role == syntax.Flags:
		flags := convert(v.Split("|,+ "), func(flag plan.Value) Node { return word(flag, arg.Choices, "CL_MEM_", "MEM_") })
		if len(flags) == 1 {
			return flags[0]
		}
		return List(flags...)
	case arg.Role == syntax.Format && len(v.Split("/")) == 2:
		orders, types := device.FormatNames()
		parts := v.Split("/")
		return Text(word(parts[0], orders, "CL_").Text + "/" + word(parts[1], types, "CL_").Text)
	}
	return f.anchored(arg, word(v, arg.Choices))
}

// NumberRoles are the roles whose values are whole numbers, or lists of them.
var NumberRoles = []syntax.Role{
	syntax.Origin, syntax.Offset, syntax.Region, syntax.Shape, syntax.Size, syntax.Pitch, syntax.StagingPitch, syntax.Count,
}

// word spells a scalar as its choice is spelled, if it is one of them.
func word(v plan.Value, choices []string, prefixes ...string) Node {
	if len(choices) > 0 {
		if at, err := v.Choice("", choices, prefixes...); err == nil {
			return Text(choices[at])
		}
	}
	return escaped(v.Spliced())
}

// anchored makes a file's path absolute, since the new plan may be saved anywhere.
func (f *flattener) anchored(arg syntax.Arg, value Node) Node {
	if arg.Role != syntax.File && arg.Role != syntax.SourceFile || filepath.IsAbs(value.Text) || strings.HasPrefix(value.Text, "bundled:") {
		return value
	}
	return Text(escaped(f.folder).Text + string(filepath.Separator) + value.Text)
}

func collection(arg syntax.Arg, v plan.Value, one func(syntax.Arg, plan.Value) Node) Node {
	if v.IsList() {
		return Node{kind: yaml.SequenceNode, Items: convert(v.Items(), func(item plan.Value) Node { return one(arg, item) })}
	}
	mapping := Node{kind: yaml.MappingNode}
	for key, value := range v.Fields() {
		mapping = mapping.appended(key.String(), one(syntax.Find(arg.Fields, key.String()), value))
	}
	return mapping
}

func escaped(text string) Node { return Text(strings.ReplaceAll(text, "$", "$$")) }
