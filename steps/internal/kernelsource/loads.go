package kernelsource

import (
	"slices"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
)

var (
	readOnlyImage  = lazy.NewRegexp(`^(const )?((__)?read_only )?image\w+_t$`)
	pointerToConst = lazy.NewRegexp(`^[\w ]*\b(const|(__)?constant)\b[\w ]*\*[\w ]*$`)
)

// onlyLoadedFrom judges a parameter by the tokens of its type, and by its uses, since a cast can take const away.
func onlyLoadedFrom(typeTokens []string, name string, body []string) bool {
	declared := strings.Join(typeTokens, " ")
	if !pointerToConst.MatchString(declared) {
		return readOnlyImage.MatchString(declared)
	}
	for i, t := range body {
		if t == name && !isLoad(body[:i], body[i+1:]) {
			return false
		}
	}
	return true
}

// isLoad reports whether one use of a pointer is p[i] or vload(i, p), with no address taken.
func isLoad(before, after []string) bool {
	if len(after) == 0 {
		return false
	}
	if after[0] != "[" {
		return after[0] == ")" && strings.HasPrefix(enclosingCall(before), "vload")
	}
	// A member may be an array, which stands for its address.
	_, after = bracketed(after, "[", "]")
	if len(after) > 0 && after[0] == "." {
		return false
	}
	for _, t := range slices.Backward(before) {
		if t != "(" {
			return t != "&"
		}
	}
	return true
}
