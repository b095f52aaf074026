package driver

import (
	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
)

// bandSize bounds the host memory that untimed uploads and read-backs need.
const bandSize = 16 << 20

// band is part of a place on the device, with host memory of its size.
type band struct {
	box    device.Box
	offset int64
	host   *hostBlock
	rows   device.Rows
}

// inBands cuts a place into whole rows of an image, or stretches of a buffer.
func (e *Engine) inBands(at command.Place, each func(band) error) error {
	axis, stride := 0, int64(1)
	if at.Object.HasPixels() {
		axis, stride = 1, at.Span().Width
	}
	most := min(max(bandSize/stride, 1), at.Region[axis])
	return e.borrow(command.Host, most*stride, func(host *allocation) error {
		for done := int64(0); done < at.Region[axis]; done += most {
			box := at.Box
			box.Origin[axis], box.Region[axis] = box.Origin[axis]+done, min(most, at.Region[axis]-done)
			// A short band lies against the guard, like a full one.
			memory := host.rows.Bytes[(most-box.Region[axis])*stride:]
			if err := each(band{box, done * stride, host.block, device.Rows{Bytes: memory}}); err != nil {
				return err
			}
		}
		return nil
	})
}

// linear is the band's size as a box in a buffer.
func (b band) linear() device.Box {
	return device.Box{Region: [3]int64{int64(len(b.rows.Bytes)), 1, 1}}
}

func (e *Engine) upload(s command.Store) error {
	queue, target := e.queues[s.Queue], e.objects[s.To.Object].memory
	return e.inBands(s.To, func(b band) error {
		s.Data.Fill(b.rows.Bytes, b.offset)
		if command.HostMayWrite(s.To.Object.Flags) {
			return await(queue.Write(target, b.box, b.rows, nil))
		}
		return e.relay(queue, b, func(relay device.Memory) error {
			return await(queue.Copy(relay, b.linear(), target, b.box, nil))
		})
	})
}

func (e *Engine) readBack(k command.Check, comparison *check.Comparison) error {
	queue, source := e.queues[k.Queue], e.objects[k.At.Object].memory
	return e.inBands(k.At, func(b band) (err error) {
		check.Poison(b.rows.Bytes, k.Want.Content, b.offset)
		if command.HostMayRead(k.At.Object.Flags) {
			err = await(queue.Read(source, b.box, b.rows, nil))
		} else {
			err = e.relay(queue, b, func(relay device.Memory) error {
				if err := await(queue.Copy(source, b.box, relay, b.linear(), nil)); err != nil {
					return err
				}
				return await(queue.Read(relay, b.linear(), b.rows, nil))
			})
		}
		if err != nil {
			return err
		}
		comparison.Add(b.rows.Bytes, b.offset)
		return b.host.intact()
	})
}

// relay lends a buffer that holds the band's host memory, for objects that the host may not touch.
func (e *Engine) relay(queue *device.Queue, b band, use func(device.Memory) error) error {
	return e.borrow(command.Buffer, int64(len(b.rows.Bytes)), func(relay *allocation) error {
		if err := await(queue.Write(relay.memory, b.linear(), b.rows, nil)); err != nil {
			return err
		}
		return use(relay.memory)
	})
}
