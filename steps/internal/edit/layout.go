package edit

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// layout puts each step of a plan on a line of its own, and keeps track of which that is.
type layout struct {
	text strings.Builder
	// stepOfLine has the ID of the innermost step on each line that has ended, and step is that for the next.
	stepOfLine []int
	step       int
}

func layOut(root Node) *layout {
	const usualLength = 2048
	p := &layout{}
	p.text.Grow(usualLength)
	p.block(root, 0, 0)
	return p
}

// needsLines reports whether a node holds steps, each of which starts a line, or a text of several lines.
func (n Node) needsLines() bool {
	return slices.ContainsFunc(n.Items, func(item Node) bool {
		return item.step != nil || strings.Contains(item.Text, "\n") || item.needsLines()
	})
}

// block prints a list or a mapping with an item on each line. The first line is already indented. Within is the step that holds it.
func (p *layout) block(n Node, indent, within int) {
	for i, item := range n.Items {
		if i > 0 {
			p.indent(indent)
		}
		if n.isMapping() {
			p.text.WriteString(spell(n.Keys[i], yaml.FlowStyle))
			p.text.WriteByte(':')
		} else {
			p.text.WriteByte('-')
		}
		p.item(item, n.isMapping(), indent+2, within)
	}
}

func (p *layout) item(n Node, followsKey bool, indent, within int) {
	isBlock := n.needsLines()
	isStep := n.step != nil
	if isStep {
		within = n.step.ID
		n = n.step.written()
		isBlock = len(n.Items) == 1 || n.needsLines()
	}
	if isBlock && followsKey {
		p.endLine()
		p.indent(indent)
	} else {
		p.text.WriteByte(' ')
	}
	if isStep || !isBlock {
		p.step = within
	}
	if isBlock {
		p.block(n, indent, within)
		return
	}
	if n.kind == yaml.ScalarNode {
		p.scalar(n.Text, indent)
		return
	}
	p.flow(n)
	p.endLine()
}

// scalar ends a line with a text, which may take more lines.
func (p *layout) scalar(text string, indent int) {
	for i, line := range strings.Split(spell(text, 0), "\n") {
		if i > 0 && line != "" {
			p.indent(indent - 2)
		}
		p.text.WriteString(line)
		p.endLine()
	}
}

func (p *layout) flow(n Node) {
	if n.IsNull() {
		p.text.WriteString("null")
		return
	}
	if n.kind == yaml.ScalarNode {
		p.text.WriteString(spell(n.Text, yaml.FlowStyle))
		return
	}
	brackets := "[]"
	if n.isMapping() {
		brackets = "{}"
	}
	p.text.WriteByte(brackets[0])
	for i, item := range n.Items {
		if i > 0 {
			p.text.WriteString(", ")
		}
		if n.isMapping() {
			p.text.WriteString(spell(n.Keys[i], yaml.FlowStyle))
			p.text.WriteString(": ")
		}
		p.flow(item)
	}
	p.text.WriteByte(brackets[1])
}

// spell has the YAML library write a text as the item of a list in the given style. A bare word needs no library.
func spell(text string, listStyle yaml.Style) string {
	if isBareWord(text) {
		return text
	}
	item := &yaml.Node{Kind: yaml.ScalarNode, Value: text}
	readsAsOther := slices.Contains([]string{"", "~", "null", "<<"}, strings.ToLower(text))
	switch {
	case strings.ContainsAny(text, "\u0085\u2028\u2029"): // YAML takes these for the end of a line
		item.Style = yaml.DoubleQuotedStyle
	case strings.HasPrefix(text, "\n") || strings.HasPrefix(text, "\t"): // the library cannot read back a block that starts so
		item.Style = yaml.DoubleQuotedStyle
	case strings.Contains(text, "\n"):
		item.Style = yaml.LiteralStyle
	case strings.Contains(text, "$(") || readsAsOther:
		item.Style = yaml.DoubleQuotedStyle
	}
	var list strings.Builder
	encoder := yaml.NewEncoder(&list)
	encoder.SetIndent(2)
	err := encoder.Encode(&yaml.Node{Kind: yaml.SequenceNode, Style: listStyle, Content: []*yaml.Node{item}})
	if err != nil {
		panic(err) // every text is valid YAML, and a Builder takes anything
	}
	written := strings.TrimSuffix(list.String(), "\n")
	if listStyle == yaml.FlowStyle {
		return written[len("[") : len(written)-len("]")]
	}
	return written[len("- "):]
}

func isBareWord(text string) bool {
	text = strings.TrimPrefix(text, "-")
	for i := range len(text) {
		c := text[i]
		switch {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', '0' <= c && c <= '9':
		case i > 0 && (c == '_' || c == '.' || c == '/' || c == '+' || c == '-'):
		default:
			return false
		}
	}
	return text != "" && !strings.EqualFold(text, "null")
}

func (p *layout) indent(columns int) {
	for range columns {
		p.text.WriteByte(' ')
	}
}

func (p *layout) endLine() {
	p.text.WriteByte('\n')
	p.stepOfLine = append(p.stepOfLine, p.step)
}
