package edit

import (
	"cmp"
	"slices"
	"strings"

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
func (p Plan) Text() string {
	if plain := printPlain(p.root()); !plain.gaveUp {
		return plain.text.String()
	}
	return p.textInFull()
}

func (p Plan) textInFull() string {
	document := p.root().yaml()
	document.Style = 0
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(document); err != nil {
		panic(err) // every Node is valid YAML, and a Builder takes anything
	}
	return text.String()
}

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

// yaml puts on one line whatever holds neither steps nor a text of several lines.
func (n Node) yaml() *yaml.Node {
	out := &yaml.Node{Kind: n.kind, Value: n.Text, Style: yaml.FlowStyle}
	readsAsOther := n.kind == yaml.ScalarNode && slices.Contains([]string{"", "~", "null", "<<"}, strings.ToLower(n.Text))
	switch {
	case n.step != nil:
		out = n.step.written().yaml()
		if len(out.Content) == 2 { // a verb with no modifiers needs no braces
			out.Style = 0
		}
	case n.IsNull():
		out.Kind = yaml.ScalarNode
		out.Value = "null"
	case strings.Contains(n.Text, "\n"):
		out.Style = yaml.LiteralStyle
	case strings.Contains(n.Text, "$(") || readsAsOther:
		out.Style |= yaml.DoubleQuotedStyle
	}
	for i, item := range n.Items {
		if n.isMapping() {
			out.Content = append(out.Content, Text(n.Keys[i]).yaml())
		}
		value := item.yaml()
		out.Content = append(out.Content, value)
		if item.step != nil || value.Style&yaml.FlowStyle == 0 {
			out.Style = 0
		}
	}
	return out
}

// StepAt is the ID of the innermost step on a line of Text, or 0.
func (p Plan) StepAt(line int) int {
	if plain := printPlain(p.root()); !plain.gaveUp && line >= 1 && line <= len(plain.stepOfLine) {
		return plain.stepOfLine[line-1]
	}
	return p.stepAtInFull(line)
}

func (p Plan) stepAtInFull(line int) int {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(p.Text()), &document); err != nil {
		return 0
	}
	return p.root().stepAt(document.Content[0], line)
}

// stepAt goes through a node and its printed form together, from the last item that starts by the line.
func (n Node) stepAt(printed *yaml.Node, line int) int {
	if n.step != nil {
		return cmp.Or(n.step.written().stepAt(printed, line), n.step.ID)
	}
	for i, item := range slices.Backward(n.Items) {
		if n.isMapping() {
			i = 2*i + 1
		}
		if printed.Content[i].Line <= line {
			return item.stepAt(printed.Content[i], line)
		}
	}
	return 0
}
