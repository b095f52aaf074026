package steps

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/command"
)

var release = verb{
	name:    "release",
	summary: "Releases something at once, even if commands on it are pending, where OpenCL allows that. Whatever is left is released when its loop or the case ends.",
	operand: "The name of an object, a queue or an event.",
	lower: func(s *step) {
		v, kind := s.operandName(), objectName
		for _, other := range []string{eventName, queueName, objectName} {
			if s.defined[name{other, v.String()}] != nil {
				kind = other
			}
		}
		d := s.lookUp(kind, v)
		if s.overlapping != nil {
			s.refuseStep("an overlap cannot hold a release")
		}
		// What has been waited for is checked first, while its memory is there.
		s.await(s.takeWaitList())
		if s.settle(); s.failed {
			return
		}
		switch {
		case d.op != nil && d.op.Queue == nil && !s.model.Complete(d.op):
			s.refuse(v, "%s has not been set, so whatever waits for it would wait for ever", v)
		case d.op != nil:
			s.spent = append(s.spent, d.op)
		case d.object != nil && d.object.Kind == command.Mapping:
			s.refuse(v, "%s is a mapping; end it with unmap", v)
		case s.model.Holding() && (d.object == nil || d.object.Kind != command.Host):
			s.refuseStep("a release is undefined while a command waits for an unset user event; set that first")
		case d.object == nil:
			s.releaseQueueNow(d.queue)
		default:
			s.releaseObjectNow(d)
		}
		if !s.failed {
			delete(s.defined, d.name)
		}
	},
}

func (s *step) releaseQueueNow(queue *command.Queue) {
	s.emit(command.Row{Call: "clReleaseCommandQueue"}, command.ReleaseQueue{Queue: queue})
	s.named = nil
	if !s.mappedOn[queue] {
		return
	}
	for _, d := range s.defined {
		if d.object != nil && d.queue == queue {
			d.queue = s.queue()
			s.mappedOn[d.queue] = true
		}
	}
}

func (s *step) releaseObjectNow(d *definition) {
	if err := s.model.JudgeRelease(d.object); err != nil {
		s.refuseState(err)
	}
	r := command.Release{Object: d.object}
	s.emit(command.Row{Call: r.Call()}, r)
	for _, own := range slices.Backward(d.supplied) {
		s.release(own)
	}
}
