package draft

import (
	"slices"
	"strings"
)

// IsCheck reports whether the step only reads and checks.
func (s Step) IsCheck() bool {
	return slices.Contains([]string{"read", "map-read", "kernel-read-verify", "verify"}, s.Verb())
}

// Hurries reports whether the host goes on before the step's commands are complete.
func (s Step) Hurries() bool {
	return s.Get("sync").Is("none") || s.Get("sync").isExpression() || s.Verb() == "overlap"
}

// Names lists what the step's arguments make or use.
func (s Step) Names() (names []string) {
	args := s.Args()
	if args.Keys == nil {
		return args.Scalars()
	}
	for _, key := range []string{"name", "as", "object", "from", "to", "of", "host"} {
		if name := args.Get(key).Text; name != "" && (key != "name" || s.Verb() != "kernel") {
			names = append(names, name)
		}
	}
	for _, arg := range append(slices.Clip(args.Get("args").Each()), args.Get("want").Get("same-as")) {
		if arg.Text != "" {
			names = append(names, arg.Text)
		}
	}
	return names
}

// Feeding lists the steps that may have shaped what a step finds in its objects. at counts in Unnested.
func (p Plan) Feeding(at int) []Step {
	all := p.Unnested()
	var earlier []Step
	for i, s := range all {
		wrapsAround := p.Loops() > 1 && s.Section == Looped && all[at].Section == Looped
		if (i < at || wrapsAround) && !s.IsCheck() {
			earlier = append(earlier, s)
		}
	}
	names := all[at].Names()
	// A name that is an expression may be any.
	matters := func(name string) bool {
		return strings.Contains(name, "$") || slices.ContainsFunc(names, func(n string) bool { return n == name || strings.Contains(n, "$") })
	}
	feeds := func(s Step) bool {
		if s.Verb() == "copy" && !s.Args().isExpression() {
			return matters(s.Args().Get("to").Text)
		}
		return slices.ContainsFunc(s.Names(), matters)
	}
	for known := -1; known < len(names); {
		known = len(names)
		for _, s := range earlier {
			if feeds(s) {
				names = append(names, slices.DeleteFunc(s.Names(), func(name string) bool { return slices.Contains(names, name) })...)
			}
		}
	}
	return slices.DeleteFunc(earlier, func(s Step) bool { return !feeds(s) })
}
