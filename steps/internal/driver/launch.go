package driver

import (
	"fmt"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/diagnose"
	"github.com/clplan/clplan/steps/internal/kernels"
)

func (e *Engine) launch(c *command.Command, l command.Launch) error {
	k, err := e.programs.kernel(e.context, l.Kernel)
	if err != nil {
		return err
	}
	if !l.Bundled {
		if err := e.measureLocalMemory(k, l); err != nil {
			return err
		}
	}
	if !l.Bundled && expectsSuccess(c) {
		if err := k.judgeArguments(l); err != nil {
			return err
		}
	}
	withinLimits := !l.Bundled && c.Attempt == nil
	if withinLimits {
		if err := e.requireRoomForParameters(k, l); err != nil {
			return err
		}
	}
	for i, arg := range l.Args {
		if err := e.setArgument(k, i, arg); isStatus(err, invalidArgSize) && !l.Bundled && c.Attempt == nil {
			return e.explainArgSize(err, l, i, k.parameters[i].Type)
		} else if err != nil {
			return err
		}
	}
	if withinLimits {
		if err := e.requireLocalMemory(k, l); err != nil {
			return err
		}
	}
	if l.MayRequireGroup {
		if l.Range, err = e.withRequiredGroup(k, l); err != nil {
			return err
		}
	}
	if l.Shrink || c.Attempt == nil {
		if l.Range, err = e.fitRange(k, l); err != nil {
			return err
		}
	}
	o, err := e.prepare(c, l.Op, l.Times)
	if err != nil {
		return err
	}
	o.start = now()
	for range l.Times - 1 {
		event, err := o.queue.Launch(k.Kernel, l.Range, o.when)
		if err != nil {
			return err
		}
		// Side by side, the launches would race.
		if o.events = append(o.events, event); l.Op.Queue.OutOfOrder {
			o.when.After = o.events[len(o.events)-1:]
		}
	}
	err = o.submit(o.queue.Launch(k.Kernel, l.Range, o.when))
	if err != nil && withinLimits {
		return e.explainOutOfResources(err, k, l)
	}
	return err
}

func (e *Engine) setArgument(k *kernel, index int, arg command.Arg) error {
	switch {
	case arg.Object != nil:
		return k.SetMemory(index, e.objects[arg.Object].memory)
	case arg.Value != nil:
		return k.SetBytes(index, arg.Value)
	case arg.IsLocal:
		return k.SetLocal(index, arg.Local)
	case arg.Sampler == nil:
		return k.SetMemory(index, device.Memory{})
	}
	sampler, made := e.samplers[*arg.Sampler]
	if !made {
		var err error
		if sampler, err = e.context.CreateSampler(*arg.Sampler); err != nil {
			return err
		}
		e.samplers[*arg.Sampler] = sampler
	}
	return k.SetSampler(index, sampler)
}

// fitRange halves clplan's own work-groups until they fit. The plan's own are a skip if they do not.
func (e *Engine) fitRange(k *kernel, l command.Launch) (device.Range, error) {
	r := l.Range
	if r.Local == [3]int64{} {
		return r, nil
	}
	most, err := k.MaxGroupSize(e.queues[l.Op.Queue])
	if err != nil {
		return r, err
	}
	for axis, limit := range e.Devices()[l.Op.Queue.Device].Properties.Lists["max_work_item_sizes"][:3] {
		for l.Shrink && r.Local[axis] > max(limit, 1) {
			r.Local[axis] /= 2
		}
		if r.Local[axis] > limit {
			return r, &command.Skip{Reason: fmt.Sprintf("work-groups may be at most %d long on axis %d", limit, axis)}
		}
	}
	size := func() int64 { return r.Local[0] * r.Local[1] * r.Local[2] }
	for l.Shrink && size() > max(most, 1) {
		if r.Local[1] > 1 {
			r.Local[1] /= 2
		} else {
			r.Local[0] /= 2
		}
	}
	if size() > most {
		return r, &command.Skip{Reason: fmt.Sprintf("the device runs this kernel in work-groups of at most %d, not %d", most, size())}
	}
	return r, nil
}

func (e *Engine) tally(c *command.Command, t command.Tally) error {
	var result kernels.Result
	err := e.inBands(t.Queue, t.Result.Whole(), func(b band) error {
		clear(b.rows.Bytes)
		if err := e.await(e.queues[t.Queue].Read(e.objects[t.Result].memory, b.box, b.rows, atOnce)); err != nil {
			return err
		}
		result = kernels.ReadResult(b.rows.Bytes)
		return b.host.intact()
	})
	if err != nil {
		return err
	}
	t.Want.Check.Right = diagnose.KernelPassed(t, result)
	e.recorder.Row(c).Check(c.Step, t.Want.Check.Right, func() report.Finding {
		// The kernel keeps one wrong element, and tracing needs many.
		again := check.New(t.Want.Want, diagnose.Layout(t.Want))
		if !result.Mismatch || !t.Unchanged || e.readBack(command.Check{At: t.Want.Check.At, Want: t.Want, Queue: t.Queue}, again) != nil {
			again = nil
		}
		return diagnose.Kernel(t, result, again)
	})
	return nil
}
