package export

import (
	"fmt"

	"github.com/clplan/clplan/steps/internal/call"
)

// generations is the C array for an object that each loop creates anew. While commands are pending on them, those of
// several loops are alive at once. As elements of one array, they all fit the same statements.
type generations struct {
	name, cType string
	slots       call.Slots
	// pitches are the arrays that hold the pitches of these mappings.
	pitches []string
}

// element is the place of one handle.
type element struct {
	of    *generations
	index int
}

func (e element) in(array string) code { return form("$[$]", text(array), number(int64(e.index))) }

// isOfALoop reports whether a handle that is first met now is one of those that the next loop will create again.
func (p *Program) isOfALoop(h *call.Handle) bool {
	isCode := h.Type == call.Program || h.Type == call.Kernel
	return p.hasLoops() && !isCode && p.ofThread == "" && p.current.Command.Step.Section == "steps"
}

// newElement takes the lowest free element of the array for a plan's name.
func (v *variables) newElement(wanted, suffix, cType string) element {
	key := wanted + " " + suffix
	g := v.generations[key]
	if g == nil {
		g = &generations{name: v.unusedName(wanted, suffix), cType: cType}
		v.generations[key] = g
	}
	return element{g, g.slots.Take()}
}

// declareGenerations makes a plain variable of each array of one element, and adds the others to arrays.
func (v *variables) declareGenerations(f *functions, arrays map[string]string) {
	isPlain := map[string]bool{}
	declare := func(name, cType string, length int) {
		if length > 1 {
			arrays[fmt.Sprintf("%s[%d]", name, length)] = cType
			return
		}
		v.types[name] = cType
		isPlain[name] = true
	}
	for _, g := range v.generations {
		declare(g.name, g.cType, g.slots.Most())
		for _, pitch := range g.pitches {
			declare(pitch, "size_t", g.slots.Most())
		}
	}
	f.replace(`\b(\w+)\[0\]`, func(groups []string) string {
		if isPlain[groups[1]] {
			return groups[1]
		}
		return groups[0]
	})
}
