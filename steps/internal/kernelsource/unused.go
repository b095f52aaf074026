package kernelsource

import (
	"slices"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
)

// function is a definition at the top level. It starts where whatever is before it ends.
type function struct {
	name       string
	start, end int
}

var (
	directiveLine = lazy.NewRegexp(`(?m)^[ \t]*#(?:\\\r?\n|[^\n])*`)
	attribute     = lazy.NewRegexp(`__attribute__\s*\(\((?:[^()]|\([^()]*\))*\)\)`)
	signature     = lazy.NewRegexp(`^[\w\s*]*[\s*](\w+)\s*\([^={}]*\)\s*$`)
	word          = lazy.NewRegexp(`\w+`)
	conditional   = lazy.NewRegexp(`^\s*#\s*(if|endif|el|pragma\s+unroll|line)?`)
)

// WithoutUnusedFunctions leaves out the other kernels, and the functions that neither the kernel nor a macro leads to.
func WithoutUnusedFunctions(source, options, kernel string) string {
	code := WithoutComments(source)
	unused := findFunctions(code)
	mentioned := map[string]bool{kernel: true}
	mention := func(text string) {
		for _, name := range word.FindAllString(text, -1) {
			mentioned[name] = true
		}
	}
	mention(options + "\n" + without(code, unused))
	for known := -1; known != len(unused); {
		known = len(unused)
		unused = slices.DeleteFunc(unused, func(f function) bool {
			if mentioned[f.name] {
				mention(code[f.start:f.end])
			}
			return mentioned[f.name]
		})
	}
	return strings.TrimLeft(without(source, unused), "\n")
}

func without(text string, functions []function) string {
	var rest strings.Builder
	done := 0
	for _, f := range functions {
		rest.WriteString(text[done:f.start])
		done = f.end
	}
	return rest.String() + text[done:]
}

// findFunctions lists those that can be taken out as they stand.
func findFunctions(code string) []function {
	blank := func(found string) string { return strings.Repeat(" ", len(found)) }
	// A directive ends what is before it, like a semicolon.
	plain := directiveLine.ReplaceAllStringFunc(code, func(found string) string { return blank(found[1:]) + ";" })
	plain = commentOrLiteral.ReplaceAllStringFunc(plain, blank)
	var functions []function
	var start, opened, depth int
	for at := range len(plain) {
		switch character := plain[at]; {
		case character == '{':
			if depth == 0 {
				opened = at
			}
			depth++
		case character == '}' && depth == 1:
			depth--
			header := signature.FindStringSubmatch(attribute.ReplaceAllString(plain[start:opened], " "))
			if header != nil && standsAlone(code[start:at]) {
				functions = append(functions, function{header[1], start, at + 1})
			}
			start = at + 1
		case character == '}':
			depth--
		case character == ';' && depth == 0:
			start = at + 1
		}
	}
	if depth != 0 {
		return nil // an #if has braces that do not pair up
	}
	return functions
}

// standsAlone reports whether no directive in some code has an effect outside it.
func standsAlone(code string) bool {
	depth := 0
	for _, line := range directiveLine.FindAllString(code, -1) {
		switch kind := conditional.FindStringSubmatch(line)[1]; {
		case kind == "if":
			depth++
		case kind == "", depth == 0 && (kind == "endif" || kind == "el"):
			return false
		case kind == "endif":
			depth--
		}
	}
	return depth == 0
}

var (
	newerLanguage = lazy.NewRegexp(`-cl-std=CL([23]|C\+\+)`)
	innerBraces   = lazy.NewRegexp(`\{[^{}]*\}`)
	holdsNoState  = lazy.NewRegexp(`^\s*((struct|union|enum)\s*\w*\s*)?$|\b(typedef|(__)?constant|sampler_t)\b|^[^=]*\)\s*$`)
	staticLocal   = lazy.NewRegexp(`\bstatic\b[^(){};]*[=;]`)
)

// MayRemember reports whether a program may have variables that last from one launch to the next, as it can from OpenCL C 2.0 on.
func MayRemember(source, options string) bool {
	if source == "" {
		return true // it was built from IL or a binary
	}
	if !newerLanguage.MatchString(options) {
		return false
	}
	code := WithoutComments(source)
	outside := directiveLine.ReplaceAllString(without(code, findFunctions(code)), "")
	for innerBraces.MatchString(outside) {
		outside = innerBraces.ReplaceAllString(outside, "")
	}
	mayBeVariable := func(declaration string) bool { return !holdsNoState.MatchString(declaration) }
	return slices.ContainsFunc(strings.Split(outside, ";"), mayBeVariable) || slices.ContainsFunc(staticLocal.FindAllString(code, -1), mayBeVariable)
}
