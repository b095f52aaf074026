package export

import (
	"embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/kernels"
)

//go:embed c/*.c
var helperFiles embed.FS

// helper is a paragraph of C that defines names.
type helper struct {
	names []string
	text  string
}

var (
	// The patterns skip what is no code: comments, and the insides of strings.
	identifier = regexp.MustCompile(`//.*|"(?:[^"\\\n]|\\.)*"|[.>]?[A-Za-z_]\w*`)
	macro      = regexp.MustCompile(`(?m)^#define (\w+)`)
)

// helpersFor is the helpers that the code uses, and those that they use, in an order that compiles.
func helpersFor(code string, features map[string]string) string {
	all := allHelpers(features)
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
	return strings.Join(needed, "")
}

func allHelpers(features map[string]string) []helper {
	all := []helper{statusNames()}
	places := helper{names: []string{"NONCE"}}
	for _, found := range regexp.MustCompile(`(NONCE|WRONG|LOWEST|COUNT\w+) (\d+)`).FindAllStringSubmatch(kernels.ResultLayout(), -1) {
		places.text += found[1] + " = " + found[2] + ", "
	}
	places.text = "enum { " + places.text + "};\n"
	all = append(all, places)
	for _, name := range []string{"output", "basics", "timing", "memory", "usm", "data", "threads", "programs", "queries", "growth", "events"} {
		file, _ := helperFiles.ReadFile("c/" + name + ".c") // embedded files cannot fail
		for _, paragraph := range strings.Split(resolveConditions(perThread(string(file), features), maps.Clone(features)), "//@ ")[1:] {
			name, text, _ := strings.Cut(paragraph, "\n")
			h := helper{[]string{name}, strings.TrimSpace(text) + "\n"}
			for _, found := range macro.FindAllStringSubmatch(text, -1) {
				h.names = append(h.names, found[1])
			}
			if strings.HasPrefix(h.text, "//") && strings.Count(h.text, "\n") > 8 {
				h.text = "\n" + h.text
			}
			all = append(all, h)
		}
	}
	return all
}

// statusNames holds the codes that memory calls mostly give. Any other is shown by its number alone.
func statusNames() helper {
	names := device.StatusNames()
	var pairs []string
	for _, code := range []int32{0, -4, -5, -6, -8, -10, -11, -13, -30, -38, -40, -59, -61, -65} {
		pairs = append(pairs, fmt.Sprintf("NAME(%s)", names[code]))
	}
	return helper{[]string{"status_name"}, "#define NAME(code) case code: return #code;\nstatic const char *status_name(cl_int code) {\n" +
		wrap("switch (code) { "+strings.Join(pairs, " ")+" }", "    ", " ") + "    return code > 0 ? \"a state other than CL_COMPLETE\" : \"an error\";\n}\n"}
}
