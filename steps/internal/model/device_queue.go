package model

import (
	"fmt"

	"github.com/clplan/clplan/steps/internal/command"
)

// pendingOnDevice is the newest pending op on a device, or nil. A kernel among those may be using its device-side queue.
func (m *Model) pendingOnDevice(device int) *command.Op {
	var newest *node
	for _, n := range m.order.ops {
		if !n.done && n.queue != nil && n.queue.Device == device && (newest == nil || n.number > newest.number) {
			newest = n
		}
	}
	if newest == nil {
		return nil
	}
	return newest.op
}

// judgeQueueRelease refuses to release a device-side queue too early. OpenCL does not say that a kernel keeps it.
func (m *Model) judgeQueueRelease(queue *command.Queue) error {
	if !queue.OnDevice {
		return nil
	}
	op := m.pendingOnDevice(queue.Device)
	if op == nil {
		return nil
	}
	step := m.order.ops[op].step
	return fmt.Errorf("%s is a device-side queue, and the %s on line %d may still be running; wait for that first", queue.Name, step.Verb, step.Pos.Line)
}
