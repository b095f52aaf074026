package driver

import (
	"errors"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
)

// laggingWrite is a blocking write that returned before its data had arrived, as older specifications allowed.
type laggingWrite struct {
	// value is its event's, or 0 if no write lags.
	value uintptr
	event device.Event
	queue *command.Queue
	// forgotten is set once the list has let go of the event, and passed once the host has waited for something behind it.
	forgotten, passed bool
}

// mayBePending reports whether a timed interval that starts now may hold the rest of the write.
func (l *laggingWrite) mayBePending() bool { return l.value != 0 && !l.passed }

// pass follows a wait for the end of a queue.
func (l *laggingWrite) pass(queue *command.Queue) {
	if l.queue == queue {
		l.passed = true
	}
}

func (l *laggingWrite) drop() (err error) {
	if l.forgotten {
		err = l.event.Release()
	}
	*l = laggingWrite{}
	return err
}

func (e *Engine) noteLag(h *call.Handle) (err error) {
	s := e.slot(h)
	event := s.op.events[0]
	s.op.early, err = event.Pending()
	if !s.op.early {
		return err
	}
	err = e.lag.drop()
	e.lag = laggingWrite{value: s.value, event: event, queue: s.op.op.Queue}
	return err
}

func (e *Engine) catchUp() error {
	if e.lag.value == 0 {
		return nil
	}
	return errors.Join(e.context.Wait(e.lag.event), e.lag.drop())
}
