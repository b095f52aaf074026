package edit

import (
	"slices"
	"strconv"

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
	// step is set, and nothing else is, if the node is a step inside another.
	step *Step
}

// Pattern is the data that is fresh for each execution.
var Pattern = Text("pattern")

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
func Ints(numbers ...int64) Node { return List(convert(numbers, Int)...) }

// Texts is a list of scalars.
func Texts(texts ...string) Node { return List(convert(texts, Text)...) }

// Map is a mapping with one key. With adds more.
func Map(key string, value Node) Node { return Node{}.With(key, value) }

func convert[From, To any](values []From, one func(From) To) []To {
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = one(value)
	}
	return converted
}

// IsNull reports whether the node is null or absent.
func (n Node) IsNull() bool { return n.kind == 0 && n.step == nil }

// IsList reports whether the node is a list.
func (n Node) IsList() bool { return n.kind == yaml.SequenceNode }

func (n Node) isMapping() bool { return n.kind == yaml.MappingNode }

// Int is the node as a whole number, if it is one.
func (n Node) Int() (int64, bool) {
	number, err := strconv.ParseInt(n.Text, 10, 64)
	return number, err == nil
}

// Get is a mapping's value for a key, or null.
func (n Node) Get(key string) Node {
	at := slices.Index(n.Keys, key)
	if at < 0 {
		return Node{}
	}
	return n.Items[at]
}

// Has reports whether a mapping has a value for the key.
func (n Node) Has(key string) bool { return !n.Get(key).IsNull() }

// With sets a mapping's key. A null value removes it.
func (n Node) With(key string, value Node) Node {
	at := slices.Index(n.Keys, key)
	switch {
	case at < 0 && value.IsNull():
		return n
	case at < 0:
		return n.appended(key, value)
	case value.IsNull():
		return n.WithoutItem(at)
	}
	return n.WithItem(at, value)
}

// appended adds a key to a mapping, even with a null value.
func (n Node) appended(key string, value Node) Node {
	return Node{kind: yaml.MappingNode, Keys: append(slices.Clip(n.Keys), key), Items: append(slices.Clip(n.Items), value)}
}

// WithItem replaces one of the items that Each lists, or a value of a mapping.
func (n Node) WithItem(at int, item Node) Node {
	if n.kind == yaml.ScalarNode {
		return item
	}
	n.Items = slices.Clone(n.Items)
	n.Items[at] = item
	return n
}

// WithoutItem removes an item of a list, or a key of a mapping. Without its last one, the node is null.
func (n Node) WithoutItem(at int) Node {
	if len(n.Items) == 1 {
		return Node{}
	}
	n.Items = slices.Concat(n.Items[:at], n.Items[at+1:])
	if n.isMapping() {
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
func (n Node) Scalars() []string {
	if n.kind == yaml.ScalarNode {
		return []string{n.Text}
	}
	return slices.Concat(convert(n.Items, Node.Scalars)...)
}

// Equal reports whether two nodes have the same value. The order of a mapping's keys does not count.
func (n Node) Equal(other Node) bool {
	if n.kind != other.kind || n.Text != other.Text || len(n.Items) != len(other.Items) {
		return false
	}
	if n.IsList() {
		return slices.EqualFunc(n.Items, other.Items, Node.Equal)
	}
	return !slices.ContainsFunc(n.Keys, func(key string) bool { return !n.Get(key).Equal(other.Get(key)) })
}
