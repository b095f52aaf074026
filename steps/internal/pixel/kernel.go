package pixel

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/shadow"
)

// Strip removes the rules from content, for a kernel that compares all of it under this one
// rule. enough says whether this rule allows every change that the removed ones did.
func (r Rule) Strip(content shadow.Content) (strict shadow.Content, enough bool) {
	if !slices.ContainsFunc(content, func(run shadow.Run) bool { return run.Source != Strict(run.Source) }) {
		return content, true
	}
	strict = slices.Clone(content)
	enough = true
	for i, run := range content {
		strict[i].Source = Strict(run.Source)
		for _, l := range Layers(run.Source) {
			l.Source = strict[i].Source
			samePadding := l.Size == r.Size && l.Padding == r.Padding && l.start(run)%l.Size == 0
			sameLeeway := l.Lane == r.Lane && l.Leeway&^r.Leeway == 0 && l.start(run)%l.Lane == 0
			enough = enough && (!l.hasPadding() || samePadding)
			enough = enough && (l.Leeway == 0 || sameLeeway || !l.mayChangeIn(run.Position, run.Length))
		}
	}
	return strict, enough
}

// start is an offset, in the content that has the run, at which one of the rule's elements starts.
func (l TolerantSource) start(run shadow.Run) int64 { return run.Offset - run.Position + l.Phase }

// IsExact reports whether content allows only one value for each of its known bytes.
func IsExact(content shadow.Content) bool {
	_, exact := Rule{}.Strip(content)
	return exact
}

// SharedRule finds one rule that lets no number in the content change more than its own rules do.
// It is strict if there is none, or none is needed.
func SharedRule(content shadow.Content) Rule {
	var shared Rule
	for _, run := range content {
		for _, l := range Layers(run.Source) {
			l.Source = Strict(run.Source)
			if l.Leeway&^shared.Leeway != 0 && l.mayChangeIn(run.Position, run.Length) {
				shared = Rule{Size: l.Lane, Lane: l.Lane, Leeway: shared.Leeway | l.Leeway}
			}
		}
	}
	if shared.IsStrict() {
		return shared
	}
	for _, run := range content {
		beyond := TolerantSource{Strict(run.Source), shared, modulo(run.Position-run.Offset, shared.Lane)}
		for _, l := range Layers(run.Source) {
			if l.Lane == shared.Lane && l.start(run)%l.Lane == 0 {
				beyond.Leeway &^= l.Leeway
			}
		}
		if beyond.Leeway != 0 && beyond.mayChangeIn(run.Position, run.Length) {
			return Rule{}
		}
	}
	return shared
}

// Allows reports whether any of the content has been given this leeway.
func Allows(content shadow.Content, leeway Leeway) bool {
	return slices.ContainsFunc(content, func(run shadow.Run) bool {
		return slices.ContainsFunc(Layers(run.Source), func(l TolerantSource) bool { return l.Leeway&leeway != 0 })
	})
}
