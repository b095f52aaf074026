// Package kernelsource reads as much of a plan's OpenCL C as can be read without a compiler.
// It evaluates no #if, so wherever one could matter it answers that it does not know.
package kernelsource

import (
	"regexp"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
)

var commentOrLiteral = lazy.NewRegexp(`//(?:\\\r?\n|[^\n])*|/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`)

// WithoutComments puts spaces in the place of comments, so that all else keeps its offset and its line.
func WithoutComments(source string) string {
	if !strings.Contains(source, "//") && !strings.Contains(source, "/*") {
		return source // the search below is slow
	}
	return commentOrLiteral.ReplaceAllStringFunc(source, func(found string) string {
		if found[0] != '/' {
			return found
		}
		blank := []byte(found)
		for i, character := range blank {
			if character != '\n' {
				blank[i] = ' '
			}
		}
		return string(blank)
	})
}

// macroValue is what a macro stands for, if the code defines it exactly once.
func macroValue(code, name string) (string, bool) {
	definition := regexp.MustCompile(`(?m)^[ \t]*#[ \t]*define[ \t]+` + regexp.QuoteMeta(name) + `\b(.*)`)
	found := definition.FindAllStringSubmatch(code, 2)
	if len(found) != 1 {
		return "", false
	}
	return strings.TrimSpace(found[0][1]), true
}

// typedefValue is the type that a name stands for, if the code declares it exactly once, and plainly.
func typedefValue(code, name string) (string, bool) {
	name = regexp.QuoteMeta(name)
	declarations := regexp.MustCompile(`\b`+name+`\s*(;|\[|__attribute__)`).FindAllString(code, -1)
	isMacro := regexp.MustCompile(`(?m)^[ \t]*#[ \t]*define[ \t]+` + name + `\b`).MatchString(code)
	found := regexp.MustCompile(`\btypedef\s+([\w\s]+?)\s+` + name + `\s*;`).FindStringSubmatch(code)
	if found == nil || len(declarations) != 1 || isMacro {
		return "", false
	}
	return strings.Join(strings.Fields(found[1]), " "), true
}

// IsEnum reports whether a type's name is plainly that of an enumeration.
func IsEnum(source, name string) bool {
	declaration := regexp.MustCompile(`\btypedef\s+enum\b[\w\s]*\{[^{}]*\}\s*` + regexp.QuoteMeta(name) + `\s*;`)
	return strings.HasPrefix(name, "enum ") || declaration.MatchString(WithoutComments(source))
}

// UnderlyingType follows typedefs and macros from a type's name, until isBasic accepts one or the trail ends.
func UnderlyingType(source, name string, isBasic func(string) bool) string {
	const longestTrail = 16
	code := WithoutComments(source)
	for range longestTrail {
		if isBasic(name) {
			break
		}
		next, found := typedefValue(code, name)
		if !found {
			next, found = macroValue(code, name)
		}
		if !found {
			break
		}
		name = next
	}
	return name
}
