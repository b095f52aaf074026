package verbs

import (
	"math"

	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var createQueue = lower.Verb{
	Verb: syntax.Verb{
		Name:    "create-queue",
		Summary: "Creates a queue.",
		Args: []syntax.Arg{
			nameArg(syntax.Queue),
			{Name: "out-of-order", Role: syntax.Option, Doc: "Make it an out-of-order queue: only `wait-for`, `barrier` and the host's waits order its commands. Default: `false`."},
			{Name: "profiling", Role: syntax.Option, Doc: "Enable profiling, if the device has it, so that the report has device times. Default: `true`."},
			{Name: "on-device", Role: syntax.Option, Doc: "Make it the device's default device-side queue, for `enqueue_kernel`. It is out-of-order, and no step can use it. Default: `false`."},
			{Name: "device", Role: syntax.Option, Doc: "Which of the context's devices, from 0. `requires: {devices: N}` says how many there are."},
		},
	},
	Lower: lowerCreateQueue,
}

func lowerCreateQueue(s *lower.Step) {
	queue := &command.Queue{
		Name:       s.NewName(lower.QueueName, s.Arg("name")),
		OutOfOrder: s.Bool(s.Arg("out-of-order"), false),
		Profiling:  s.Bool(s.Arg("profiling"), true),
		Device:     int(s.Int(s.Arg("device"), 0, 0, math.MaxInt32)),
	}
	queue.OnDevice = s.Bool(s.Arg("on-device"), false)
	if queue.Name == lower.DefaultQueue {
		s.Refuse(s.Arg("name"), "the default queue exists already; choose another name")
	}
	switch {
	case queue.Device >= len(s.Devices):
		s.Refuse(s.Arg("device"), "the context has no device %d; add requires: {devices: %d}", queue.Device, queue.Device+1)
	case queue.OnDevice:
		createDeviceQueue(s, queue)
		return
	case queue.OutOfOrder && !s.Devices[queue.Device].RunsOutOfOrder():
		s.SkipUnlessExpected("the device has no out-of-order queues")
	}
	s.Emit(command.Row{Call: "clCreateCommandQueue"}, command.CreateQueue{Queue: queue})
	s.DefineQueue(queue)
}

func createDeviceQueue(s *lower.Step, queue *command.Queue) {
	queue.OutOfOrder = s.Bool(s.Arg("out-of-order"), true)
	if !queue.OutOfOrder {
		s.RefuseUnlessExpected(s.Arg("out-of-order"), "a device-side queue is always out-of-order")
	}
	d := &s.Devices[queue.Device]
	limits := d.Properties.Numbers
	if limits["max_on_device_queues"] == 0 || d.AtLeast(3, 0) && limits["device_enqueue_capabilities"] == 0 {
		s.SkipCase("the device has no device-side queues")
	}
	s.Emit(command.Row{Call: "clCreateCommandQueueWithProperties"}, command.CreateQueue{Queue: queue})
	s.DefineQueue(queue)
}
