package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/clplan/clplan/steps/internal/command"
)

// releasingCallback is a callback that may release an object at any time, once its trigger is complete.
type releasingCallback struct {
	callback *command.Callback
	step     *command.Step
	trigger  *node
	// sets are the user events that it sets before that.
	sets []*node
}

// mayReleaseBefore reports whether a node is a user event that may still be unset at the release.
func (r releasingCallback) mayReleaseBefore(event *node) bool {
	return event.queue == nil && !event.done && !slices.Contains(r.sets, event) && !r.trigger.dependsOn(event)
}

// dependsOn reports whether a node is a pending other one, or has to wait for it.
func (n *node) dependsOn(other *node) bool {
	seen := map[*node]bool{}
	for stack := []*node{n}; len(stack) > 0; {
		next := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if next == other {
			return true
		}
		if !seen[next] {
			seen[next] = true
			stack = append(stack, next.after...)
		}
	}
	return false
}

// registerCallback takes on what a callback will do. From now on, that is no longer the host's to do.
func (m *Model) registerCallback(step *command.Step, callback *command.Callback) error {
	releasing := releasingCallback{callback: callback, step: step, trigger: m.order.ops[callback.Op]}
	for _, action := range callback.Do {
		var err error
		switch a := action.(type) {
		case command.SetEvent:
			err = m.setFromCallback(a, releasing.trigger)
			releasing.sets = append(releasing.sets, m.order.ops[a.Op])
		case command.Release:
			err = m.releaseFromCallback(a.Object, releasing)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// setFromCallback makes a user event like an op that waits for the trigger.
func (m *Model) setFromCallback(set command.SetEvent, trigger *node) error {
	o := &m.order
	event := o.ops[set.Op]
	if trigger.dependsOn(event) {
		return errors.New("the callback's event waits for a user event that only the callback sets, so it would never be called")
	}
	o.count++
	o.pending++
	o.waits++
	event.number = o.count
	event.op = set.Op
	event.after = []*node{trigger}
	event.setByCallback = true
	return cmp.Or(m.decideFates(set), m.judgePromises())
}

func (m *Model) releaseFromCallback(object *command.Object, releasing releasingCallback) error {
	if at := slices.IndexFunc(m.order.awaitedUserEvents, releasing.mayReleaseBefore); at >= 0 {
		return fmt.Errorf("the callback may release %s while a command waits for the unset user event from line %d, which is undefined",
			object.Name, m.order.awaitedUserEvents[at].step.Pos.Line)
	}
	if err := m.JudgeRelease(object); err != nil {
		return err
	}
	m.release(object)
	m.releasing = append(m.releasing, releasing)
	return nil
}

// judgeWaitBesideCallbacks refuses to have a command wait for a user event while a callback may release an object.
func (m *Model) judgeWaitBesideCallbacks(event *node) error {
	for _, r := range m.releasing {
		if r.mayReleaseBefore(event) {
			return fmt.Errorf("the callback from line %d may release an object while this waits for an unset user event, which is undefined", r.step.Pos.Line)
		}
	}
	return nil
}

// awaitCallback is what the host learns once a callback has returned.
func (m *Model) awaitCallback(callback *command.Callback) error {
	m.releasing = slices.DeleteFunc(m.releasing, func(r releasingCallback) bool { return r.callback == callback })
	var set []*node
	for _, action := range callback.Do {
		if a, sets := action.(command.SetEvent); sets {
			set = append(set, m.order.ops[a.Op])
		}
	}
	return m.order.await(set...)
}

// NeedsSetting reports whether an op is a user event that neither has been set, nor will be by a callback.
func (m *Model) NeedsSetting(op *command.Op) bool {
	return op.Queue == nil && !m.Complete(op) && !m.order.ops[op].setByCallback
}

// IsSetByCallback reports whether a callback has been given a user event to set.
func (m *Model) IsSetByCallback(op *command.Op) bool { return m.order.ops[op].setByCallback }
