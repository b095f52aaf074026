package generate

import (
	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/edit"
)

// Other devices mean another context, and with it new builds. So the plans that have them come in runs of this length.
const plansInDeviceRun = 50

// addOtherDevices gives one run in four the other devices, and one in eight two sub-devices, where there are any.
func (b *builder) addOtherDevices() {
	run := (b.number - 1) / plansInDeviceRun
	parts := b.Device.Split(2)
	switch {
	case run%4 == 1 && len(b.Others) > 0:
		b.addQueuesOn("devices", b.Others)
	case run%8 == 7 && parts != nil:
		b.addQueuesOn("sub-devices", parts[1:])
	}
}

// addQueuesOn makes a queue on each device after the first. Steps then go to any queue, as always.
func (b *builder) addQueuesOn(requirement string, others []device.Info) {
	b.plan.Head = b.plan.Head.With("requires", b.plan.Head.Get("requires").With(requirement, edit.Int(int64(1+len(others)))))
	for i := range others {
		q := &queue{name: b.newName("queue"), outOfOrder: others[i].RunsOutOfOrder() && b.chance(30)}
		args := edit.Map("name", edit.Text(q.name)).With("device", edit.Int(int64(1+i)))
		if q.outOfOrder {
			args = args.With("out-of-order", edit.Text("true"))
		}
		b.add(edit.Map("create-queue", args))
		b.queues = append(b.queues, q)
	}
}
