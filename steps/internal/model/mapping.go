package model

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// access refuses a read or write that a mapping, a loan or a pending op rules out.
func (m *Model) access(who actor, at command.Place, writes bool) error {
	object := at.Object
	if m.objects[object].lentTo != nil {
		mapping, err := m.mappingOverLent(at)
		if err != nil {
			return err
		}
		return m.access(who, mapping.Whole(), writes)
	}
	if err := m.judgePointer(object); err != nil {
		return err
	}
	if object.Kind == command.Mapping && writes && !object.Access.Writes() {
		return fmt.Errorf("%s is mapped for reading only; map it with access: read-write", object.Name)
	}
	for _, mapping := range m.objects[object].mappings {
		if writes || mapping.Access.Writes() {
			return fmt.Errorf("%s is still mapped as %s, so this would be undefined; unmap it first", object.Name, mapping.Name)
		}
	}
	if !writes {
		m.objects[at.Underlying().Object].unread = false
	}
	return m.touch(who, at, writes)
}

// judgePointer refuses a mapping's pointer, even as an argument, until its map is known to be complete.
func (m *Model) judgePointer(object *command.Object) error {
	if made := m.objects[object].mapping; !made.before(m.order.host) {
		return fmt.Errorf("the map of %s on line %d may not be complete; wait for it first", object.Name, made.step.Pos.Line)
	}
	return nil
}

// mappingOverLent finds the mapping that makes part of lent host memory current.
func (m *Model) mappingOverLent(at command.Place) (*command.Object, error) {
	owner, wanted := m.objects[at.Object].lentTo, at.Span()
	for _, mapping := range m.objects[owner].mappings {
		rows := mapping.Of.Span().Joined()
		if into := wanted.Offset - rows.Offset; into >= 0 && into/rows.Pitch < rows.Rows && into%rows.Pitch+wanted.Width <= rows.Width {
			return mapping, nil
		}
	}
	return nil, fmt.Errorf("%s is lent to %s by USE_HOST_PTR, and is current only where %[2]s is mapped", at.Object.Name, owner.Name)
}

func (m *Model) mapObject(who actor, mapping *command.Object) error {
	of, writes := mapping.Of, mapping.Access.Writes()
	if err := judgeHostAccess(of.Object, mapping.Access&device.MapRead != 0, writes); err != nil {
		return err
	}
	owner := m.objects[of.Object]
	for _, other := range owner.mappings {
		if (writes || other.Access.Writes()) && other.Of.Overlaps(of) {
			return fmt.Errorf("this overlaps the mapping %s, and only mappings for reading may overlap", other.Name)
		}
	}
	m.objects[mapping] = &state{mapping: use{step: who.step, queue: who.queue, number: who.clock[who.queue]}}
	if err := m.touch(who, of, writes); err != nil {
		return err
	}
	owner.mappings = append(owner.mappings, mapping)
	m.remember(&command.Event{Kind: command.Carried, Step: who.step, Call: who.call, At: of})
	if mapping.Access == device.MapWriteInvalidate {
		return owner.store.Write(of.Span(), shadow.Of(nil, of.Size()))
	}
	return nil
}

func (m *Model) unmap(who actor, mapping *command.Object) error {
	err := cmp.Or(m.judgePointer(mapping), m.touch(who, mapping.Whole(), true), m.touch(who, mapping.Of, mapping.Access.Writes()))
	owner := m.objects[mapping.Of.Object]
	owner.mappings = slices.DeleteFunc(owner.mappings, func(other *command.Object) bool { return other == mapping })
	delete(m.objects, mapping)
	m.remember(&command.Event{Kind: command.Carried, Step: who.step, Call: who.call, At: mapping.Of})
	return err
}
