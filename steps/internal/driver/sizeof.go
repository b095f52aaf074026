package driver

import (
	"encoding/binary"
	"fmt"
	"runtime"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
)

// explainArgSize settles who is wrong about the size of a value, by asking the driver's own compiler.
func (e *Engine) explainArgSize(refusal error, l *command.Launch, index int) error {
	typeName := e.kernel.parameters[index].Type
	given := int64(len(l.Args[index].Value))
	switch size, err := e.sizeof(l, typeName); {
	case err != nil:
		return l.Args[index].Pos.Errorf("argument %d is not the size that %s takes; mind the padding of structs", index, l.Kernel.Name)
	case size != given:
		return l.Args[index].Pos.Errorf("argument %d of %s is %s, of %d bytes with its padding, and this is %d", index, l.Kernel.Name, typeName, size, given)
	}
	return fmt.Errorf("%w for argument %d, although the driver's own compiler gives sizeof(%s) as %d too", refusal, index, typeName, given)
}

// sizeof works in a context of its own, since the plan's queues may be held back.
func (e *Engine) sizeof(l *command.Launch, typeName string) (int64, error) {
	const name = "clplan_sizeof"
	context, err := device.Open(e.Devices()[l.Op.Queue.Device])
	if err != nil {
		return 0, err
	}
	// The case has failed by now, so a failed release has nothing to add.
	release := func(object interface{ Release() error }) { _ = object.Release() }
	defer release(context)
	program, err := context.Build(fmt.Sprintf("%s\nkernel void %s(global uint *size) { *size = sizeof(%s); }\n", l.Kernel.Source, name, typeName), l.Kernel.Options)
	if err != nil {
		return 0, err
	}
	defer release(program)
	probe, err := program.Kernel(name)
	if err != nil {
		return 0, err
	}
	defer release(probe)
	queue, err := context.CreateQueue(0, false, false)
	if err != nil {
		return 0, err
	}
	defer release(queue)
	answer, err := context.CreateBuffer(0, 4, nil)
	if err != nil {
		return 0, err
	}
	defer release(answer)
	if err := probe.SetMemory(0, answer); err != nil {
		return 0, err
	}
	launched, err := queue.Launch(probe, device.Range{Dimensions: 1, Global: [3]int64{1}}, device.When{})
	if err != nil {
		return 0, err
	}
	defer release(launched)
	size := make([]byte, 4)
	var pinner runtime.Pinner
	pinner.Pin(&size[0])
	defer pinner.Unpin()
	read, err := queue.Read(answer, device.Box{Region: [3]int64{4, 1, 1}}, device.Rows{Bytes: size}, device.When{Blocking: true})
	if err != nil {
		return 0, err
	}
	return int64(binary.LittleEndian.Uint32(size)), read.Release()
}
