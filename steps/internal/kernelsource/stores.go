package kernelsource

import (
	"regexp"
	"slices"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
)

var (
	token             = lazy.NewRegexp(`\w+|[-+*/%&|^<>=!]=|\S`)
	macroLine         = lazy.NewRegexp(`(?m)^[ \t]*#[ \t]*define(?:\\\r?\n|[^\n])*`)
	needsPreprocessor = lazy.NewRegexp(`##|#[ \t]*include`)
)

// Use is what a kernel does with the memory behind a parameter.
type Use int

// The uses. Each is given only where the source is plain about it.
const (
	// Unknown may be anything.
	Unknown Use = iota
	// OnlyStores is p[i] = x, *p = x, vstore(x, i, p) or write_image(p, ...).
	OnlyStores
	// OnlyLoads is a read_only image, or a pointer to const that is never cast or handed on.
	OnlyLoads
)

// Uses tells what a kernel does with each of its parameters. It is nil if the kernel cannot be made out.
func Uses(source, options, kernel string) []Use {
	code := WithoutComments(source)
	headers := regexp.MustCompile(`\bvoid\s+`+regexp.QuoteMeta(kernel)+`\s*\(`).FindAllStringIndex(code, 2)
	if len(headers) != 1 || needsPreprocessor.MatchString(code) {
		return nil
	}
	tokens := token.FindAllString(code[headers[0][1]-1:], -1)
	parameters, rest := bracketed(tokens, "(", ")")
	body, _ := bracketed(rest, "{", "}")
	if body == nil || slices.Contains(parameters, "#") || slices.Contains(parameters, "(") {
		return nil
	}
	if slices.Contains(body, "#") {
		body = rest // with an #if in it, the braces need not pair up
	}
	inMacros := token.FindAllString(strings.Join(macroLine.FindAllString(code, -1), "\n")+" "+options, -1)
	var uses []Use
	start := 0
	for i, name := range parameters {
		if i+1 < len(parameters) && parameters[i+1] != "," {
			continue
		}
		switch {
		case slices.Contains(inMacros, name):
			uses = append(uses, Unknown)
		case onlyStoredTo(name, body):
			uses = append(uses, OnlyStores)
		case start <= i && onlyLoadedFrom(parameters[start:i], name, body):
			uses = append(uses, OnlyLoads)
		default:
			uses = append(uses, Unknown)
		}
		start = i + 2
	}
	return uses
}

// bracketed splits tokens that start with an opening bracket into what it holds and what follows.
func bracketed(tokens []string, opening, closing string) (inside, after []string) {
	if len(tokens) == 0 || tokens[0] != opening {
		return nil, nil
	}
	depth := 0
	for i, t := range tokens {
		switch t {
		case opening:
			depth++
		case closing:
			depth--
		}
		if depth == 0 {
			return tokens[1:i], tokens[i+1:]
		}
	}
	return nil, nil
}

func onlyStoredTo(name string, body []string) bool {
	used := false
	for i, t := range body {
		if t != name {
			continue
		}
		if !isStore(body[:i], body[i+1:]) {
			return false
		}
		used = true
	}
	return used
}

// isStore judges one use of a name by the tokens around it.
func isStore(before, after []string) bool {
	previous := func(n int) string {
		if n > len(before) {
			return ""
		}
		return before[len(before)-n]
	}
	switch {
	case len(after) < 2:
		return false
	case after[0] == "[" && previous(1) != "*":
		_, after = bracketed(after, "[", "]")
		for len(after) > 2 && after[0] == "." {
			after = after[2:]
		}
		return len(after) > 0 && after[0] == "="
	case after[0] == "=":
		return previous(1) == "*" && previous(2) != "*"
	case previous(1) == "(":
		return strings.HasPrefix(previous(2), "write_image")
	}
	return previous(1) == "," && after[0] == ")" && strings.HasPrefix(enclosingCall(before), "vstore")
}

// enclosingCall is the token before the parenthesis that is still open at the end of tokens.
func enclosingCall(tokens []string) string {
	depth := 0
	for i := len(tokens) - 1; i > 0; i-- {
		switch tokens[i] {
		case ")":
			depth++
		case "(":
			depth--
		}
		if depth < 0 {
			return tokens[i-1]
		}
	}
	return ""
}
