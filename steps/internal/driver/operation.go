package driver

import (
	"cmp"
	"errors"
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/record"
)

// operation is what is known of an enqueued op. A slot keeps one for its next event, so that a loop allocates none.
type operation struct {
	op     *command.Op
	source command.Command
	row    *record.Row
	// events has one for each time that the call was made.
	events []device.Event
	// start and end bound the host time.
	start, end int64
	// running is set until the op is retired.
	running bool
	// early is set on a blocking write that returned before it was complete,
	// and behindLag on an op that such a write may have been ahead of.
	early, behindLag bool
	// busy is when each event ran, or empty where the timestamps are not credible.
	busy []interval
	// lateChecks are those of the Enqueue. gated is set if a user event was unset at that time.
	lateChecks call.LateChecks
	gated      bool
}

func (e *Engine) invoke(a *call.Invoke) error {
	var row *record.Row
	if a.Timed {
		row = e.recorder.Row(e.current)
	}
	e.reset()
	f, err := e.prepare(&a.Call)
	if err != nil {
		return err
	}
	start := now()
	err = e.makeFrame(&a.Call, f)
	took := now() - start
	if a.Excuse != nil && isStatus(err, a.Excused) {
		return cmp.Or(e.do(a.Excuse), err)
	}
	if err != nil {
		return e.explainArgument(err, &a.Call)
	}
	row.Add(e.current.Step, record.Sample{HostNS: took})
	e.noteOrdering(&a.Call)
	return nil
}

// noteOrdering follows the calls that make or set a user event, or finish a queue.
func (e *Engine) noteOrdering(made *call.Call) {
	if finish, ok := e.current.Action.(command.Finish); ok {
		e.lag.pass(finish.Queue)
	}
	if made.Makes != nil && made.Makes.Type == call.Event {
		s := e.slot(made.Makes)
		s.op = &operation{events: []device.Event{device.EventOf(s.value, made.Function, false)}}
		s.unset = true
		e.unset++
	}
	if made.Sets != nil && e.slot(made.Sets).unset {
		e.slot(made.Sets).unset = false
		e.unset--
	}
}

// enqueue does its bookkeeping first, so that none falls inside the op's time.
func (e *Engine) enqueue(a *call.Enqueue) error {
	s := e.slot(a.Event)
	if s.op == nil {
		s.op = &operation{}
	}
	o := s.op
	*o = operation{
		op: a.Op, source: *e.current, row: e.recorder.Row(e.current),
		events: slices.Grow(o.events[:0], int(a.Repeats+1)), busy: o.busy[:0], behindLag: e.lag.mayBePending(),
		lateChecks: a.LateChecks, gated: e.HasUnsetUserEvent(),
	}
	profiled := a.Op.Queue.Profiling && e.Devices()[a.Op.Queue.Device].Profiles()
	e.reset()
	first, err := e.prepare(&a.Call)
	if err != nil {
		return err
	}
	var flush frame
	if a.Flush != nil {
		flush, _ = e.prepare(a.Flush) // every library has it
	}
	o.start = now()
	e.enqueuedAt = o.start
	event, err := e.makeEnqueue(&a.Call, first, a.Event, profiled)
	if err != nil {
		return err
	}
	o.events = append(o.events, event)
	e.setRunning(o, true)
	for range a.Repeats {
		if err := e.repeat(a, o, profiled); err != nil {
			return err
		}
	}
	if a.Flush != nil {
		err = e.makeFrame(a.Flush, flush)
	}
	o.end = now()
	return err
}

// repeat prepares its call only now, since it may wait for the event before it.
func (e *Engine) repeat(a *call.Enqueue, o *operation, profiled bool) error {
	used := e.used
	words := len(e.words)
	f, _ := e.prepare(a.Repeat) // the first call has found the function
	event, err := e.makeEnqueue(a.Repeat, f, a.Event, profiled)
	if err == nil {
		o.events = append(o.events, event)
	}
	if e.outgrown == nil {
		e.used = used
	}
	e.words = e.words[:words]
	return err
}

// makeEnqueue makes a call that gives an event. If it gives none, the handle keeps the one that it had.
func (e *Engine) makeEnqueue(made *call.Call, f frame, h *call.Handle, profiled bool) (device.Event, error) {
	s := e.slot(h)
	previous := s.value
	s.value = 0
	err := e.makeFrame(made, f)
	if err == nil && s.value == 0 {
		err = &device.Violation{What: made.Function + " reported success but gave no event"}
	}
	if err != nil {
		s.value = previous
		return device.Event{}, err
	}
	s.handle = h
	return device.EventOf(s.value, made.Function, profiled), nil
}

func (e *Engine) setRunning(o *operation, running bool) {
	switch {
	case o.running == running || o.row == nil:
	case running:
		e.inFlight++
	default:
		e.inFlight--
	}
	o.running = running
}

// await makes a call of clplan's own, which no row shows.
func (e *Engine) await(a *call.Await) error {
	e.reset()
	f, err := e.prepare(&a.Call)
	if err != nil {
		return err
	}
	event, err := e.makeEnqueue(&a.Call, f, a.Event, false)
	if err != nil {
		return err
	}
	e.slot(a.Event).handle = nil
	e.lag.passed = true // a CatchUp has waited for it, or left it ahead of this command
	err = e.context.Wait(event)
	if err == nil {
		err = event.Outcome(true)
	}
	return errors.Join(err, event.Release())
}

func (e *Engine) wait(a *call.Wait) error {
	e.awaited = e.awaited[:0]
	// Asking for a status flushes nothing, so it might go on for ever.
	polls := e.Poll
	for _, h := range a.Events {
		s := e.slot(h)
		e.awaited = append(e.awaited, s.op.events[len(s.op.events)-1])
		polls = polls && (s.op.op == nil || s.op.op.IsFlushed())
		if s.value == e.lag.value {
			e.lag.passed = true
		}
	}
	waitFor := e.context.Wait
	if polls {
		waitFor = e.context.Poll
	}
	if a.Own {
		err := waitFor(e.awaited...)
		e.slot(a.Events[0]).op.end = now()
		return err
	}
	row := e.recorder.Row(e.current)
	start := now()
	err := waitFor(e.awaited...)
	if took := now() - start; err == nil {
		row.Add(e.current.Step, record.Sample{HostNS: took})
	}
	return err
}

func (e *Engine) retire(a call.Retire) error {
	o := e.slot(a.Event).op
	e.setRunning(o, false)
	for i, event := range o.events {
		if err := event.Outcome(a.WaitedFor && i == len(o.events)-1); err != nil {
			return err
		}
	}
	info := &e.Devices()[o.op.Queue.Device]
	longest := o.end - o.start
	if !o.op.Awaited {
		longest = now() - o.start
	}
	o.busy = credibleIntervals(o.busy, o.events, info, longest)
	count := int64(len(o.events))
	wanted := o.source.Row
	sample := record.Sample{HostNS: (o.end - o.start) / count, DeviceNS: total(o.busy) / count, NoRate: o.source.Interval.NoRate}
	sample.Moved = wanted.MayNotMove && seenToMove(info, wanted.Bytes, sample.DeviceNS)
	switch {
	case o.early:
		sample.NoRate = "the blocking write returned before its data had arrived"
	case o.behindLag:
		e.lag.pass(o.op.Queue)
		if wanted.Bytes > 0 && wanted.NoRate == "" {
			sample.NoRate = "it waits for a blocking write that returned before its data had arrived"
		}
	}
	if sample.Moved || !wanted.MayNotMove {
		e.countMoved(wanted, count)
	}
	o.row.AddCaveat(o.source.Step, o.source.Interval.Caveat)
	o.row.Add(o.source.Step, sample)
	return nil
}

// forget releases an op's events. That of a lagging write is kept until it has been waited for.
func (e *Engine) forget(release *call.Call) (err error) {
	s := e.slot(release.Ends)
	e.setRunning(s.op, false)
	for _, earlier := range s.op.events[:len(s.op.events)-1] {
		err = errors.Join(err, earlier.Release())
	}
	s.handle = nil
	if s.value == e.lag.value {
		e.lag.forgotten = true
		return err
	}
	return errors.Join(err, e.makeCall(release))
}
