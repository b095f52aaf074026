package driver

import (
	"errors"
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/record"
)

// operation is what stands behind a command.Op.
type operation struct {
	op     *command.Op
	source command.Command
	row    *record.Row
	queue  *device.Queue
	when   device.When
	events []device.Event
	// waitList is room for a short when.After.
	waitList [4]device.Event
	// start and end bound the host time.
	start, end int64
	// written is host memory whose guards are looked at when the op is over.
	written *hostBlock
	unmaps  *command.Object
	// early is set on a blocking write that returned before it was complete.
	retired, early bool
	// behindLag is set if such a write may have been ahead of it in its queue.
	behindLag bool
	// busy is when each event ran, or nil where the timestamps are not credible.
	busy []interval
}

// prepare does an op's bookkeeping, so that none falls inside its time.
func (e *Engine) prepare(c *command.Command, op *command.Op, events int64) (*operation, error) {
	if len(e.idle) == 0 {
		e.idle = append(e.idle, &operation{})
	}
	o := e.idle[len(e.idle)-1]
	e.idle = e.idle[:len(e.idle)-1]
	*o = operation{op: op, source: *c, row: e.recorder.Row(c), queue: e.queues[op.Queue], events: slices.Grow(o.events[:0], int(events))}
	o.when.After = o.waitList[:0]
	for _, earlier := range op.After {
		o.when.After = append(o.when.After, e.ops[earlier].last())
	}
	if e.ops[op], o.when.Blocking = o, op.Blocking; o.row != nil {
		e.inFlight++
	}
	e.unretired++
	err := e.catchUp(op.Queue)
	o.behindLag = e.lagMayBePending()
	return o, err
}

func (o *operation) last() device.Event { return o.events[len(o.events)-1] }

// submit takes an enqueue's results, and flushes unless it was blocking.
func (o *operation) submit(event device.Event, err error) error {
	if err != nil {
		return err
	}
	if o.events = append(o.events, event); !o.when.Blocking {
		err = o.queue.Flush()
	}
	o.end = now()
	return err
}

// await waits for a command of clplan's own, which no row shows.
func (e *Engine) await(event device.Event, err error) error {
	if err != nil {
		return err
	}
	e.lagPassed = true // catchUp has waited for it, or left it ahead of this command
	if err = e.context.Wait(event); err == nil {
		err = event.Outcome(true)
	}
	return errors.Join(err, event.Release())
}

func (e *Engine) wait(c *command.Command, w command.Wait) error {
	if w.Own {
		o := e.ops[w.Ops[0]]
		err := e.waitFor(o.events[len(o.events)-1:])
		o.end = now()
		return err
	}
	e.awaited = e.awaited[:0]
	for _, op := range w.Ops {
		e.awaited = append(e.awaited, e.ops[op].last())
		if e.ops[op] == e.lagging {
			e.lagPassed = true
		}
	}
	return e.timed(c, func() error { return e.waitFor(e.awaited) })
}

func (e *Engine) waitFor(events []device.Event) error {
	if e.Poll {
		return e.context.Poll(events...)
	}
	return e.context.Wait(events...)
}

func (e *Engine) settle(o *operation) {
	if o.retired = true; o.row != nil {
		e.inFlight--
	}
	e.unretired--
	delete(e.objects, o.unmaps)
}

func (e *Engine) retire(op *command.Op) error {
	o := e.ops[op]
	e.settle(o)
	for _, event := range o.events {
		if err := event.Outcome(op.Awaited && !op.Blocking && event == o.last()); err != nil {
			return err
		}
	}
	if o.written != nil {
		if err := o.written.intact(); err != nil {
			return err
		}
	}
	info := &e.Devices()[op.Queue.Device]
	limit := o.end - o.start
	if !op.Awaited {
		limit = now() - o.start
	}
	o.busy = credibleIntervals(o.events, info, limit)
	count := int64(len(o.events))
	sample := record.Sample{HostNS: (o.end - o.start) / count, DeviceNS: total(o.busy) / count, Early: o.early}
	sample.Moved = o.source.Row.MayNotMove && seenToMove(info, o.source.Row.Bytes, sample.DeviceNS)
	sample.NoRate = o.source.Interval.NoRate
	if o.behindLag && !o.early {
		e.passLag(op.Queue)
	}
	if o.behindLag && !o.early && o.source.Row.Bytes > 0 && o.source.Row.NoRate == "" {
		sample.NoRate = "it waits for a blocking write that returned before its data had arrived"
	}
	if sample.Moved || !o.source.Row.MayNotMove {
		e.countMoved(o.source.Row, count)
	}
	o.row.AddCaveat(o.source.Step, o.source.Interval.Caveat)
	o.row.Add(o.source.Step, sample)
	return nil
}

func (e *Engine) forget(op *command.Op) (err error) {
	o := e.ops[op]
	if delete(e.ops, op); o == e.lagging {
		return nil
	}
	for _, event := range o.events {
		err = errors.Join(err, event.Release())
	}
	e.idle = append(e.idle, o)
	return err
}
