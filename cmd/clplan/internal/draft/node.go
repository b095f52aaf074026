// Package draft holds a plan in a form that can be built, edited and printed.
// Edits return copies, so one draft can be the start of many.
package draft

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// Node is a YAML value. The zero Node is null.
type Node struct {
	kind yaml.Kind
	// Text is a scalar as a plan has it, with a plain dollar as $$.
	Text string
	Keys []string
	// Items are a list's items, or a mapping's values.
	Items []Node
}

// Text is a scalar.
func Text(text string) Node { return Node{kind: yaml.ScalarNode, Text: text} }

// Int is a number.
func Int(n int64) Node { return Text(strconv.FormatInt(n, 10)) }

// List is a list, or null if it would be empty.
func List(items ...Node) Node {
	if len(items) == 0 {
		return Node{}
	}
	return Node{kind: yaml.SequenceNode, Items: items}
}

// Ints is a list of numbers.
func Ints(numbers ...int64) Node { return listOf(numbers, Int) }

// Texts is a list of scalars.
func Texts(texts ...string) Node { return listOf(texts, Text) }

func listOf[T any](values []T, convert func(T) Node) Node {
	items := make([]Node, len(values))
	for i, value := range values {
		items[i] = convert(value)
	}
	return List(items...)
}

// Map is a mapping with one key. With adds more.
func Map(key string, value Node) Node { return Node{}.With(key, value) }

// IsNull reports whether the node is null or absent.
func (n Node) IsNull() bool { return n.kind == 0 }

// IsList reports whether the node is a list.
func (n Node) IsList() bool { return n.kind == yaml.SequenceNode }

// Int is the node as a whole number, if it is one. As in a plan, 3.0 is 3.
func (n Node) Int() (int64, bool) {
	if number, err := strconv.ParseInt(n.Text, 10, 64); err == nil {
		return number, true
	}
	const mostExact = 1 << 53
	number, err := strconv.ParseFloat(n.Text, 64)
	if err != nil || number != math.Trunc(number) || math.Abs(number) > mostExact {
		return 0, false
	}
	return int64(number), true
}

// Is reports whether the node is one of the language's words, which are taken in any case.
func (n Node) Is(word string) bool { return strings.EqualFold(strings.TrimSpace(n.Text), word) }

// Get is a mapping's value for a key, or null.
func (n Node) Get(key string) Node {
	if at := slices.Index(n.Keys, key); at >= 0 {
		return n.Items[at]
	}
	return Node{}
}

// Has reports whether a mapping has a value for the key.
func (n Node) Has(key string) bool { return !n.Get(key).IsNull() }

// With sets a mapping's key. A null value removes it.
func (n Node) With(key string, value Node) Node {
	at := slices.Index(n.Keys, key)
	switch {
	case value.IsNull():
		return n.Without(key)
	case at >= 0:
		return n.WithItem(at, value)
	}
	return Node{kind: yaml.MappingNode, Keys: append(slices.Clip(n.Keys), key), Items: append(slices.Clip(n.Items), value)}
}

// Without removes a mapping's keys.
func (n Node) Without(keys ...string) Node {
	for _, key := range keys {
		if at := slices.Index(n.Keys, key); at >= 0 {
			n = n.WithoutItem(at)
		}
	}
	return n
}

// WithItem replaces an item of a list, or a value of a mapping.
func (n Node) WithItem(at int, item Node) Node {
	n.Items = slices.Clone(n.Items)
	n.Items[at] = item
	return n
}

// WithoutItem removes an item of a list, or a key of a mapping.
func (n Node) WithoutItem(at int) Node {
	if n.Items = slices.Concat(n.Items[:at], n.Items[at+1:]); !n.IsList() {
		n.Keys = slices.Concat(n.Keys[:at], n.Keys[at+1:])
	}
	return n
}

// Each is a list's items. Null has none, and anything else is its own only item.
func (n Node) Each() []Node {
	if n.IsNull() || n.IsList() {
		return n.Items
	}
	return []Node{n}
}

// Scalars lists the texts in the node, at any depth.
func (n Node) Scalars() (texts []string) {
	if n.kind == yaml.ScalarNode {
		return []string{n.Text}
	}
	for _, item := range n.Items {
		texts = append(texts, item.Scalars()...)
	}
	return texts
}

// String shows the node on one line, for comparing.
func (n Node) String() string {
	parts := append([]string{strconv.Quote(n.Text)}, n.Keys...)
	for _, item := range n.Items {
		parts = append(parts, item.String())
	}
	return "(" + strings.Join(parts, " ") + ")"
}

// yaml puts on one line whatever holds neither steps nor a text of several lines.
func (n Node) yaml() *yaml.Node {
	out := &yaml.Node{Kind: n.kind, Value: n.Text, Style: yaml.FlowStyle}
	switch {
	case n.IsNull():
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null", Style: yaml.FlowStyle}
	case strings.Contains(n.Text, "\n"):
		out.Style = yaml.LiteralStyle
	case strings.Contains(n.Text, "$("), n.kind == yaml.ScalarNode && slices.Contains([]string{"", "~", "null", "<<"}, strings.ToLower(n.Text)):
		out.Style |= yaml.DoubleQuotedStyle
	case n.Has("overlap"):
		out.Style = 0
	}
	for i, item := range n.Items {
		value := item.yaml()
		if !n.IsList() {
			out.Content = append(out.Content, Text(n.Keys[i]).yaml())
			if n.Keys[i] == "overlap" {
				spread(value)
			}
		}
		if out.Content = append(out.Content, value); value.Style&yaml.FlowStyle == 0 {
			out.Style = 0
		}
	}
	return out
}

// spread gives a line to each key of a mapping, and to each step in its lists.
func spread(mapping *yaml.Node) {
	mapping.Style = 0
	for _, list := range mapping.Content {
		if list.Kind != yaml.SequenceNode {
			continue
		}
		list.Style = 0
		for _, step := range list.Content {
			if len(step.Content) == 2 {
				step.Style = 0
			}
		}
	}
}
