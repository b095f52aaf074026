package export

import (
	"embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/kernels"
)

//go:embed c/*.c
var helperFiles embed.FS

// helper is a paragraph of C that defines names.
type helper struct {
	names []string
	text  string
}

// notCode matches comments and strings. A pattern starts with it so as to find nothing inside them.
const notCode = `//.*|"(?:[^"\\\n]|\\.)*"`

var (
	identifier = lazy.NewRegexp(notCode + `|[.>]?[A-Za-z_]\w*`)
	macro      = lazy.NewRegexp(`(?m)^#define (\w+)`)
)

// helpersFor is the helpers that the code uses, and those that they use, in an order that compiles.
func helpersFor(code string, all []helper) string {
	used := map[string]bool{}
	note := func(text string) {
		for _, name := range identifier.FindAllString(text, -1) {
			used[name] = true
		}
	}
	note(code)
	var needed []string
	// A helper uses only those before it.
	for _, h := range slices.Backward(all) {
		if slices.ContainsFunc(h.names, func(name string) bool { return used[name] }) {
			needed = append(needed, h.text)
			note(h.text)
		}
	}
	slices.Reverse(needed)
	return spaced(needed)
}

// spaced sets off each helper of more than two lines.
func spaced(helpers []string) string {
	var out strings.Builder
	wasLong := false
	for i, text := range helpers {
		isLong := strings.Count(text, "\n") > 2
		if i > 0 && (isLong || wasLong) {
			out.WriteString("\n")
		}
		out.WriteString(text)
		wasLong = isLong
	}
	return out.String()
}

// setOff puts an empty line before the constants, if that parts them from a function.
func setOff(helpers, constants string) string {
	constants = strings.TrimPrefix(constants, "\n")
	if constants != "" && strings.HasSuffix(helpers, "\n}\n") {
		return "\n" + constants
	}
	return constants
}

// constantHelpers define what the helpers need to know of the case.
func (p *Program) constantHelpers() []helper {
	return []helper{
		{[]string{"LOOPS"}, fmt.Sprintf("#define LOOPS %d\n", p.body.loops)},
		{[]string{"SEED"}, fmt.Sprintf("#define SEED %#xu\n", uint32(p.Seed))},
		{[]string{"DEVICES"}, fmt.Sprintf("#define DEVICES %d\n", len(p.Devices))},
		{[]string{"EVENTS"}, fmt.Sprintf("#define EVENTS %d\n", max(p.lengths[call.Event], 1))},
		{[]string{"timings"}, p.rowTable()},
	}
}

// writtenHelpers are those in the folder c.
func writtenHelpers(features map[string]string) (all []helper) {
	places := helper{names: []string{"NONCE"}}
	for _, found := range regexp.MustCompile(`(NONCE|WRONG|LOWEST|COUNT\w+) (\d+)`).FindAllStringSubmatch(kernels.ResultLayout(), -1) {
		places.text += found[1] + " = " + found[2] + ", "
	}
	places.text = "enum { " + places.text + "};\n"
	all = append(all, places)
	for _, name := range []string{"output", "basics", "timing", "memory", "usm", "data", "threads", "programs", "queries", "growth", "events"} {
		file, _ := helperFiles.ReadFile("c/" + name + ".c") // embedded files cannot fail
		for _, paragraph := range strings.Split(resolveConditions(perThread(string(file), features), maps.Clone(features)), "//@ ")[1:] {
			names, text, _ := strings.Cut(paragraph, "\n")
			h := helper{strings.Fields(names), strings.TrimSpace(text) + "\n"}
			for _, found := range macro.FindAllStringSubmatch(text, -1) {
				h.names = append(h.names, found[1])
			}
			all = append(all, h)
		}
	}
	return all
}
