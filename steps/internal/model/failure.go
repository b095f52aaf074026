package model

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// setEvent is the host's setting of a user event.
func (m *Model) setEvent(set command.SetEvent) error {
	err := m.decideFates(set)
	m.order.ops[set.Op].done = true
	m.order.completed = append(m.order.completed, set.Op)
	m.order.waits++
	return cmp.Or(err, m.judgePromises())
}

// decideFates follows a user event's error to the pending ops behind it, and makes what they write unknown.
func (m *Model) decideFates(set command.SetEvent) error {
	if set.Status == command.Complete {
		return nil
	}
	set.Op.Fate = command.Fails
	event := m.order.ops[set.Op]
	for _, n := range m.order.nodesInOrder() {
		switch {
		case n.done || n.queue == nil:
		case slices.Contains(n.after, event):
			n.op.Fate = command.Fails
		case n.op.Fate == command.Completes && slices.ContainsFunc(n.after, mayBeTerminated):
			n.op.Fate = command.MayFail
		}
	}
	for _, own := range m.objects {
		if mayBeTerminated(own.mappedBy) || mayBeTerminated(own.unmappedBy) {
			return errors.New("this would terminate a map or an unmap, and OpenCL does not say what is then left of the mapping")
		}
		if err := m.forgetTerminatedWrites(own); err != nil {
			return err
		}
	}
	return nil
}

// nodesInOrder lists the ops and user events whose events have not been released, the oldest first.
func (o *order) nodesInOrder() []*node {
	return slices.SortedFunc(maps.Values(o.ops), func(a, b *node) int { return cmp.Compare(a.number, b.number) })
}

func mayBeTerminated(n *node) bool {
	return !isDone(n) && n.queue != nil && n.op.Fate != command.Completes
}

func (m *Model) forgetTerminatedWrites(own *state) error {
	for _, u := range own.uses {
		if !u.writes || !mayBeTerminated(u.node) {
			continue
		}
		owner := cmp.Or(own.shows, own)
		_, span := u.at.Stored()
		if owner.lentTo != nil {
			owner = owner.lentTo
			span = shadow.Stretch(0, owner.root.Footprint())
		}
		if err := m.put(owner, span, shadow.MadeBy(shadow.Terminated, span.Size())); err != nil {
			return err
		}
	}
	return nil
}

// judgeWaitList refuses a wait list on which a driver may do anything.
func (m *Model) judgeWaitList(op *command.Op) error {
	if op == nil {
		return nil
	}
	for _, earlier := range op.After {
		n := m.order.ops[earlier]
		if n == nil {
			continue
		}
		if earlier.Fate != command.Completes {
			return fmt.Errorf("the event from line %d has failed, and OpenCL does not say what becomes of a command that is given it afterwards; enqueue this before the set-event", n.step.Pos.Line)
		}
		if err := m.judgeWaitBesideCallbacks(n); err != nil {
			return err
		}
	}
	return nil
}
