package lower

import "slices"

// InOverlap reports whether the step is inside an overlap.
func (s *Step) InOverlap() bool { return s.overlapping != nil }

// Overlap lowers the steps of the argument enqueued without waiting for them, then those of the argument
// meanwhile, and times the whole. If serial is set, it waits between the two.
func (s *Step) Overlap(enqueued, meanwhile string, serial bool) {
	s.AwaitWaitList()
	span := &overlapSpan{}
	first := len(s.batch)
	s.overlapping = span
	start := s.startSpan()
	s.runNodes(s.node.nested[enqueued], &timing{named: s.named})
	if serial {
		s.await(span.ops)
	}
	s.runNodes(s.node.nested[meanwhile], &timing{named: s.named, Awaited: true})
	s.await(span.ops)
	end := s.markInstant(false)
	s.overlapping = nil
	s.batch = slices.Insert(s.batch, first, span.preparations...)

	s.EmitReady()
	s.emitOverlapTime(start, end, span.ops)
}
