package plan

import (
	"errors"
	"slices"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
)

// part is a piece of a scalar: literal text, a $name with its fields, or a $(expression). Only one is set.
type part struct {
	literal    string
	path       []reference
	expression *expression
}

// reference is a name, and where it is used.
type reference struct {
	name string
	pos  Pos
}

var dottedName = lazy.NewRegexp(`^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*`)

// compile prepares every template in v, which is the value of key.
func (v *Value) compile(key string) error {
	if v.kind == text && strings.Contains(v.written, "$") {
		parts, err := parseTemplate(*v)
		v.template = parts
		v.dynamic = err == nil
		return err
	}
	var mistakes []error
	for i := range v.items {
		inner := ""
		if v.kind == mapping {
			inner = v.keys[i].written
		}
		if !holdsCode(key, inner) {
			mistakes = append(mistakes, v.items[i].compile(inner))
			v.dynamic = v.dynamic || v.items[i].dynamic
		}
	}
	return errors.Join(mistakes...)
}

// holdsCode reports whether a verb's argument is OpenCL C, in which a dollar is plain.
func holdsCode(verb, argument string) bool {
	return verb == "kernel" && argument == "source" || verb == "build" && (argument == "source" || argument == "headers")
}

// parseTemplate cuts a scalar into its parts.
func parseTemplate(v Value) (parts []part, err error) {
	for at := 0; at < len(v.written); {
		next, length, err := nextPart(v, at)
		if err != nil {
			return nil, err
		}
		parts = append(parts, next)
		at += length
	}
	// A block scalar ends in a newline, which must not turn a lone expression into text.
	if len(parts) == 2 && parts[1].literal == "\n" && parts[0].literal == "" {
		parts = parts[:1]
	}
	return parts, nil
}

// nextPart reads the part that starts at the given byte, and says how long it is.
func nextPart(v Value, at int) (part, int, error) {
	rest := v.written[at:]
	switch {
	case rest[0] != '$':
		literal, _, _ := strings.Cut(rest, "$")
		return part{literal: literal}, len(literal), nil
	case strings.HasPrefix(rest, "$$"):
		return part{literal: "$"}, 2, nil
	case strings.HasPrefix(rest, "${"):
		return part{}, 0, v.within(at).Errorf(`write $name or "$(expression)", or $$ for a dollar`)
	case strings.HasPrefix(rest, "$("):
		end, err := expressionEnd(v, at)
		if err != nil {
			return part{}, 0, err
		}
		compiled, err := compileExpression(v, at+2, end)
		return part{expression: compiled}, end + 1 - at, err
	}
	dotted := dottedName.FindString(rest[1:])
	if dotted == "" {
		return part{literal: "$"}, 1, nil
	}
	var path []reference
	offset := at + 1
	for name := range strings.SplitSeq(dotted, ".") {
		path = append(path, reference{name, v.within(offset)})
		offset += len(name) + 1
	}
	return part{path: path}, 1 + len(dotted), nil
}

// expressionEnd finds the parenthesis that closes the $( at start.
func expressionEnd(v Value, start int) (int, error) {
	depth := 0
	var quote byte
	for at := start + 1; at < len(v.written); at++ {
		switch c := v.written[at]; {
		case quote != 0 && c == '\\':
			at++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case strings.HasPrefix(v.written[at:], "//"):
			return 0, v.within(at).Errorf("// would start a comment; for whole division write int(a / b)")
		case c == '(':
			depth++
		case c == ')':
			depth--
			if depth == 0 {
				return at, nil
			}
		}
	}
	return 0, v.within(start).Errorf(`$( is never closed; quote it, as in "$(...)", since YAML splits it at commas and colons`)
}

// Uses reports whether a $name or an expression anywhere in the value refers to name.
func (v Value) Uses(name string) bool {
	if v.template == nil {
		return v.dynamic && slices.ContainsFunc(v.items, func(item Value) bool { return item.Uses(name) })
	}
	named := func(r reference) bool { return r.name == name }
	return slices.ContainsFunc(v.template, func(p part) bool {
		return p.path != nil && named(p.path[0]) || p.expression != nil && slices.ContainsFunc(p.expression.names, named)
	})
}
