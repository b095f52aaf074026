package driver

import (
	"errors"
	"fmt"
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
)

// maxSpare is how many scratch objects are kept, so that a loop meets the same, touched memory.
const maxSpare = 6

// allocation is what stands behind a command.Object.
type allocation struct {
	object *command.Object
	memory device.Memory
	rows   device.Rows
	// block is host memory's own, or what a USE_HOST_PTR object has borrowed.
	block *hostBlock
	queue *device.Queue // that a mapping was made on
}

func isScratch(object *command.Object) bool {
	return *object == *command.Scratch(object.Kind, object.Extent[0])
}

func (e *Engine) allocate(c *command.Command, object *command.Object) (err error) {
	a := &allocation{object: object}
	if at := slices.IndexFunc(e.spare, func(s *allocation) bool { return *s.object == *object }); at >= 0 {
		a = e.spare[at]
		e.spare = slices.Delete(e.spare, at, at+1)
	} else if object.Kind == command.Host {
		if a.block, err = newHostBlock(object); err != nil {
			return err
		}
		a.rows.Bytes = a.block.bytes
	} else if err := e.create(c, a); err != nil {
		return err
	}
	e.objects[object] = a
	if !object.Flags.Any(device.UseHostPtr) {
		return nil
	}
	block := e.objects[object.Backing].block
	a.block = block
	block.loans.Add(1)
	return a.memory.OnDestroyed(func() { block.loans.Add(-1) })
}

func (e *Engine) create(c *command.Command, a *allocation) error {
	object := a.object
	var host []byte
	if object.Backing != nil {
		host = e.objects[object.Backing].rows.Bytes
	}
	if object.Kind == command.Image {
		if supported, err := e.context.Supports(object.Format, object.Flags); err != nil {
			return err
		} else if !supported {
			return &command.Skip{Reason: fmt.Sprintf("the device has no %s images of this access", object.Format)}
		}
	}
	err := e.timed(c, func() (err error) {
		if object.Kind == command.Image {
			a.memory, err = e.context.CreateImage(object.Flags, object.Format, object.Extent[0], object.Extent[1], host)
		} else {
			a.memory, err = e.context.CreateBuffer(object.Flags, object.Size(), host)
		}
		return err
	})
	unnamed := object.Flags &^ (1<<len(device.MemFlagNames()) - 1)
	if isStatus(err, invalidValue) && unnamed != 0 {
		return &command.Skip{Reason: fmt.Sprintf("the driver does not take the flags %s", unnamed)}
	}
	return err
}

func (e *Engine) release(object *command.Object) error {
	a := e.objects[object]
	delete(e.objects, object)
	if isScratch(object) {
		if e.spare = append(e.spare, a); len(e.spare) <= maxSpare {
			return nil
		}
		a, e.spare = e.spare[0], e.spare[1:]
	}
	return e.free(a)
}

func (e *Engine) free(a *allocation) error {
	if a.object.Kind != command.Host {
		return a.memory.Release()
	}
	e.lent = append(e.lent, a.block)
	return errors.Join(a.block.intact(), e.freeReturned())
}

// freeReturned frees the released host memory that the driver no longer holds.
func (e *Engine) freeReturned() (err error) {
	e.lent = slices.DeleteFunc(e.lent, func(block *hostBlock) bool {
		returned := block.loans.Load() == 0
		if returned {
			err = errors.Join(err, block.free())
		}
		return returned
	})
	return err
}

// borrow lends a scratch object to use.
func (e *Engine) borrow(kind command.Kind, size int64, use func(*allocation) error) error {
	object := command.Scratch(kind, size)
	if err := e.allocate(&command.Command{}, object); err != nil {
		return err
	}
	if err := use(e.objects[object]); err != nil {
		return err
	}
	return e.release(object)
}
