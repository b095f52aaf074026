package model

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/command"
)

// EndsBefore reports whether one op is sure to have ended before another does. It also answers for ops that are
// complete, whose edges the graph has dropped. So it follows only the ops whose events have not been released.
func (m *Model) EndsBefore(first, second *command.Op) bool {
	start := m.order.ops[first]
	end := m.order.ops[second]
	if start == end || m.order.directlyBefore(start, end) {
		return true
	}
	reached := []*node{start}
	for _, n := range m.order.nodesInOrder() {
		precedes := func(earlier *node) bool { return m.order.directlyBefore(earlier, n) }
		if n.number > start.number && n.number <= end.number && slices.ContainsFunc(reached, precedes) {
			reached = append(reached, n)
		}
	}
	return slices.Contains(reached, end)
}

func (o *order) directlyBefore(first, second *node) bool {
	switch {
	case first.number >= second.number || second.queue == nil:
		return false
	case first.done && first.doneAt < second.number:
		return true
	case first.queue == second.queue && (second.followsQueue || first.isBarrier):
		return true
	}
	return slices.Contains(second.op.After, first.op)
}
