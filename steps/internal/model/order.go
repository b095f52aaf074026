package model

import (
	"fmt"
	"slices"

	"github.com/clplan/clplan/steps/internal/command"
)

// node is an op or a user event in the graph of what happens before what. Only
// position in an in-order queue, wait lists, barriers and the host's waits order anything.
type node struct {
	step   *command.Step
	op     *command.Op    // nil for a user event
	queue  *command.Queue // nil for a user event
	number int64
	after  []*node
	// done is set once the host knows that it is over, and so is everything before it.
	done bool
	// doneAt is the number of the newest node when the host learned that.
	doneAt int64
	// A user event that is setByCallback is like an op: it is after the callback's event, and nothing else holds it back.
	isBarrier, setByCallback bool
	// blockedBy holds the user event that was last found to hold it back, if any.
	blockedBy []*node
	// unblocked is set once no user event holds it back, which is then so for good.
	unblocked bool
	// followsQueue is set if it starts after everything before it in its queue.
	followsQueue bool
	// follower was last found to start after it. The next search can stop there.
	follower *node
	visited  int64
	// ends is the mapping that it unmaps, if the CPU could go on using that.
	ends *command.Object
}

// queueState is what a queue's next op must follow, and what a barrier would.
type queueState struct {
	last *node
	open []*node
	// fence is the newest op that follows everything before it in the queue.
	fence *node
	// flushedUpTo is the number of the newest node when the queue was last flushed.
	flushedUpTo int64
}

type order struct {
	queues map[*command.Queue]*queueState
	ops    map[*command.Op]*node
	// awaitedUserEvents lists the user events that a command was made to wait for.
	awaitedUserEvents []*node
	// pending counts the ops that are not done. completed lists those done since TakeCompleted.
	pending   int
	completed []*command.Op
	// indexes are kept for the allocations that have many pending uses.
	indexes                map[*state]*useIndex
	count, waits, searches int64
}

func isDone(n *node) bool { return n == nil || n.done }

// trimDone drops the finished nodes from the end of a list.
func trimDone(nodes []*node) []*node {
	for len(nodes) > 0 && nodes[len(nodes)-1].done {
		nodes = nodes[:len(nodes)-1]
	}
	return nodes
}

// blockingEvent is a user event that still holds the node back, or nil.
func (n *node) blockingEvent() *node {
	if n.done || n.unblocked {
		return nil
	}
	if len(n.blockedBy) > 0 && !n.blockedBy[0].done && !n.blockedBy[0].setByCallback {
		return n.blockedBy[0]
	}
	// The wait list comes last, and holds the events that are likely to be set last.
	for _, earlier := range slices.Backward(n.after) {
		if blockingEvent := earlier.blockingEvent(); blockingEvent != nil {
			n.blockedBy = append(n.blockedBy[:0], blockingEvent)
			return blockingEvent
		}
	}
	n.unblocked = true
	return nil
}

func (o *order) add(step *command.Step, queue *command.Queue, after []*node) *node {
	o.count++
	n := &node{step: step, queue: queue, number: o.count, after: slices.DeleteFunc(after, isDone)}
	for _, earlier := range n.after {
		if earlier.queue == nil {
			o.awaitedUserEvents = append(trimDone(o.awaitedUserEvents), earlier)
		}
	}
	return n
}

func (o *order) queueState(queue *command.Queue) *queueState {
	if o.queues[queue] == nil {
		o.queues[queue] = &queueState{}
	}
	return o.queues[queue]
}

// enqueue adds an op to its queue.
func (o *order) enqueue(step *command.Step, op *command.Op, isBarrier bool) *node {
	followsAll := (isBarrier || op.IsMarker) && len(op.After) == 0
	l := o.queueState(op.Queue)
	after := []*node{l.last}
	for _, earlier := range op.After {
		after = append(after, o.ops[earlier])
	}
	if followsAll {
		after = append(after, l.open...)
		l.open = nil
	}
	n := o.add(step, op.Queue, after)
	n.op = op
	n.isBarrier = isBarrier
	n.followsQueue = !op.Queue.OutOfOrder || followsAll
	if n.followsQueue {
		l.fence = n
	}
	o.pending++
	switch {
	case isBarrier || !op.Queue.OutOfOrder:
		l.last = n
	case len(l.open) == cap(l.open):
		l.open = append(slices.DeleteFunc(l.open, isDone), n)
	default:
		l.open = append(l.open, n)
	}
	o.ops[op] = n
	return n
}

// await has the host wait for nodes, unless it would wait for ever.
func (o *order) await(nodes ...*node) error {
	o.waits++
	for _, n := range nodes {
		if !isDone(n) && n.blockingEvent() != nil {
			return fmt.Errorf("this would wait for ever, behind the user event from line %d; set that first, or give the step sync: none", n.blockingEvent().step.Pos.Line)
		}
	}
	for stack := slices.Clone(nodes); len(stack) > 0; {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if isDone(n) {
			continue
		}
		stack = append(stack, n.after...)
		n.after = nil
		n.follower = nil
		n.done = true
		n.doneAt = o.count
		o.pending--
		o.completed = append(o.completed, n.op)
	}
	if o.pending == 0 {
		o.indexes = nil
	}
	return nil
}

// before reports whether first is sure to be over when second starts. A nil second is the host.
func (o *order) before(first, second *node) bool {
	switch {
	case isDone(first) || first == second:
		return true
	case second == nil:
		return false
	}
	o.searches++
	for stack := []*node{second}; len(stack) > 0; {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if n == first || n == first.follower || n.queue == first.queue && n.followsQueue && n.number > first.number {
			first.follower = second
			return true
		}
		if n.number > first.number && n.visited != o.searches {
			stack = append(stack, n.after...)
			n.visited = o.searches
		}
	}
	return false
}

// Complete reports whether the host knows that the op is over.
func (m *Model) Complete(op *command.Op) bool { return isDone(m.order.ops[op]) }

// BlockedByUserEvent reports whether an unset user event holds the op back, or is the op.
func (m *Model) BlockedByUserEvent(op *command.Op) bool {
	return !m.Complete(op) && m.order.ops[op].blockingEvent() != nil
}

// HasBlockedCommands reports whether any command waits for an unset user event.
func (m *Model) HasBlockedCommands() bool {
	m.order.awaitedUserEvents = trimDone(m.order.awaitedUserEvents)
	return len(m.order.awaitedUserEvents) > 0
}

// Pending counts the ops that the host does not know to be over.
func (m *Model) Pending() int { return m.order.pending }

// PendingOn is one of a queue's pending ops, or nil.
func (m *Model) PendingOn(queue *command.Queue) *command.Op {
	if queue.OnDevice {
		return m.pendingOnDevice(queue.Device)
	}
	l := m.order.queueState(queue)
	l.open = trimDone(l.open)
	if len(l.open) > 0 {
		return l.open[len(l.open)-1].op
	}
	if !isDone(l.last) {
		return l.last.op
	}
	return nil
}

// WouldWait reports whether an op that is about to be enqueued must wait for a pending one.
func (m *Model) WouldWait(op *command.Op) bool {
	isPending := func(earlier *command.Op) bool { return !m.Complete(earlier) }
	return !isDone(m.order.queueState(op.Queue).last) || slices.ContainsFunc(op.After, isPending)
}

// TakeCompleted lists the ops that have become complete since it was last called.
func (m *Model) TakeCompleted() []*command.Op {
	completed := m.order.completed
	m.order.completed = nil
	return completed
}
