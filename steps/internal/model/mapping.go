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
	if m.isLent(at) {
		return m.accessLent(who, at, writes)
	}
	if object.Kind == command.Mapping {
		if err := m.judgeMapping(who, object, writes); err != nil {
			return err
		}
		if who.node != nil && object.Access.Writes() && isCoarseSVM(object.Of.Object) {
			return fmt.Errorf("%s is coarse-grained SVM that is mapped for writing, so only the CPU may use it", object.Name)
		}
	}
	for _, mapping := range m.objects[object].mappings {
		if isFineSVM(object) {
			if err := m.touchMapped(who, mapping, at, writes); err != nil {
				return err
			}
		} else if (writes || mapping.Access.Writes()) && mapping.Of.Object.Aliases(object) {
			return fmt.Errorf("%s is still mapped as %s, so this would be undefined; unmap it first", mapping.Of.Object.Name, mapping.Name)
		}
	}
	if !writes {
		m.owner(at).unread = false
	}
	return m.touch(who, at, writes)
}

// touchMapped takes a use of fine-grained SVM, which no mapping bars, as a use of
// the bytes that the mapping shows too. Uses through the two names may still race.
func (m *Model) touchMapped(who actor, mapping *command.Object, at command.Place, writes bool) error {
	used, mapped := at.Span(), mapping.Of.Span()
	start := max(used.Offset, mapped.Offset)
	end := min(used.End(), mapped.End())
	if start >= end {
		return nil
	}
	return m.touch(who, mapping.Stretch(start-mapped.Offset, end-start), writes)
}

func isFineSVM(object *command.Object) bool {
	return object.Kind == command.SVM && object.Flags.Any(device.SVMFineGrainBuffer)
}

func isCoarseSVM(object *command.Object) bool {
	return object.Kind == command.SVM && !isFineSVM(object)
}

// judgeMapping refuses a mapping's pointer, even as an argument, until its map is known to be complete.
func (m *Model) judgeMapping(who actor, mapping *command.Object, writes bool) error {
	own := m.objects[mapping]
	switch {
	case !own.mappedBy.done:
		return fmt.Errorf("the map of %s on line %d may not be complete; wait for it first", mapping.Name, own.mappedBy.step.Pos.Line)
	case writes && !mapping.Access.Writes():
		return fmt.Errorf("%s is mapped for reading only; map it with access: read-write", mapping.Name)
	case own.unmappedBy == nil:
		return nil
	case who.node != nil:
		return fmt.Errorf("the unmap of %s has been enqueued, so only the CPU may still use it", mapping.Name)
	}
	// The shadow advances at each enqueue, so it cannot put this access before commands that are enqueued already.
	for _, u := range own.shows.pendingUses() {
		if u.node.number > own.unmappedBy.number && (u.writes || writes && u.foretells) && u.at.Overlaps(mapping.Of) {
			return fmt.Errorf("clplan took the contents of %s as they stood at the %s on line %d; enqueue that after this step",
				mapping.Of.Object.Name, u.step.Verb, u.step.Pos.Line)
		}
	}
	return nil
}

func (m *Model) mapObject(who actor, mapping *command.Object) error {
	of, writes := mapping.Of, mapping.Access.Writes()
	owner := m.objects[of.Object]
	m.objects[mapping] = &state{mappedBy: who.node, shows: owner}
	if err := m.touch(who, of, writes); err != nil {
		return err
	}
	owner.mappings = append(owner.mappings, mapping)
	m.remember(&command.Event{Kind: command.Carried, Step: who.step, Call: who.call, At: of})
	if writes {
		m.outdateLender(owner)
	}
	if _, span := of.Stored(); mapping.Access == device.MapWriteInvalidate {
		return m.put(owner, span, shadow.Of(nil, of.Size()))
	}
	return nil
}

func (m *Model) unmap(who actor, mapping *command.Object) error {
	err := cmp.Or(m.judgeMapping(who, mapping, false), m.touch(who, mapping.Whole(), true), m.touch(who, mapping.Of, mapping.Access.Writes()))
	own := m.objects[mapping]
	own.shows.mappings = slices.DeleteFunc(own.shows.mappings, func(other *command.Object) bool { return other == mapping })
	// While a user event holds the unmap back, the CPU may go on using the mapping.
	if own.unmappedBy, own.uses = who.node, nil; who.node.gate() == nil {
		delete(m.objects, mapping)
	} else {
		who.node.ends = mapping
	}
	m.remember(&command.Event{Kind: command.Carried, Step: who.step, Call: who.call, At: mapping.Of})
	return err
}
