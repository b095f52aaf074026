package model

import (
	"fmt"

	"github.com/clplan/clplan/steps/internal/command"
)

// promise is a check of bytes that are undefined when it is enqueued. A user event
// holds it back behind an unmap, so the CPU can still write them through the mapping.
type promise struct {
	step  *command.Step
	at    command.Place
	owner *state
	unmap *node
}

// Promise reports whether the CPU can still write a place before a kernel that is
// enqueued now reads it. If so, the place must be written before the unmap can start.
func (m *Model) Promise(step *command.Step, at command.Place) bool {
	var last *node
	for mapping, own := range m.objects {
		held := own.unmappedBy != nil && own.unmappedBy.blockingEvent() != nil
		if held && mapping.Access.Writes() && mapping.Of.Overlaps(at) && (last == nil || own.unmappedBy.number > last.number) {
			last = own.unmappedBy
		}
	}
	if last != nil {
		m.promises = append(m.promises, promise{step, at, m.owner(at), last})
	}
	return last != nil
}

// judgePromises follows the setting of a user event.
func (m *Model) judgePromises() error {
	var open []promise
	var broken error
	for _, p := range m.promises {
		if p.unmap.blockingEvent() != nil {
			open = append(open, p)
			continue
		}
		_, span := p.at.Stored()
		content, _ := p.owner.store.Read(span) // it was read once already, for the check
		if offset, found := content.FirstUndefined(); found {
			broken = fmt.Errorf("nothing has written %s of %s, which the %s on line %d checks; write it before the event is set",
				p.at.Locate(offset), p.at.Object.Name, p.step.Verb, p.step.Pos.Line)
		}
	}
	m.promises = open
	return broken
}
