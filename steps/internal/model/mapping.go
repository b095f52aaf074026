package model

import (
	"cmp"
	"fmt"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// mappings are the open mappings of one allocation.
type mappings struct{ all, writing mappingIndex }

// rivals are the mappings that can conflict with an access: a read conflicts only with those for writing.
func (s *mappings) rivals(writes bool) *mappingIndex {
	if writes {
		return &s.all
	}
	return &s.writing
}

// access refuses a read or write that a mapping, a loan or a pending op rules out.
func (m *Model) access(who actor, at command.Place, writes bool) error {
	object := at.Object
	if m.isLent(at) {
		return m.accessLent(who, at, writes)
	}
	if err := judgeUSMAccess(who, object); err != nil {
		return err
	}
	if object.Kind == command.Mapping {
		if err := m.judgeMapping(who, object, writes); err != nil {
			return err
		}
		if who.node != nil && object.Access.Writes() && isCoarseSVM(object.Of.Object) {
			return fmt.Errorf("%s is coarse-grained SVM that is mapped for writing, so only the CPU may use it", object.Name)
		}
	}
	if isFineSVM(object) {
		if err := m.touchMapped(who, at, writes); err != nil {
			return err
		}
	} else if mapping := m.objects[object].mappings.rivals(writes || object.IsUSM()).oldestOf(object, anyMapping); mapping != nil {
		return fmt.Errorf("%s is still mapped as %s, so this would be undefined; unmap it first", mapping.Of.Object.Name, mapping.Name)
	}
	if !writes {
		m.owner(at).unread = false
	}
	return m.touch(who, at, writes)
}

func anyMapping(*command.Object) bool { return true }

// touchMapped records a use of fine-grained SVM as a use of the mappings that show the same bytes.
// No mapping rules such a use out, but uses through the two names may still race.
func (m *Model) touchMapped(who actor, at command.Place, writes bool) error {
	var err error
	used := at.Span()
	// The search visits every mapping over the place, and ends with the error of the oldest that races.
	m.objects[at.Object].mappings.all.oldestAt(at, func(mapping *command.Object) bool {
		mapped := mapping.Of.Span()
		start := max(used.Offset, mapped.Offset)
		end := min(used.End(), mapped.End())
		race := m.touch(who, mapping.Stretch(start-mapped.Offset, end-start), writes)
		err = cmp.Or(race, err)
		return race != nil
	})
	return err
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
		if u.node.number > own.unmappedBy.number && (u.writes || writes && u.snapshotsReads) && u.at.Overlaps(mapping.Of) {
			return fmt.Errorf("clplan took the contents of %s as they stood at the %s on line %d; enqueue that after this step",
				mapping.Of.Object.Name, u.step.Verb, u.step.Pos.Line)
		}
	}
	return nil
}

func (m *Model) mapObject(who actor, mapping *command.Object) error {
	of := mapping.Of
	writes := mapping.Access.Writes()
	owner := m.objects[of.Object]
	m.objects[mapping] = &state{mappedBy: who.node, shows: owner}
	// A device need not be able to use USM while the CPU does, even if both only read.
	if err := m.touch(who, of, writes || of.Object.IsUSM()); err != nil {
		return err
	}
	owner.mappings.all.add(mapping, who.node.number)
	m.rememberMapping(who, mapping)
	if writes {
		owner.mappings.writing.add(mapping, who.node.number)
		m.invalidateHostCopy(owner)
	}
	if _, span := of.Stored(); mapping.Access == device.MapWriteInvalidate {
		return m.put(owner, span, shadow.Of(nil, of.Size()))
	}
	return nil
}

func (m *Model) unmap(who actor, mapping *command.Object) error {
	own := m.objects[mapping]
	var err error
	// An unmap needs only the pointer, so it is enough that it follows its map.
	if own.unmappedBy != nil || !m.order.before(own.mappedBy, who.node) {
		err = m.judgeMapping(who, mapping, false)
	}
	err = cmp.Or(err, m.touch(who, mapping.Whole(), true), m.touch(who, mapping.Of, mapping.Access.Writes()))
	own.shows.mappings.all.remove(mapping, own.mappedBy.number)
	own.shows.mappings.writing.remove(mapping, own.mappedBy.number)
	// While a user event holds the unmap back, the CPU may go on using the mapping.
	own.unmappedBy = who.node
	own.uses = nil
	if who.node.blockingEvent() == nil {
		delete(m.objects, mapping)
	} else {
		who.node.ends = mapping
	}
	m.rememberMapping(who, mapping)
	return err
}

// rememberMapping adds a map or an unmap to the history.
func (m *Model) rememberMapping(who actor, mapping *command.Object) {
	event := &command.Event{Kind: command.Moved, Step: who.step, Call: who.call, At: mapping.Of}
	if !mapping.Access.Writes() {
		event.ReadMapping = mapping
	}
	m.remember(event)
}
