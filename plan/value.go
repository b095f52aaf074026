package plan

import (
	"errors"
	"iter"
	"slices"
	"strconv"
	"strings"
)

type kind uint8

const (
	null kind = iota
	boolean
	integer
	float
	text
	list
	mapping
)

// Value is a YAML value that knows where it was written. The zero Value is null.
type Value struct {
	kind    kind
	pos     Pos
	written string // a scalar's own text
	integer int64  // also 0 or 1 for a boolean
	float   float64
	keys    []Value
	items   []Value // a list's items, or a mapping's values
	// template is set on a scalar with $ in it, and dynamic on anything that holds one.
	template []part
	dynamic  bool
}

// Pos is where the value was written.
func (v Value) Pos() Pos { return v.pos }

// Errorf returns an *Error at the value.
func (v Value) Errorf(format string, args ...any) error { return v.pos.Errorf(format, args...) }

// IsNull reports whether the value is null or absent.
func (v Value) IsNull() bool { return v.kind == null }

// IsNumber reports whether the value is a number.
func (v Value) IsNumber() bool { return v.kind == integer || v.kind == float }

// IsList reports whether the value is a list.
func (v Value) IsList() bool { return v.kind == list }

// IsMapping reports whether the value is a mapping.
func (v Value) IsMapping() bool { return v.kind == mapping }

// Int returns a whole number.
func (v Value) Int() (int64, error) {
	switch {
	case v.kind == integer:
		return v.integer, nil
	case v.kind == text && decimalSize.MatchString(v.written):
		return 0, v.Errorf("%q could be decimal or binary; write KiB, MiB or GiB", v.written)
	case v.kind == float && (v.float >= 1<<63 || v.float < -(1<<63)):
		return 0, v.Errorf("%s is too large", v)
	}
	return 0, v.expectedNumber("a whole number")
}

// IntIn returns a whole number from least to most.
func (v Value) IntIn(least, most int64) (int64, error) {
	n, err := v.Int()
	switch {
	case err != nil:
		return 0, err
	case n < least:
		return 0, v.Errorf("expected at least %d, found %d", least, n)
	case n > most:
		return 0, v.Errorf("expected at most %d, found %d", most, n)
	}
	return n, nil
}

// Float returns any number.
func (v Value) Float() (float64, error) {
	if !v.IsNumber() {
		return 0, v.expectedNumber("a number")
	}
	return v.float, nil
}

// Bool returns true or false.
func (v Value) Bool() (bool, error) {
	if v.kind != boolean {
		return false, v.expected("true or false")
	}
	return v.integer != 0, nil
}

// Text returns a scalar as it was written.
func (v Value) Text() (string, error) {
	if v.kind == null || v.kind == list || v.kind == mapping {
		return "", v.expected("text")
	}
	return v.written, nil
}

// Choice returns the index of the value among choices. Case does not count,
// nor does the difference between - and _, nor any of the prefixes.
func (v Value) Choice(what string, choices []string, prefixes ...string) (int, error) {
	word, err := v.Text()
	if err != nil {
		return 0, v.expected(strings.Join(choices, ", or "))
	}
	word = strings.TrimSpace(word)
	for _, prefix := range prefixes {
		if len(word) > len(prefix) && strings.EqualFold(word[:len(prefix)], prefix) {
			word = word[len(prefix):]
			break
		}
	}
	if at := slices.Index(choices, word); at >= 0 {
		return at, nil
	}
	dashed := strings.ReplaceAll(word, "_", "-")
	same := func(choice string) bool {
		return strings.EqualFold(dashed, strings.ReplaceAll(choice, "_", "-"))
	}
	if at := slices.IndexFunc(choices, same); at >= 0 {
		return at, nil
	}
	return 0, v.Errorf("%s", Unknown(what, word, choices))
}

// Split cuts text at any of the separators. Other values come back whole.
func (v Value) Split(separators string) []Value {
	if v.kind != text {
		return []Value{v}
	}
	var parts []Value
	for part := range strings.FieldsFuncSeq(v.written, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		part = strings.TrimSpace(part)
		if part != "" {
			parts = append(parts, scalar(part, v.within(strings.Index(v.written, part))))
		}
	}
	return parts
}

// within is the position of a byte of a scalar's text. If the text is not on its line as it stands,
// because of escapes or folding, it is the position of the scalar.
func (v Value) within(offset int) Pos {
	const longestLine = 4096 // a search of each longer one would take quadratic time
	pos := v.pos
	written := v.pos.source.line(v.pos.Line)
	if len(written) > longestLine {
		return pos
	}
	line := []rune(written)
	if pos.Column < 1 || pos.Column > len(line) {
		return pos
	}
	rest := string(line[pos.Column-1:])
	for _, quote := range []string{"", `"`, "'"} {
		if before := quote + v.written[:offset]; strings.HasPrefix(rest, quote+v.written) {
			pos.Column += len([]rune(before))
			break
		}
	}
	return pos
}

// Items returns a list's items. Null has none, and anything else is its own only item.
func (v Value) Items() []Value {
	switch v.kind {
	case null:
		return nil
	case list:
		return v.items
	default:
		return []Value{v}
	}
}

// Field returns a mapping's value for a key. An absent one is null, at the mapping's position.
func (v Value) Field(name string) Value {
	if at := v.keyIndex(name); at >= 0 {
		return v.items[at]
	}
	return Value{pos: v.pos}
}

func (v Value) keyIndex(name string) int {
	for i := range v.keys {
		if v.keys[i].written == name {
			return i
		}
	}
	return -1
}

// Fields yields a mapping's keys and values in written order.
func (v Value) Fields() iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		for i, key := range v.keys {
			if !yield(key, v.items[i]) {
				return
			}
		}
	}
}

func (v Value) keyNames() []string {
	names := make([]string, len(v.keys))
	for i, key := range v.keys {
		names[i] = key.written
	}
	return names
}

// Only refuses anything but a mapping whose keys are all known.
func (v Value) Only(known ...string) error {
	if v.kind != mapping {
		return v.expected("a mapping with keys such as " + strings.Join(known[:min(3, len(known))], ", "))
	}
	var unknown []error
	for _, key := range v.keys {
		if !slices.Contains(known, key.written) && len(unknown) < maxMistakes {
			unknown = append(unknown, key.Errorf("%s", Unknown("key", key.written, known)))
		}
	}
	return errors.Join(unknown...)
}

func (v Value) expected(what string) error {
	switch v.kind {
	case null:
		return v.Errorf("expected %s, found nothing", what)
	case list:
		return v.Errorf("expected %s, found a list", what)
	case mapping:
		return v.Errorf("expected %s, found a mapping", what)
	}
	return v.Errorf("expected %s, found %.80q", what, v.written)
}

// String shows the value on one line, with scalars as they were written.
func (v Value) String() string { return v.show(func(s Value) string { return s.written }) }

// Spliced is the value as it appears inside other text: like String, with 1KiB as 1024.
func (v Value) Spliced() string {
	return v.show(func(s Value) string {
		if s.kind == integer && binarySize.MatchString(s.written) {
			return strconv.FormatInt(s.integer, 10)
		}
		return s.written
	})
}

func (v Value) show(scalar func(Value) string) string {
	parts := make([]string, len(v.items))
	for i, item := range v.items {
		parts[i] = item.show(scalar)
		if v.kind == mapping {
			parts[i] = v.keys[i].written + ": " + parts[i]
		}
	}
	switch v.kind {
	case null:
		return "null"
	case list:
		return "[" + strings.Join(parts, ", ") + "]"
	case mapping:
		return "{" + strings.Join(parts, ", ") + "}"
	default:
		return scalar(v)
	}
}
