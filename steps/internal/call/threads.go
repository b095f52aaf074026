package call

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/command"
)

// Threads carries out each list on an OS thread of its own. They start together, and it ends when all have.
// Each has its own kernel objects, which are released then.
type Threads struct {
	isAction
	Lists []Thread
}

// Thread is the instructions of one thread.
type Thread struct {
	Instructions []Instruction
	// Slots bounds the slots that they use. No other thread uses the slots of the handles that they make.
	Slots [Types]int
}

func (l *Lowerer) threads(t command.Threads) {
	l.catchUp(nil)
	// A thread cannot know when another has set a user event, so its releases wait until all threads have ended.
	holdsReleases := len(l.unset) > 0
	var action Threads
	var freed [Types][]int
	for _, commands := range t.Lists {
		own := l.forThread(holdsReleases)
		own.lowerThread(commands)
		thread := Thread{Instructions: own.list}
		for kind, used := range own.slots {
			thread.Slots[kind] = used.next
			l.slots[kind].next = used.next
			freed[kind] = append(freed[kind], used.free...)
		}
		action.Lists = append(action.Lists, thread)
		l.held = append(l.held, own.held...)
		l.unset = slices.DeleteFunc(l.unset, func(event *Handle) bool { return !slices.Contains(own.unset, event) })
	}
	l.add(action)
	if len(l.unset) == 0 {
		l.freeAll(l.held)
		l.held = nil
	}
	for kind := range l.slots {
		l.slots[kind].takeBack(freed[kind])
	}
}

// forThread knows the same objects, but has its own scratch memory, samplers, kernels and slots.
func (l *Lowerer) forThread(holdsReleases bool) *Lowerer {
	own := *l
	own.list = nil
	own.samplers = nil
	own.spares = nil
	own.held = nil
	own.onDestruction = nil // a thread releases nothing that has a callback
	own.indirectSets = map[indirectSet]bool{}
	own.unset = slices.Clone(l.unset)
	if holdsReleases {
		neverSet := &Handle{Type: Event}
		own.unset = append(own.unset, neverSet)
	}
	for kind := range own.slots {
		own.slots[kind].free = nil
	}
	return &own
}

func (l *Lowerer) lowerThread(commands []command.Command) {
	for i := range commands {
		l.lowerCommand(&commands[i])
	}
	l.when = Always
	l.releaseKept()
}

// takeBack frees the slots that threads have used, so that the next loop's threads get the same ones.
func (s *Slots) takeBack(freed []int) {
	s.free = append(s.free, freed...)
	slices.SortFunc(s.free, func(a, b int) int { return b - a })
	for len(s.free) > 0 && s.free[0] == s.next-1 {
		s.free = s.free[1:]
		s.next--
	}
}
