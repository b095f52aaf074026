package steps

import (
	"slices"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
)

const defaultQueue = "default"

var syncModes = []string{"wait", "none", "blocking"}

// timing is where and when a step runs: its queue, sync, id and wait-for.
type timing struct {
	named             *command.Queue // nil for the default queue
	awaited, blocking bool
	id                plan.Value
	waitList          []*command.Op
	lastOp            *command.Op
}

func (s *step) readTiming(outer *timing) {
	modifier := func(key string) plan.Value { return s.expanded(s.node.written.Field(key)) }
	s.awaited = true
	if outer != nil {
		s.named, s.awaited = outer.named, outer.awaited
	}
	if queue := modifier("queue"); !queue.IsNull() {
		s.named = s.namedQueue(queue)
	}
	if sync := modifier("sync"); !sync.IsNull() {
		mode := syncModes[s.choice(sync, "sync", syncModes)]
		s.awaited, s.blocking = mode != "none", mode == "blocking"
	}
	s.id, s.waitList = modifier("id"), s.events(modifier("wait-for"))
}

func (s *step) events(ids plan.Value) []*command.Op {
	var ops []*command.Op
	for _, id := range flattened(ids) {
		ops = append(ops, s.lookUp(eventName, id).op)
	}
	return ops
}

// namedQueue is nil for the default queue.
func (s *step) namedQueue(v plan.Value) *command.Queue {
	if v.IsNull() || v.String() == defaultQueue {
		return nil
	}
	return s.lookUp(queueName, v).queue
}

// queue is the step's queue.
func (s *step) queue() *command.Queue {
	if s.named != nil {
		return s.named
	}
	return s.ownQueue(command.Queue{Name: defaultQueue, Profiling: true})
}

// privateQueue carries clplan's own uploads and read-backs, which must not wait behind the plan's commands.
func (s *step) privateQueue() *command.Queue {
	private := command.Queue{Name: "private"}
	if s.named != nil {
		private.Device = s.named.Device
	}
	return s.ownQueue(private)
}

func (s *step) ownQueue(wanted command.Queue) *command.Queue {
	if at := slices.IndexFunc(s.ownQueues, func(q *command.Queue) bool { return *q == wanted }); at >= 0 {
		return s.ownQueues[at]
	}
	s.ownQueues = append(s.ownQueues, &wanted)
	s.prepare(command.CreateQueue{Queue: &wanted})
	return &wanted
}

// takeWaitList hands the wait list to the step's first command.
func (s *step) takeWaitList() []*command.Op {
	ops := s.waitList
	s.waitList = nil
	return ops
}

// newOp is an enqueue on the step's queue, with the step's sync.
func (s *step) newOp(canBlock bool) *command.Op {
	if s.blocking && !canBlock && !s.failed {
		s.refuse(s.node.written.Field("sync"), "only reads, writes, maps and SVM copies have a blocking flag; the default, wait, waits for any step")
	}
	return &command.Op{Queue: s.queue(), After: s.takeWaitList(), Awaited: s.awaited, Blocking: s.blocking}
}

// nameEvent gives the step's id to its last op. An id may be given again, and then moves on.
func (s *step) nameEvent() {
	if s.id.IsNull() || s.failed {
		return
	}
	if s.lastOp == nil {
		s.refuse(s.id, "this step enqueues nothing, so it has no event to name")
		return
	}
	d := definition{name: name{eventName, s.text(s.id)}, op: s.lastOp}
	// The op is the newest, and in an overlap the list may be long.
	for at, op := range slices.Backward(s.spent) {
		if op == d.op {
			s.spent = slices.Delete(s.spent, at, at+1)
			break
		}
	}
	if earlier := s.defined[d.name]; earlier != nil && earlier.op.Queue == nil {
		s.refuse(s.id, "%q names a user event, since line %d", d.text, earlier.line)
	} else if earlier != nil {
		s.spent, earlier.op = append(s.spent, earlier.op), d.op
	} else {
		s.define(d)
	}
}
