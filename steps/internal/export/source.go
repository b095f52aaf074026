package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
)

// resolveConditions takes out the #if lines of clplan's own C, and the code that they rule out.
// It knows only the forms that those files use: defined NAME and NAME == VALUE, joined by ||.
// A condition on _WIN32 or __GLIBC__ is left for the compiler.
func resolveConditions(source string, defined map[string]string) string {
	type level struct{ active, taken, stays bool }
	var out strings.Builder
	stack := []level{{active: true, taken: true}}
	holds := func(condition string) bool {
		return slices.ContainsFunc(strings.Split(condition, " || "), func(term string) bool {
			name, want, compares := strings.Cut(strings.TrimPrefix(term, "defined "), " == ")
			value, found := defined[name]
			return found && (!compares || value == want)
		})
	}
	for line := range strings.Lines(source) {
		directive, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		top := len(stack) - 1
		stays := rest == "_WIN32" || rest == "__GLIBC__" || stack[top].stays && (directive == "#else" || directive == "#endif")
		if stays && stack[top].active {
			out.WriteString(line)
		}
		switch directive {
		case "#if", "#ifdef", "#ifndef":
			on := holds(rest) != (directive == "#ifndef")
			stack = append(stack, level{stack[top].active && (on || stays), on, stays})
		case "#elif", "#else":
			on := !stack[top].taken && (directive == "#else" || holds(rest))
			stack[top] = level{stack[top-1].active && on, stack[top].taken || on, stays}
		case "#endif":
			stack = stack[:top]
		default:
			if !stack[top].active {
				continue
			}
			if name, value, _ := strings.Cut(rest, " "); directive == "#define" {
				defined[name] = value
			}
			out.WriteString(line)
		}
	}
	return out.String()
}

var comment = lazy.NewRegexp(`(?m)^ *//.*\n| *//.*`)

// condensed is a bundled kernel's source with only what its case uses.
func condensed(source string) []string {
	lines := slices.DeleteFunc(strings.Split(comment.ReplaceAllString(resolveConditions(source, map[string]string{}), ""), "\n"),
		func(line string) bool { return line == "" })
	for had := 0; had != len(lines); {
		had = len(lines)
		uses := map[string]int{}
		for _, name := range identifier.FindAllString(strings.Join(lines, "\n"), -1) {
			uses[name]++
		}
		lines = slices.DeleteFunc(lines, func(line string) bool {
			found := macro.FindStringSubmatch(line)
			return found != nil && uses[found[1]] == 1
		})
	}
	return lines
}

// sourceLiteral declares a program's text.
func sourceLiteral(name, source string, bundled bool) string {
	lines := strings.Split(strings.TrimSuffix(source, "\n"), "\n")
	if bundled {
		lines = condensed(source)
	}
	var out strings.Builder
	fmt.Fprintf(&out, "\nstatic const char %s[] =", name)
	for _, line := range lines {
		out.WriteString("\n    " + quoted(line+"\n"))
	}
	return out.String() + ";\n"
}
