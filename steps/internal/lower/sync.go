package lower

import (
	"fmt"
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
)

// DefaultQueue is the name of the queue that needs no create-queue.
const DefaultQueue = "default"

var syncModes = []string{"wait", "none", "blocking", "enqueue"}

// timing is where and when a step runs: its queue, sync, id and wait-for.
type timing struct {
	named *command.Queue // nil for the default queue
	// Awaited is set unless the step has sync: none or enqueue, Blocking if it has sync: blocking, and skipsFlush if enqueue.
	Awaited, Blocking bool
	skipsFlush        bool
	id                plan.Value
	waitList          []*command.Op
	// LastOp is the latest enqueue that the step has submitted.
	LastOp *command.Op
}

// Events finds the ops of a list of ids.
func (s *Step) Events(ids plan.Value) []*command.Op {
	var ops []*command.Op
	for _, id := range Flatten(ids) {
		ops = append(ops, s.Event(id))
	}
	return ops
}

// namedQueue finds a queue by its name. It is nil for the default queue.
func (s *Step) namedQueue(v plan.Value) *command.Queue {
	if v.IsNull() || v.String() == DefaultQueue {
		return nil
	}
	queue := s.lookUp(QueueName, v).Queue
	if queue != nil && queue.OnDevice {
		s.Refuse(v, "%s is a device-side queue, which only a kernel can use, through get_default_queue()", queue.Name)
		return nil
	}
	return queue
}

// DeviceIndex is the number of the step's device in the context. Unlike Queue, it creates no queue.
func (s *Step) DeviceIndex() int {
	if s.named == nil {
		return 0
	}
	return s.named.Device
}

// Queue is the step's queue.
func (s *Step) Queue() *command.Queue {
	if s.named != nil {
		return s.named
	}
	return s.DefaultQueue()
}

// DefaultQueue is the queue that needs no create-queue.
func (s *Step) DefaultQueue() *command.Queue {
	return s.ownQueue(command.Queue{Name: DefaultQueue, Profiling: true})
}

// PrivateQueue carries clplan's own uploads and read-backs, which must not wait behind the plan's commands.
func (s *Step) PrivateQueue() *command.Queue {
	private := command.Queue{Name: "private"}
	if s.OnThread() {
		private.Name = fmt.Sprintf("private %d", s.threadNumber())
	}
	if s.named != nil {
		private.Device = s.named.Device
	}
	return s.ownQueue(private)
}

func (s *Step) ownQueue(wanted command.Queue) *command.Queue {
	if at := slices.IndexFunc(s.ownQueues, func(q *command.Queue) bool { return *q == wanted }); at >= 0 {
		return s.ownQueues[at]
	}
	if s.failed {
		return &wanted // the step makes no more calls, so it must not leave a queue to be used or released
	}
	s.ownQueues = append(s.ownQueues, &wanted)
	s.Prepare(command.CreateQueue{Queue: &wanted})
	return &wanted
}

// takeWaitList hands the wait list to the step's first command.
func (s *Step) takeWaitList() []*command.Op {
	ops := s.waitList
	s.waitList = nil
	return ops
}

// NewOp makes an enqueue on the step's queue, with the step's sync and wait list.
// canBlock says whether its OpenCL call has a blocking flag.
func (s *Step) NewOp(canBlock bool) *command.Op {
	if s.Blocking && !canBlock && !s.failed {
		s.Refuse(s.node.written.Field("sync"), "only reads, writes, maps and SVM copies have a blocking flag; the default, wait, waits for any step")
	}
	op := &command.Op{Queue: s.Queue(), After: s.takeWaitList(), Awaited: s.Awaited, Blocking: s.Blocking, SkipsFlush: s.skipsFlush}
	s.refuseUnflushedWait(op)
	return op
}

// refuseUnflushedWait refuses a wait for another queue's command that may never be submitted.
func (s *Step) refuseUnflushedWait(op *command.Op) {
	for _, earlier := range op.After {
		if !s.failed && earlier.Queue != op.Queue && s.Model.IsUnflushed(earlier) {
			s.Refuse(s.node.written.Field("wait-for"), "this may wait for ever, for a command that the queue %s has not flushed; add flush: %[1]s first", earlier.Queue.Name)
		}
	}
}

// nameEvent gives the step's id to its last op. An id may be given again, and then moves on.
func (s *Step) nameEvent() {
	if s.id.IsNull() || s.failed {
		return
	}
	if s.LastOp == nil {
		s.Refuse(s.id, "this step enqueues nothing, so it has no event to name")
		return
	}
	d := Definition{name: name{EventName, s.Text(s.id)}, Op: s.LastOp}
	// The op is the newest, and in an overlap the list may be long.
	for at, op := range slices.Backward(s.spent) {
		if op == d.Op {
			s.spent = slices.Delete(s.spent, at, at+1)
			break
		}
	}
	if earlier := s.defined[d.name]; earlier != nil && earlier.Op.Queue == nil {
		s.Refuse(s.id, "%q names a user event, since line %d", d.text, earlier.line)
	} else if earlier != nil {
		s.RequireOwnName(earlier, s.id)
		s.releaseReferences(earlier)
		s.spent = append(s.spent, earlier.Op)
		earlier.Op = d.Op
	} else {
		s.define(d)
	}
}

// Device is that of the step's queue.
func (s *Step) Device() *device.Info { return &s.Devices[s.Queue().Device] }

// HasWaitList reports whether the step has a wait-for that no command has taken yet.
func (s *Step) HasWaitList() bool { return s.waitList != nil }

// AwaitWaitList has the host wait for the step's wait-for, and adds the commands that are then ready.
func (s *Step) AwaitWaitList() {
	s.await(s.takeWaitList())
	s.EmitReady()
}
