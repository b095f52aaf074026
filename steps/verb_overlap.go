package steps

import "slices"

var overlap = verb{
	name:    "overlap",
	summary: "Enqueues some steps, runs others meanwhile, and waits for both. The report says how much time that hid.",
	args: []arg{
		{name: "device", doc: "Steps to enqueue. Their `sync` is `none` unless they say otherwise.", steps: true, required: true},
		{name: "host", doc: "Steps to run meanwhile.", steps: true},
		{name: "serial", doc: "With `true`, `host` runs after `device` is complete, for comparison."},
	},
	lower: func(s *step) {
		serial := s.boolean(s.expanded(s.arg("serial")), false)
		if s.overlapping != nil {
			s.refuseStep("an overlap cannot hold another")
		}
		if !s.awaited || s.blocking {
			s.refuseStep("an overlap waits for its steps, so it takes no sync")
		}
		if s.failed {
			return
		}
		s.await(s.takeWaitList())
		s.settle()

		span, first := &overlapSpan{}, len(s.batch)
		s.overlapping = span
		start := s.startSpan()
		s.runNodes(s.node.nested["device"], &timing{named: s.named})
		if serial {
			s.await(span.ops)
		}
		s.runNodes(s.node.nested["host"], &timing{named: s.named, awaited: true})
		s.await(span.ops)
		end := s.mark(false)
		s.overlapping = nil
		s.batch = slices.Insert(s.batch, first, span.preparations...)

		s.settle()
		s.emitOverlapTime(start, end, span.ops)
	},
}
