package model

import "github.com/clplan/clplan/steps/internal/command"

// noteFlush follows the commands that flush a queue. It comes before the command's own op is enqueued.
// A wait is not counted, since a driver may return at once from one for a command that is complete.
func (m *Model) noteFlush(action command.Action) {
	op := command.OpOf(action)
	if flush, ok := action.(command.Flush); ok {
		m.order.queueState(flush.Queue).flushedUpTo = m.order.count
	} else if op != nil && op.IsFlushed() {
		m.order.queueState(op.Queue).flushedUpTo = m.order.count
	}
}

// IsUnflushed reports whether an op may never start, because nothing has flushed its queue.
func (m *Model) IsUnflushed(op *command.Op) bool {
	if m.Complete(op) || op.IsFlushed() {
		return false
	}
	// A queue that has been released, and so flushed, has no state.
	queue := m.order.queues[op.Queue]
	return queue != nil && m.order.ops[op].number > queue.flushedUpTo
}
