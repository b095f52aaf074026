package model

import (
	"fmt"

	"github.com/clplan/clplan/steps/internal/command"
)

// judgeUSMAccess refuses the uses of USM that its extension leaves open, or makes optional.
func judgeUSMAccess(who actor, object *command.Object) error {
	if who.node == nil {
		return nil
	}
	if object.Kind == command.Mapping && object.Of.Object.IsUSM() {
		return fmt.Errorf("%s is a mapping of USM, which only the CPU may use", object.Name)
	}
	return judgeUSMDevice(object, who.node.queue)
}

// judgeUSMDevice refuses USM on a queue of another device than its own.
func judgeUSMDevice(object *command.Object, queue *command.Queue) error {
	if !object.IsUSM() || object.USM == command.HostUSM || object.Device == queue.Device {
		return nil
	}
	return fmt.Errorf("%s is USM of device %d, which device %d need not be able to reach; use kind: host", object.Name, object.Device, queue.Device)
}
