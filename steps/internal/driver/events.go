package driver

import (
	"errors"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
)

func (e *Engine) barrier(c *command.Command, op *command.Op) error {
	o, err := e.prepare(c, op, 1)
	if err != nil {
		return err
	}
	o.start = now()
	return o.submit(o.queue.Barrier(o.when))
}

func (e *Engine) createEvent(c *command.Command, op *command.Op) error {
	return e.timed(c, func() error {
		event, err := e.context.CreateUserEvent()
		if err == nil {
			e.ops[op], e.unset[op] = &operation{op: op, events: []device.Event{event}, retired: true}, true
		}
		return err
	})
}

func (e *Engine) setEvent(c *command.Command, op *command.Op) error {
	delete(e.unset, op)
	err := e.timed(c, e.ops[op].last().Set)
	for len(e.unset) == 0 && len(e.held) > 0 {
		err, e.held = errors.Join(err, e.held[0]()), e.held[1:]
	}
	return err
}

// whenUngated puts off a release of clplan's own, which is undefined while a command waits for an unset user event.
func (e *Engine) whenUngated(release func() error) error {
	if len(e.unset) == 0 {
		return release()
	}
	e.held = append(e.held, release)
	return nil
}

// noteLag follows a blocking write. Older specifications let it return as soon as its
// source is free, so what relies on the data's arrival has to wait for that.
func (e *Engine) noteLag(o *operation) (err error) {
	if o.early, err = o.last().Pending(); !o.early {
		return err
	}
	err, e.lagging = e.dropLag(), o
	e.lagPassed = false
	if len(o.op.After) > 0 || e.unretired > 1 {
		return errors.Join(err, e.catchUp(nil)) // the plan takes the commands before it to be over too
	}
	return err
}

// lagMayBePending reports whether a timed interval that starts now may hold the rest of a blocking write.
func (e *Engine) lagMayBePending() bool { return e.lagging != nil && !e.lagPassed }

// passLag follows a wait for the end of a queue.
func (e *Engine) passLag(queue *command.Queue) {
	if e.lagging != nil && e.lagging.op.Queue == queue {
		e.lagPassed = true
	}
}

// catchUp waits for a lagging write, unless the next command lies behind it in its queue.
func (e *Engine) catchUp(next *command.Queue) error {
	if e.lagging == nil || e.lagging.op.Queue == next && !next.OutOfOrder {
		return nil
	}
	return errors.Join(e.context.Wait(e.lagging.last()), e.dropLag())
}

func (e *Engine) dropLag() error {
	o := e.lagging
	if e.lagging = nil; o == nil || e.ops[o.op] != nil {
		return nil
	}
	return o.last().Release()
}
