package lower

import (
	"errors"
	"slices"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// node is a step as written.
type node struct {
	section string
	number  int
	verb    *Verb
	pos     plan.Pos
	// written is the whole step, and args the verb's value.
	written, args plan.Value
	// nested holds the lists of steps by their keys, and inner all of them in order.
	nested map[string][]*node
	inner  []*node
	// lists holds the steps of an operand that is a list of lists.
	lists [][]*node
	// mistake is set if the step cannot be made sense of.
	mistake error
	// lower is the verb's, with whatever it remembers of this step.
	lower func(*Step)
}

// nodeReader numbers the steps of one section, nested ones included.
type nodeReader struct {
	table   []*Verb
	section string
	count   int
}

func (in *interpreter) readSection(section string, written []plan.Value) []*node {
	reader := nodeReader{table: in.options.Table, section: section}
	return reader.list(written)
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
	n.mistake = n.findVerb(r.table)
	if n.mistake != nil {
		return n
	}
	n.lower = n.verb.Lower
	if n.verb.NewLower != nil {
		n.lower = n.verb.NewLower()
	}
	if operand := n.verb.Operand; operand != nil && operand.Role == syntax.Steps {
		r.operand(n)
	}
	for _, a := range n.verb.Args {
		if a.Role == syntax.Steps {
			if !n.args.IsMapping() {
				n.mistake = n.args.Only(syntax.Names(n.verb.Args)...)
			}
			n.nested[a.Name] = r.list(n.args.Field(a.Name).Items())
			n.inner = append(n.inner, n.nested[a.Name]...)
		}
	}
	return n
}

// operand reads the steps that are a verb's whole value.
func (r *nodeReader) operand(n *node) {
	lists := []plan.Value{n.args}
	if n.verb.Operand.IsLists {
		lists = n.args.Items()
	}
	for _, list := range lists {
		if !list.IsList() && !list.IsNull() {
			n.mistake = list.Errorf("expected a list of steps")
			return
		}
		steps := r.list(list.Items())
		n.lists = append(n.lists, steps)
		n.inner = append(n.inner, steps...)
	}
}

func (n *node) findVerb(table []*Verb) error {
	if !n.written.IsMapping() {
		return n.written.Errorf("expected a step: a mapping with one verb, such as copy: {from: a, to: b}")
	}
	known := syntax.Names(Modifiers)
	var mistakes []error
	for key, value := range n.written.Fields() {
		found := findVerb(table, key.String())
		switch {
		case slices.Contains(known, key.String()):
		case found == nil:
			for _, v := range table {
				known = append(known, v.Name)
			}
			mistakes = append(mistakes, key.Errorf("%s", plan.Unknown("key", key.String(), known)))
			if n.verb == nil {
				n.args = value // for the names that it was meant to define
			}
		case n.verb != nil:
			mistakes = append(mistakes, key.Errorf("a step has one verb, and this one already has %s; start a new step with -", n.verb.Name))
		default:
			n.verb = found
			n.pos = key.Pos()
			n.args = value
		}
	}
	if n.verb == nil && mistakes == nil {
		return n.written.Errorf("this step has no verb; is there a - too many before it?")
	}
	return errors.Join(mistakes...)
}
