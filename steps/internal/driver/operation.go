package driver

import (
	"errors"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/record"
)

// operation is what stands behind a command.Op.
type operation struct {
	source command.Command
	row    *record.Row
	queue  *device.Queue
	after  []device.Event
	events []device.Event
	// start and end bound the host time.
	start, end int64
	// written is host memory whose guards are looked at when the op is over.
	written *hostBlock
	retired bool
	// busy is when each event ran, or nil where the timestamps are not credible.
	busy []interval
}

// prepare does an op's bookkeeping, so that none falls inside its time.
func (e *Engine) prepare(c *command.Command, op *command.Op, events int64) *operation {
	o := &operation{source: *c, row: e.recorder.Row(c), queue: e.queues[op.Queue], events: make([]device.Event, 0, events)}
	for _, earlier := range op.After {
		o.after = append(o.after, e.ops[earlier].last())
	}
	if e.ops[op] = o; o.row != nil {
		e.inFlight++
	}
	return o
}

func (o *operation) last() device.Event { return o.events[len(o.events)-1] }

// submit takes an enqueue's results and flushes.
func (o *operation) submit(event device.Event, err error) error {
	if err != nil {
		return err
	}
	o.events = append(o.events, event)
	err = o.queue.Flush()
	o.end = now()
	return err
}

// await waits for a command of clplan's own, which no row shows.
func await(event device.Event, err error) error {
	if err != nil {
		return err
	}
	if err = device.Wait(event); err == nil {
		err = event.Outcome(true)
	}
	return errors.Join(err, event.Release())
}

func (e *Engine) wait(c *command.Command, w command.Wait) error {
	if w.Own {
		o := e.ops[w.Ops[0]]
		err := device.Wait(o.last())
		o.end = now()
		return err
	}
	events := make([]device.Event, len(w.Ops))
	for i, op := range w.Ops {
		events[i] = e.ops[op].last()
	}
	return e.timed(c, func() error { return device.Wait(events...) })
}

func (e *Engine) retire(op *command.Op) error {
	o := e.ops[op]
	if o.retired = true; o.row != nil {
		e.inFlight--
	}
	for _, event := range o.events {
		if err := event.Outcome(op.Awaited && event == o.last()); err != nil {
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
	sample := record.Sample{HostNS: (o.end - o.start) / count, DeviceNS: total(o.busy) / count}
	sample.Moved = o.source.Row.MayNotMove && seenToMove(info, o.source.Row.Bytes, sample.DeviceNS)
	o.row.Add(o.source.Step, sample)
	return nil
}

func (e *Engine) forget(op *command.Op) (err error) {
	for _, event := range e.ops[op].events {
		err = errors.Join(err, event.Release())
	}
	delete(e.ops, op)
	return err
}
