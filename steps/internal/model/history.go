package model

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
)

// The history keeps its start, where objects get their first data, and its recent end.
const (
	keptFirst = 256
	keptLast  = 4096
)

func (m *Model) remember(e *command.Event) *command.Event {
	if len(m.history) >= keptFirst+2*keptLast {
		m.history = slices.Concat(m.history[:keptFirst], []*command.Event{{Kind: command.Forgotten}}, m.history[len(m.history)-keptLast:])
	}
	m.history = append(m.history, e)
	return e
}

// Expect notes that a step checks a place, and captures how its contents came about.
func (m *Model) Expect(step *command.Step, at command.Place, want check.Want) command.Expectation {
	state := m.owner(at)
	e := command.Expectation{Want: want, History: slices.Clip(m.history), LastWrite: state.lastWrite, Before: state.before}
	e.Check = m.remember(&command.Event{Kind: command.Checked, Step: step, At: at.Underlying()})
	return e
}

// Unused reports whether nothing has been done with an object's memory, through any view.
func (m *Model) Unused(object *command.Object) bool {
	state := m.objects[object]
	content, _ := m.Content(object.Whole())
	_, unknown := content.FirstUnknown()
	return state.lastWrite == nil && state.views == 1 && len(content) == 1 && unknown && state.mappings.all.isEmpty() && len(state.pendingUses()) == 0
}

// Unread reports whether nothing has read the object since a write that touched this place.
func (m *Model) Unread(at command.Place) bool {
	state := m.owner(at)
	return state.unread && state.lastWrite.At.Overlaps(at)
}

// LastWrite is the latest write to the memory that holds a place, through any view, or nil.
func (m *Model) LastWrite(at command.Place) *command.Event { return m.owner(at).lastWrite }
