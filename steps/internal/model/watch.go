package model

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/command"
)

// EventsAfter lists the history that follows one of its events, or all of it for nil.
func (m *Model) EventsAfter(seen *command.Event) []*command.Event {
	for at, e := range slices.Backward(m.history) {
		if e == seen {
			return m.history[at+1:]
		}
	}
	return m.history
}

// Exists reports whether an object has been created, and not yet released.
func (m *Model) Exists(object *command.Object) bool { return m.objects[object] != nil }

// IsMapped reports whether any of an object's memory is mapped.
func (m *Model) IsMapped(object *command.Object) bool {
	return !m.objects[object].mappings.all.isEmpty()
}

// PendingUsers lists the ops that may still be using an object's memory.
func (m *Model) PendingUsers(object *command.Object) []*command.Op {
	var ops []*command.Op
	for _, u := range m.objects[object].pendingUses() {
		if !slices.Contains(ops, u.node.op) {
			ops = append(ops, u.node.op)
		}
	}
	return ops
}
