package export

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/call"
)

// A program without loops keeps its first few small blocks of host memory until it ends, which takes the least C.
const (
	mostKept    = 8
	largestKept = 1 << 20
	pageSize    = 4096
)

func (p *Program) allocateHost(memory *call.Handle) {
	object := memory.Object
	name := p.variable(memory)
	align := max(object.Align, pageSize)
	isOrdinary := align == pageSize && !object.Untouched && object.Size() <= largestKept
	if !isOrdinary || !p.isStraight() || len(p.keptMemory) == mostKept {
		p.say(form("$ = allocate_guarded($, $);", name, numbers(object.Size(), align, object.Misalign), truth(!object.Untouched)))
		return
	}
	p.keptMemory = append(p.keptMemory, memory)
	p.dueGuards = append(p.dueGuards, memory)
	start := form("GUARDED($)", number(object.Misalign+object.Size()))
	if object.Misalign != 0 {
		start = form("$ + $", start, number(object.Misalign))
	}
	p.say(form("$ = memset($, 0, $); // on a new page, with 0xA5 around it", name, start, number(object.Size())))
}

// isStraight holds for statements that are outside any loop or thread, and are not timed.
func (p *Program) isStraight() bool { return !p.hasLoops() && p.ofThread == "" && !p.mayTime() }

// checkGuards puts off the check of kept memory until that is done with. A guard that is broken stays so.
func (p *Program) checkGuards(memory *call.Handle) {
	if !slices.Contains(p.keptMemory, memory) {
		p.add(statement{code: p.guardCheck(memory), role: hostWork})
	}
}

func (p *Program) guardCheck(memory *call.Handle) code {
	name := p.variable(memory)
	if !slices.Contains(p.keptMemory, memory) {
		return form(`if (!guards_hold($)) FAIL("a stray write");`, name)
	}
	check := form(`if ($[-1 - i] != 0xA5 || $[$ + i] != 0xA5) FAIL("a stray write");`, name, name, number(memory.Object.Size()))
	return form("for (int i = 0; i < 4096; i++)\n$", check.indented())
}

// checkDueGuards comes before an end that frees nothing.
func (p *Program) checkDueGuards() {
	for _, memory := range p.dueGuards {
		p.minor(p.guardCheck(memory))
	}
}

func (p *Program) freeHost(memory *call.Handle) {
	if p.isEnding && slices.Contains(p.keptMemory, memory) {
		return // its guards are checked last
	}
	p.minor(p.guardCheck(memory))
	if !slices.Contains(p.keptMemory, memory) {
		p.minor(form("free_guarded($);", p.variable(memory)))
	}
	p.dueGuards = slices.DeleteFunc(p.dueGuards, func(h *call.Handle) bool { return h == memory })
	p.dropVariable(memory)
}

func (p *Program) lend(a call.Lend) {
	if slices.Contains(p.keptMemory, a.Host) {
		p.minor(form("CHECK(clSetMemObjectDestructorCallback($, do_nothing, NULL));", p.variable(a.Object)))
	} else {
		p.minor(form("CHECK(lend($, $));", p.variable(a.Host), p.variable(a.Object)))
	}
}
