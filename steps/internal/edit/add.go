package edit

import (
	"fmt"
	"slices"

	"github.com/clplan/clplan/steps/internal/syntax"
)

// Verb returns the verb with a name, or nil.
func (l *Language) Verb(name string) *syntax.Verb { return l.verb(name) }

// NewStep gives a step an ID of the plan's, for Replace to put it in its place.
func (p *Plan) NewStep(section string, written Node) Step { return p.parse(section, written) }

// Maker returns the first step that makes a name.
func (p Plan) Maker(name string) (Step, bool) {
	for _, outer := range p.Steps { // most makers come early, so p.All would mostly be wasted
		for _, s := range outer.All() {
			if slices.Contains(s.Values(syntax.Makes), name) {
				return s, true
			}
		}
	}
	return Step{}, false
}

// NewName returns stem, with a number if the plan has that name already.
func (p Plan) NewName(stem string) Node {
	name := stem
	for number := 2; ; number++ {
		if _, isTaken := p.Maker(name); !isTaken {
			return Text(name)
		}
		name = fmt.Sprint(stem, number)
	}
}
