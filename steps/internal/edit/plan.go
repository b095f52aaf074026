// Package edit holds a plan as a tree of steps that can be built, changed and printed. It knows what a step does
// only by the roles of its arguments. Every change returns a copy, so one plan can be the start of many.
//
// A value has one spelling here: Flatten writes 1KiB as 1024 and PATTERN as pattern. Nodes that mean the same are
// therefore equal.
package edit

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/syntax"
)

// The sections of a plan.
const (
	Setup    = "setup"
	Looped   = "steps"
	Teardown = "teardown"
)

var sections = []string{Setup, Looped, Teardown}

// Plan is a plan with one case.
type Plan struct {
	Language *Language
	// Head holds every key but the sections.
	Head Node
	// Steps are those of all sections, in order. All also lists the steps inside them.
	Steps  []Step
	lastID int
}

// Add puts a step, given as a plan would have it, at the end.
func (p *Plan) Add(section string, written Node) {
	p.Steps = append(p.Steps, p.parse(section, written))
}

// parse keeps the keys that the language does not have, so that a plan with a mistake still has it.
func (p *Plan) parse(section string, written Node) Step {
	p.lastID++
	s := Step{ID: p.lastID, Section: section, Verb: &syntax.Verb{}}
	for i, key := range written.Keys {
		value := written.Items[i]
		verb := p.Language.verb(key)
		switch {
		case verb == nil || s.Verb.Name != "":
			modifier := syntax.Find(p.Language.Modifiers, key)
			modifier.Name = key
			s.Fields = append(s.Fields, Field{Arg: modifier, IsModifier: true, Value: value})
		case value.isMapping():
			s.Verb = verb
			s.Fields = slices.Grow(s.Fields, len(value.Keys)+len(written.Keys)-1)
			for j, name := range value.Keys {
				arg := syntax.Find(verb.Args, name)
				arg.Name = name
				s.Fields = append(s.Fields, Field{Arg: arg, Value: value.Items[j]})
			}
		default:
			s.Verb = verb
			s.Fields = append(s.Fields, Field{Arg: operandOf(verb), Value: value})
		}
	}
	for at, field := range s.Fields {
		if field.Role == syntax.Steps {
			s.Fields[at].Value = p.parseInner(section, field.Value)
		}
	}
	return s
}

// operandOf describes a plain value. In the place of a mapping, that is an expression, which may name anything.
func operandOf(verb *syntax.Verb) syntax.Arg {
	if verb.Operand == nil {
		return syntax.Arg{Role: syntax.Uses}
	}
	operand := *verb.Operand
	operand.Name = ""
	return operand
}

func (p *Plan) parseInner(section string, written Node) Node {
	if written.isMapping() {
		return Node{step: new(p.parse(section, written))}
	}
	written.Items = convert(written.Items, func(item Node) Node { return p.parseInner(section, item) })
	return written
}

// All lists the steps at any depth, each before those inside it.
func (p Plan) All() []Step { return slices.Concat(convert(p.Steps, Step.All)...) }

// Find returns the step with an ID.
func (p Plan) Find(id int) (Step, bool) {
	for _, s := range p.All() {
		if s.ID == id {
			return s, true
		}
	}
	return Step{}, false
}

// Rewrite puts in the place of each step, at any depth, the steps that change returns for it.
func (p Plan) Rewrite(change func(Step) []Step) Plan {
	p.Steps = slices.Concat(convert(p.Steps, func(s Step) []Step { return rewrite(s, change) })...)
	return p
}

func rewrite(s Step, change func(Step) []Step) []Step {
	return change(s.Change(func(list Node) Node { return rewriteList(list, change) }, syntax.Steps))
}

func rewriteList(list Node, change func(Step) []Step) Node {
	var items []Node
	for _, item := range list.Items {
		if item.step == nil {
			items = append(items, rewriteList(item, change))
			continue
		}
		for _, s := range rewrite(*item.step, change) {
			items = append(items, Node{step: &s})
		}
	}
	list.Items = items
	return list
}

// Edit passes every step through change.
func (p Plan) Edit(change func(Step) Step) Plan {
	return p.Rewrite(func(s Step) []Step { return []Step{change(s)} })
}

// Replace puts other steps, or none, in the place of the one with an ID.
func (p Plan) Replace(id int, with ...Step) Plan {
	return p.Rewrite(func(s Step) []Step {
		if s.ID == id {
			return with
		}
		return []Step{s}
	})
}

// Drop leaves out the steps with these IDs.
func (p Plan) Drop(ids ...int) Plan {
	return p.Rewrite(func(s Step) []Step {
		if slices.Contains(ids, s.ID) {
			return nil
		}
		return []Step{s}
	})
}

// Merged has all steps in the looped section.
func (p Plan) Merged() Plan {
	return p.Edit(func(s Step) Step {
		s.Section = Looped
		return s
	})
}

// IsAsync reports whether commands may be pending at any time.
func (p Plan) IsAsync() bool { return slices.ContainsFunc(p.Steps, Step.IsAsync) }

// Loops counts the runs of the looped section, with the warm-up.
func (p Plan) Loops() int64 {
	warmup, _ := p.Head.Get("warmup").Int()
	loops, _ := p.Head.Get("loops").Int()
	return warmup + max(loops, 1)
}

// WithLoops runs the looped section so many times, with no warm-up.
func (p Plan) WithLoops(loops int64) Plan {
	var count Node
	if loops > 1 {
		count = Int(loops)
	}
	p.Head = p.Head.With("warmup", Node{}).With("loops", count)
	return p
}
