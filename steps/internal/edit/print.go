package edit

import (
	"slices"

	"gopkg.in/yaml.v3"
)

// root is the whole plan as one mapping.
func (p Plan) root() Node {
	root := p.Head
	for _, section := range sections {
		nodes := make([]Node, 0, len(p.Steps))
		for i := range p.Steps {
			if p.Steps[i].Section == section {
				nodes = append(nodes, Node{step: &p.Steps[i]})
			}
		}
		root = root.With(section, List(nodes...))
	}
	return root
}

// Text is the plan as YAML. Each step starts a line.
func (p Plan) Text() string { return layOut(p.root()).text.String() }

// written is the step as a plan has it, with the verb first.
func (s Step) written() Node {
	// Plans are printed often, so the arguments and then the step's own keys share one allocation.
	keys := make([]string, 0, len(s.Fields)+1)
	items := make([]Node, 0, len(s.Fields)+1)
	var args Node
	for i := range s.Fields {
		switch field := &s.Fields[i]; {
		case field.IsModifier:
		case field.Name == "":
			args = field.Value
		case !field.Value.IsNull():
			keys = append(keys, field.Name)
			items = append(items, field.Value)
			args = mappingOf(keys, items)
		}
	}
	first := len(keys)
	if s.Verb.Name != "" {
		keys = append(keys, s.Verb.Name)
		items = append(items, args)
	}
	for i := range s.Fields {
		if field := &s.Fields[i]; field.IsModifier {
			keys = append(keys, field.Name)
			items = append(items, field.Value)
		}
	}
	return mappingOf(keys[first:], items[first:])
}

// mappingOf is null if there are no keys.
func mappingOf(keys []string, items []Node) Node {
	if len(keys) == 0 {
		return Node{}
	}
	return Node{kind: yaml.MappingNode, Keys: slices.Clip(keys), Items: slices.Clip(items)}
}

// StepAt is the ID of the innermost step on a line of Text, or 0.
func (p Plan) StepAt(line int) int {
	steps := layOut(p.root()).stepOfLine
	if line < 1 || line > len(steps) {
		return 0
	}
	return steps[line-1]
}
