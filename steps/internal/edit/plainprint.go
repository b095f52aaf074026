package edit

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// plainPrinter prints a plan whose scalars are all bare words, as the YAML library would, but twenty times as fast.
// Every plan that fuzz runs is printed several times. A test holds the two to the same text.
type plainPrinter struct {
	text strings.Builder
	// stepOfLine has the ID of the innermost step on each line that has ended, and step is that for the next.
	stepOfLine []int
	step       int
	// gaveUp is set by a scalar that may need quotes, or by an empty collection.
	gaveUp bool
}

func printPlain(root Node) *plainPrinter {
	const usualLength = 2048
	p := &plainPrinter{gaveUp: len(root.Items) == 0}
	p.text.Grow(usualLength)
	p.block(root, 0, 0)
	return p
}

// needsLines reports whether a node holds steps, each of which starts a line.
func (n Node) needsLines() bool {
	return slices.ContainsFunc(n.Items, func(item Node) bool { return item.step != nil || item.needsLines() })
}

// block prints a list or a mapping with an item on each line. The first line is already indented. Within is the step that holds it.
func (p *plainPrinter) block(n Node, indent, within int) {
	for i, item := range n.Items {
		if i > 0 {
			p.indent(indent)
		}
		if n.isMapping() {
			p.word(n.Keys[i])
			p.text.WriteByte(':')
		} else {
			p.text.WriteByte('-')
		}
		p.item(item, n.isMapping(), indent+2, within)
	}
}

func (p *plainPrinter) item(n Node, followsKey bool, indent, within int) {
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
	p.flow(n)
	p.endLine()
}

func (p *plainPrinter) flow(n Node) {
	if n.kind == yaml.ScalarNode || len(n.Items) == 0 {
		p.word(n.Text)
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
			p.word(n.Keys[i])
			p.text.WriteString(": ")
		}
		p.flow(item)
	}
	p.text.WriteByte(brackets[1])
}

func (p *plainPrinter) word(text string) {
	const longestKey = 128 // a longer one is written after a question mark
	p.gaveUp = p.gaveUp || len(text) > longestKey || !isBareWord(text)
	p.text.WriteString(text)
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

func (p *plainPrinter) indent(columns int) {
	for range columns {
		p.text.WriteByte(' ')
	}
}

func (p *plainPrinter) endLine() {
	p.text.WriteByte('\n')
	p.stepOfLine = append(p.stepOfLine, p.step)
}
