package verbs

import (
	"slices"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// executionStatuses are in the order of their numbers.
var executionStatuses = []string{"COMPLETE", "RUNNING", "SUBMITTED", "QUEUED"}

var callback = lower.Verb{
	Verb: syntax.Verb{
		Name:    "callback",
		Summary: "Registers a callback on an event, or on the destruction of a buffer or an image. It must be called exactly once by the end of the case, and not early. See [Events](events.md#callbacks).",
		Args: []syntax.Arg{
			{Name: "on", Role: syntax.Uses, Required: true, Doc: "A step's id, a user event, a buffer or an image."},
			{Name: "status", Role: syntax.Option, Choices: executionStatuses[:command.Queued], Doc: "For an event: `COMPLETE` (default), `RUNNING` or `SUBMITTED`."},
			{Name: "do", Role: syntax.Steps, Doc: "`set-event` and `release` steps that the callback makes itself, when its event is `COMPLETE`."},
		},
	},
	Lower: lowerCallback,
}

func lowerCallback(s *lower.Step) {
	on := s.Expand(s.Arg("on"))
	status := s.Expand(s.Arg("status"))
	s.ExtendLabel("on " + on.String())
	d := s.LookUpAny(on)
	c := &command.Callback{Op: d.Op, Object: d.Object, Timeout: s.Timeout}
	if !status.IsNull() {
		c.Status = int32(s.Choice(status, "status", executionStatuses, "CL_"))
	}
	switch {
	case s.Failed():
		return
	case d.Op == nil && !isMemObject(d.Object):
		s.Refuse(on, "only an event, a buffer or an image can have a callback")
	case d.Op == nil:
		s.RefuseUnused("status", false, "an object's callback is called when it is destroyed")
	case c.Status == command.Queued:
		s.RefuseAs(command.BadStatus, status, "no callback can be registered for QUEUED")
	}
	body := callbackBody{callback: c}
	s.EachInnerStep("do", body.read)
	switch {
	case s.Failed() || len(c.Do) == 0:
	case c.Op == nil || c.Status != command.Complete:
		s.Refuse(s.Arg("do"), "do needs a callback on an event's COMPLETE, since only that has a fixed place among the commands")
	case s.ExpectedToFail() || len(s.ExpectedCodes) > 1:
		s.Refuse(s.Arg("do"), "a callback that may be refused cannot have do")
	case len(body.set) > 0 && s.Model.IsUnflushed(c.Op):
		s.Refuse(on, "whatever waits for the callback may wait for ever, since the queue %s has not flushed %s; add flush: %[1]s first", c.Op.Queue.Name, on)
	case s.InOverlap():
		s.Refuse(s.Arg("do"), "inside an overlap, a callback cannot have do")
	}
	s.RegisterCallback(c, body.released)
}

func isMemObject(object *command.Object) bool {
	return object != nil && (object.Kind == command.Buffer || object.Kind == command.Image)
}

// callbackBody gathers the steps of do.
type callbackBody struct {
	callback *command.Callback
	set      []*command.Op
	released []*lower.Definition
}

func (b *callbackBody) read(verb string, s *lower.Step) {
	switch verb {
	case setEvent.Name:
		b.readSetEvent(s)
	case release.Name:
		b.readRelease(s, s.OperandName())
	default:
		s.RefuseStep("a callback can only set-event and release")
	}
}

func (b *callbackBody) readSetEvent(s *lower.Step) {
	op, status := readSetEvent(s)
	if s.Failed() {
		return
	}
	if !s.Model.NeedsSetting(op) || slices.Contains(b.set, op) {
		s.RefuseStep("this user event has been set already")
	}
	b.set = append(b.set, op)
	b.callback.Do = append(b.callback.Do, command.SetEvent{Op: op, Status: status})
}

func (b *callbackBody) readRelease(s *lower.Step, v plan.Value) {
	d := s.LookUpAny(v)
	switch {
	case s.Failed():
	case slices.Contains(b.released, d) || s.IsHandedOver(d):
		s.Refuse(v, "a callback releases %s already", v)
	case d.IsRetained() && d.Op != nil:
		b.callback.Do = append(b.callback.Do, d.HandOverReference())
		return
	case d.IsRetained():
		s.Refuse(v, "a callback can release only the last reference to %s; release those from retain first", v)
	case isMemObject(d.Object):
		b.callback.Do = append(b.callback.Do, command.Release{Object: d.Object})
	case d.Op == nil:
		s.Refuse(v, "a callback can release only an event, a buffer or an image")
	case d.Op != b.callback.Op && s.Model.NeedsSetting(d.Op) && !slices.Contains(b.set, d.Op):
		s.Refuse(v, "%s has not been set, so whatever waits for it would wait for ever", v)
	default:
		b.callback.Do = append(b.callback.Do, command.ReleaseEvent{Op: d.Op})
	}
	b.released = append(b.released, d)
}
