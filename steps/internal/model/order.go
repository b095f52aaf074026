package model

import (
	"fmt"
	"maps"
	"slices"

	"github.com/clplan/clplan/steps/internal/command"
)

// clock counts, for each queue, the ops that are sure to be over.
type clock map[*command.Queue]int64

func (c clock) join(other clock) {
	for queue, count := range other {
		c[queue] = max(c[queue], count)
	}
}

// order knows which ops happen before which. Only position in a queue, wait
// lists and the host's waits order anything.
type order struct {
	host   clock
	queues map[*command.Queue]clock // as of each queue's last op
	ops    map[*command.Op]clock    // as of each op's end
	waits  int64
}

// learn tells the host that everything up to c is over.
func (o *order) learn(c clock) {
	o.host.join(c)
	o.waits++
}

func newOrder() order {
	return order{host: clock{}, queues: map[*command.Queue]clock{}, ops: map[*command.Op]clock{}}
}

// actor is who touches memory: an op, or the host where queue is nil.
type actor struct {
	step  *command.Step
	call  string
	queue *command.Queue
	clock clock
}

// enqueue adds an op to its queue. A nil op stands for the host.
func (o *order) enqueue(c command.Command, op *command.Op) actor {
	if op == nil {
		return actor{step: c.Step, call: c.Row.Call, clock: o.host}
	}
	own := maps.Clone(o.host)
	own.join(o.queues[op.Queue])
	for _, earlier := range op.After {
		own.join(o.ops[earlier])
	}
	own[op.Queue]++
	o.queues[op.Queue], o.ops[op] = own, own
	return actor{c.Step, c.Row.Call, op.Queue, own}
}

// use is an op's access to an object, kept until the host knows that it is over.
type use struct {
	step   *command.Step
	queue  *command.Queue
	number int64
	at     command.Place
	writes bool
}

func (u use) before(c clock) bool { return c[u.queue] >= u.number }

// touch refuses an access that races with a pending one, and records it.
func (m *Model) touch(who actor, at command.Place, writes bool) error {
	// OpenCL orders access to its own objects as wholes, not by the byte.
	if !at.Object.OnHost() {
		at = at.Object.Whole()
	}
	state := m.objects[at.Object]
	state.uses = slices.DeleteFunc(state.uses, func(u use) bool { return u.before(m.order.host) })
	for _, u := range state.uses {
		if (writes || u.writes) && !u.before(who.clock) && u.at.Overlaps(at) {
			return fmt.Errorf("%s may still be in use by the %s on line %d; order them with wait-for, wait or finish",
				at.Object.Name, u.step.Verb, u.step.Pos.Line)
		}
	}
	if who.queue != nil {
		state.uses = slices.DeleteFunc(state.uses, func(u use) bool { return u.queue == who.queue && u.at == at && u.writes == writes })
		state.uses = append(state.uses, use{who.step, who.queue, who.clock[who.queue], at, writes})
	}
	return nil
}

// Complete reports whether the host knows that the op is over.
func (m *Model) Complete(op *command.Op) bool {
	return m.order.host[op.Queue] >= m.order.ops[op][op.Queue]
}

// Waits counts the host's waits. Between two of them, no op becomes complete.
func (m *Model) Waits() int64 { return m.order.waits }

// Busy reports whether an op may still be using the object.
func (m *Model) Busy(object *command.Object) bool {
	return slices.ContainsFunc(m.objects[object].uses, func(u use) bool { return !u.before(m.order.host) })
}
