package plan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/clplan/clplan/internal/lazy"
)

// foreignKeys are keys from OpenCL or from other tools, with what a plan has in their place.
var foreignKeys = map[string]string{
	"include":  "a plan cannot include another. Give clplan run several plans or a folder; for more cases, add values to the matrix",
	"blocking": `write "sync: blocking" beside the verb`,
}

// explainKey says what to do about a key that the mapping v cannot have in this shape.
func (s *shape) explainKey(key string, v Value) string {
	known := s.Properties
	if hint, found := foreignKeys[key]; found {
		return fmt.Sprintf("unknown key %q; %s", key, hint)
	}
	for _, neighbour := range v.keyNames() {
		if known[neighbour] != nil && known[neighbour].Properties[key] != nil {
			return fmt.Sprintf("%q belongs inside %q; indent it further than that", key, neighbour)
		}
	}
	switch {
	case s.parent != nil && s.parent.Properties[key] != nil:
		return fmt.Sprintf("%q belongs beside %q, not inside it", key, s.name)
	case s == stepShape() && planShape().Properties[key] != nil && key != "name":
		return fmt.Sprintf("%q is a key of the whole plan; write it with no indentation", key)
	case s == planShape() && isKeyOfSteps(key):
		return fmt.Sprintf("%q belongs in a step, not in the whole plan; indent it", key)
	}
	return Unknown("key", key, slices.Collect(maps.Keys(known)))
}

// isKeyOfSteps reports whether a key is a verb, a modifier, or an argument of one.
func isKeyOfSteps(key string) bool {
	step := stepShape().Properties
	hasKey := func(s *shape) bool { return s.Properties[key] != nil }
	return step[key] != nil || slices.ContainsFunc(slices.Collect(maps.Values(step)), hasKey)
}

var arithmetic = lazy.NewRegexp(`^[\w.() ]+([-+*/%][\w.() ]+)+$`)

// expectedNumber is like expected, but knows that arithmetic outside an expression is only text.
func (v Value) expectedNumber(what string) error {
	if v.kind != text || !arithmetic.MatchString(v.written) {
		return v.expected(what)
	}
	return v.Errorf(`expected %s, found %.80q; arithmetic goes inside "$(...)", as in "$(n * 1024)"`, what, v.written)
}

var keyLine = lazy.NewRegexp(`^( *(?:- +)*)([\w-]+):( *$| )`)

// indentationHint is for a line, counted from 1, that YAML refused. It is empty unless the line has a key
// that lines up with none above it, and follows a key that has its value already.
func indentationHint(src *source, line int) string {
	own := keyLine.FindStringSubmatch(src.line(line))
	previous := keyLine.FindStringSubmatch(src.line(line - 1))
	if own == nil || previous == nil || previous[0] == src.line(line-1) {
		return ""
	}
	for _, above := range src.lines[:line-1] {
		if other := keyLine.FindStringSubmatch(above); other != nil && len(other[1]) == len(own[1]) {
			return ""
		}
	}
	return fmt.Sprintf("%q is indented wrongly; to stand beside %q, it must start in column %d", own[2], previous[2], len(previous[1])+1)
}
