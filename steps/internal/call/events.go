package call

import (
	"strconv"

	"github.com/clplan/clplan/steps/internal/command"
)

// pendingOp is an op whose event has not been released.
type pendingOp struct {
	event *Handle
	// writes is host memory whose guards are checked when the op is over, and unmaps is the mapping that it ends.
	writes, unmaps *Handle
	// callbacks are the numbers of those on its event.
	callbacks          []int
	releasedByCallback bool
}

func (l *Lowerer) createQueue(queue *command.Queue) {
	var properties []Constant
	if queue.Profiling && l.devices[queue.Device].Profiles() {
		properties = append(properties, Constant{"CL_QUEUE_PROFILING_ENABLE", 2})
	}
	if queue.OutOfOrder {
		properties = append(properties, Constant{"CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE", 1})
	}
	c := newCall("clCreateCommandQueue", Context{}, Device(queue.Device), mask(properties), Status{})
	if queue.OnDevice {
		c = deviceQueueCall(Device(queue.Device), properties)
	}
	c.Makes = l.newHandle(Queue, queue.Name)
	if l.invoke(c) {
		l.queues[queue] = c.Makes
	} else {
		l.releaseNow(c.Makes)
	}
}

func (l *Lowerer) events(ops []*command.Op) Handles {
	events := make(Handles, len(ops))
	for i, op := range ops {
		events[i] = l.ops[op].event
	}
	return events
}

// onQueue completes an enqueue: the queue goes before its arguments, and the wait list and the event after them.
// A function that returns a pointer takes its status last.
func onQueue(c Call, queue *Handle, after Handles, event *Handle) Call {
	args := make([]Arg, 0, len(c.Args)+5)
	args = append(args, queue)
	args = append(args, c.Args...)
	args = append(args, Number(len(after)), after, PointerTo{event})
	if c.Makes != nil {
		args = append(args, Status{})
	}
	c.Args = args
	return c
}

// enqueue adds an op's call, which onQueue completes. It returns nil if the call does not take effect.
func (l *Lowerer) enqueue(op *command.Op, c Call) *pendingOp { return l.enqueueTimes(op, c, 1) }

func (l *Lowerer) enqueueTimes(op *command.Op, c Call, times int64) *pendingOp {
	l.catchUp(op.Queue)
	queue := l.queues[op.Queue]
	event := l.newHandle(Event, "")
	after := l.events(op.After)
	action := Enqueue{Call: onQueue(c, queue, after, event), Event: event, Op: op, Repeats: times - 1, LateChecks: l.lateChecks(op)}
	if times > 1 {
		if op.Queue.OutOfOrder {
			after = Handles{event} // side by side, the repeats would race
		}
		action.Repeat = new(onQueue(c, queue, after, event))
	}
	if !op.Blocking && op.IsFlushed() {
		action.Flush = new(newCall("clFlush", queue))
	}
	l.add(action)
	if !l.takesEffect() {
		l.add(Invoke{Call: WaitFor(event)})
		l.add(ReleaseEvent{Call: Release(event)})
		l.dropHandle(event)
		return nil
	}
	l.unretired++
	l.ops[op] = &pendingOp{event: event}
	return l.ops[op]
}

// await adds an enqueue of clplan's own, which is waited for at once.
func (l *Lowerer) await(queue *Handle, c Call) {
	event := l.newHandle(Event, "")
	l.add(Await{Call: onQueue(c, queue, nil, event), Event: event})
	l.dropHandle(event)
}

// WaitFor is the call that waits for events.
func WaitFor(events ...*Handle) Call {
	return newCall("clWaitForEvents", Number(len(events)), Handles(events))
}

func (l *Lowerer) wait(w command.Wait) {
	if l.waitForFailure(w) {
		return
	}
	events := l.events(w.Ops)
	l.add(Wait{Call: WaitFor(events...), Events: events, Own: w.Own})
	l.takesEffect()
}

func (l *Lowerer) retire(op *command.Op) {
	pending := l.ops[op]
	l.unretired--
	l.add(l.retireAction(op))
	if pending.writes != nil {
		l.add(CheckGuards{Memory: pending.writes})
	}
	if pending.unmaps != nil {
		delete(l.objects, pending.unmaps.Object)
		l.dropHandle(pending.unmaps)
	}
}

func (l *Lowerer) forget(op *command.Op) {
	event := l.ops[op].event
	l.noteFate(op)
	if !l.ops[op].releasedByCallback {
		l.add(ReleaseEvent{Call: Release(event)})
	}
	delete(l.ops, op)
	l.dropHandle(event)
}

func (l *Lowerer) createEvent(op *command.Op) {
	c := newCall("clCreateUserEvent", Context{}, Status{})
	c.Makes = l.newHandle(Event, "")
	if !l.invoke(c) {
		l.releaseNow(c.Makes)
		return
	}
	l.ops[op] = &pendingOp{event: c.Makes}
	l.unset = append(l.unset, c.Makes)
}

func setCall(event *Handle, status int32) Call {
	value := complete
	if status != command.Complete {
		value = Constant{strconv.Itoa(int(status)), uint64(status)}
	}
	c := newCall("clSetUserEventStatus", event, value)
	c.Sets = event
	return c
}

func (l *Lowerer) setEvent(set command.SetEvent) {
	event := l.ops[set.Op].event
	if l.invoke(setCall(event, set.Status)) {
		l.noteTermination(set)
		l.noteSet(event)
	}
}

// noteLag follows a blocking write. Older specifications let it return as soon as its
// source is free, so whatever relies on the data's arrival has to wait for that.
func (l *Lowerer) noteLag(op *command.Op) {
	l.add(NoteLag{Event: l.ops[op].event})
	l.lagging = op.Queue
	if len(op.After) > 0 || l.unretired > 1 {
		l.catchUp(nil) // the plan takes the commands before it to be over too
	}
}

// catchUp waits for a lagging write, unless the next command lies behind it in its queue.
func (l *Lowerer) catchUp(next *command.Queue) {
	if l.lagging == nil || l.lagging == next && !next.OutOfOrder {
		return
	}
	l.lagging = nil
	l.list = append(l.list, Instruction{l.current, Always, CatchUp{}})
}
