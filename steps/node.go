package steps

import (
	"errors"
	"slices"

	"github.com/clplan/clplan/plan"
)

// node is a step as written.
type node struct {
	section string
	number  int
	verb    *verb
	pos     plan.Pos
	// written is the whole step, and args the verb's value.
	written, args plan.Value
	// nested holds the lists of steps by their keys, and inner all of them in order.
	nested map[string][]*node
	inner  []*node
	// mistake is set if the step cannot be made sense of.
	mistake error
	// kernel is used by kernel steps only.
	kernel kernelMemory
}

// nodeReader numbers the steps of one section, nested ones included.
type nodeReader struct {
	section string
	count   int
}

func readSections(p *plan.Plan) (setup, steps, teardown []*node) {
	read := func(section string, written []plan.Value) []*node {
		return (&nodeReader{section: section}).list(written)
	}
	first, looped, last := p.Steps()
	return read("setup", first), read("steps", looped), read("teardown", last)
}

func (r *nodeReader) list(written []plan.Value) []*node {
	nodes := make([]*node, len(written))
	for i, step := range written {
		nodes[i] = r.node(step)
	}
	return nodes
}

func (r *nodeReader) node(written plan.Value) *node {
	r.count++
	n := &node{section: r.section, number: r.count, pos: written.Pos(), written: written, nested: map[string][]*node{}}
	if n.mistake = n.findVerb(); n.mistake != nil || n.verb.args == nil {
		return n
	}
	for _, a := range n.verb.args {
		if a.steps {
			if !n.args.IsMapping() {
				n.mistake = n.args.Only(argNames(n.verb.args)...)
			}
			n.nested[a.name] = r.list(n.args.Field(a.name).Items())
			n.inner = append(n.inner, n.nested[a.name]...)
		}
	}
	return n
}

func (n *node) findVerb() error {
	if !n.written.IsMapping() {
		return n.written.Errorf("expected a step: a mapping with one verb, such as copy: {from: a, to: b}")
	}
	known := argNames(modifiers)
	var mistakes []error
	for key, value := range n.written.Fields() {
		switch found := findVerb(key.String()); {
		case slices.Contains(known, key.String()):
		case found == nil:
			for _, v := range verbs {
				known = append(known, v.name)
			}
			mistakes = append(mistakes, key.Errorf("%s", plan.Unknown("key", key.String(), known)))
			if n.verb == nil {
				n.args = value // for the names that it was meant to define
			}
		case n.verb != nil:
			mistakes = append(mistakes, key.Errorf("a step has one verb, and this one already has %s; start a new step with -", n.verb.name))
		default:
			n.verb, n.pos, n.args = found, key.Pos(), value
		}
	}
	if n.verb == nil && mistakes == nil {
		return n.written.Errorf("this step has no verb; is there a - too many before it?")
	}
	return errors.Join(mistakes...)
}
