package driver

import (
	"fmt"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
)

// hostRows is a place on the host as the driver takes it.
func (e *Engine) hostRows(at command.Place) device.Rows {
	rows := e.objects[at.Object].rows
	span := at.SpanAt(rows.Pitch)
	return device.Rows{Bytes: rows.Bytes[span.Offset:span.End()], Pitch: rows.Pitch}
}

func (e *Engine) transfer(c *command.Command, t command.Transfer) error {
	if t.Op == nil {
		e.hostCopy(c, t)
		return nil
	}
	o, from, to := e.prepare(c, t.Op, 1), e.objects[t.From.Object], e.objects[t.To.Object]
	switch {
	case t.From.Object.OnHost():
		rows := e.hostRows(t.From)
		o.start = now()
		return o.submit(o.queue.Write(to.memory, t.To.Box, rows, o.after))
	case t.To.Object.OnHost():
		rows := e.hostRows(t.To)
		o.written, o.start = to.block, now()
		return o.submit(o.queue.Read(from.memory, t.From.Box, rows, o.after))
	}
	o.start = now()
	return o.submit(o.queue.Copy(from.memory, t.From.Box, to.memory, t.To.Box, o.after))
}

func (e *Engine) mapObject(c *command.Command, m command.Map) error {
	of := m.Mapping.Of
	o, owner := e.prepare(c, m.Op, 1), e.objects[of.Object]
	o.start = now()
	rows, event, err := o.queue.Map(owner.memory, of.Box, m.Mapping.Access, o.after)
	if err := o.submit(event, err); err != nil {
		return err
	}
	e.objects[m.Mapping] = &allocation{object: m.Mapping, rows: rows, queue: o.queue}
	if owner.block == nil {
		return nil
	}
	span := of.Span()
	if offset := int64(addressOf(rows.Bytes) - addressOf(owner.block.bytes)); offset != span.Offset {
		return &device.Violation{What: fmt.Sprintf("a mapping of the USE_HOST_PTR object %s must start %d bytes into its host memory, but is %d from there",
			of.Object.Name, span.Offset, offset)}
	}
	if span.Rows > 1 && rows.Pitch != span.Pitch {
		return &device.Violation{What: fmt.Sprintf("a mapping of the USE_HOST_PTR image %s must have its host memory's pitch of %d, but has %d",
			of.Object.Name, span.Pitch, rows.Pitch)}
	}
	return nil
}

func (e *Engine) unmap(c *command.Command, u command.Unmap) error {
	o, memory, rows := e.prepare(c, u.Op, 1), e.objects[u.Mapping.Of.Object].memory, e.objects[u.Mapping].rows
	delete(e.objects, u.Mapping)
	o.start = now()
	return o.submit(o.queue.Unmap(memory, rows, o.after))
}
