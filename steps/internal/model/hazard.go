package model

import (
	"fmt"
	"slices"

	"github.com/clplan/clplan/steps/internal/command"
)

// actor is who touches memory: an op, or the host where node is nil.
type actor struct {
	step *command.Step
	call string
	node *node
	// snapshotsReads is set if what it will read is taken from the shadow when it is enqueued.
	snapshotsReads bool
}

// use is an op's access to a place, kept until the host knows that it is over.
type use struct {
	actor
	at     command.Place
	writes bool
}

// conflictsWith reports whether two accesses may not run at the same time.
func (u use) conflictsWith(other use) bool {
	a := u.at.Object
	b := other.at.Object
	switch {
	case !u.writes && !other.writes:
		return false
	case a.OnHost() || a == b && u.node != nil && other.node != nil && u.node.queue == other.node.queue:
		return u.at.Overlaps(other.at)
	}
	// Across queues and views, OpenCL keeps its objects consistent as wholes, not by the byte.
	return a.Aliases(b)
}

// touch refuses an access that races with a pending one, and records it.
func (m *Model) touch(who actor, at command.Place, writes bool) error {
	return m.touchState(m.objects[at.Object], who, at, writes)
}

func (m *Model) touchState(state *state, who actor, at command.Place, writes bool) error {
	own := use{who, at, writes}
	if m.fork != nil {
		if err := m.fork.share(state, own); err != nil {
			return err
		}
	}
	index := m.order.indexOf(state)
	// The index only says whether there is a race. The list names the first.
	if index == nil || index.races(&m.order, own) {
		if u, found := m.order.firstRace(state.uses, own); found {
			return fmt.Errorf("%s may still be in use by the %s on line %d; order them with wait-for, wait or finish",
				at.Object.Name, u.step.Verb, u.step.Pos.Line)
		}
	}
	if who.node == nil {
		return nil
	}
	state.uses = append(state.uses, own)
	if index != nil {
		index.add(own)
	}
	return nil
}

// firstRace finds the oldest use that conflicts with own, and may not be over when that starts.
func (o *order) firstRace(uses []use, own use) (use, bool) {
	for _, u := range uses {
		if !u.node.done && u.conflictsWith(own) && !o.before(u.node, own.node) {
			return u, true
		}
	}
	return use{}, false
}

func (s *state) pendingUses() []use {
	s.uses = slices.DeleteFunc(s.uses, func(u use) bool { return u.node.done })
	return s.uses
}

// PendingUser is the newest op that may still be using the object's memory, or nil.
func (m *Model) PendingUser(object *command.Object) *command.Op {
	s := m.objects[object]
	for len(s.uses) > 0 {
		newest := s.uses[len(s.uses)-1].node
		if !newest.done {
			return newest.op
		}
		s.uses = s.uses[:len(s.uses)-1]
	}
	return nil
}

// BeingFilled reports whether a pending op writes to a place on the host.
func (m *Model) BeingFilled(at command.Place) bool {
	if m.isLent(at) && m.mappingOver(at) != nil {
		at = m.mappingOver(at).Whole()
	}
	s := m.objects[at.Object]
	hostRead := use{at: at}
	if index := m.order.indexOf(s); index != nil {
		return index.races(&m.order, hostRead)
	}
	_, found := m.order.firstRace(s.uses, hostRead)
	return found
}
