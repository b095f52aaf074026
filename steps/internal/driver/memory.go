package driver

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ebitengine/purego"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
)

func (e *Engine) allocateHost(h *call.Handle) error {
	block, err := newHostBlock(h.Object)
	if err != nil {
		return err
	}
	*e.slot(h) = slot{handle: h, value: addressOf(block.bytes), bytes: block.bytes, block: block}
	return nil
}

func (e *Engine) freeHost(h *call.Handle) error {
	block := e.slot(h).block
	*e.slot(h) = slot{}
	e.lent = append(e.lent, block)
	return errors.Join(block.checkGuards(), e.freeReturned())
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

// purego's callbacks are few and never freed, so there is one, which is passed the number of a loan.
var (
	loans       sync.Map // number to *hostBlock
	lastLoan    atomic.Uintptr
	onDestroyed = sync.OnceValue(func() uintptr {
		return purego.NewCallback(func(_, loan uintptr) uintptr {
			if block, found := loans.LoadAndDelete(loan); found {
				block.(*hostBlock).loans.Add(-1)
			}
			return 0
		})
	})
)

func (e *Engine) lend(a call.Lend) error {
	block := e.slot(a.Host).block
	object := e.slot(a.Object)
	object.block = block
	block.loans.Add(1)
	loan := lastLoan.Add(1)
	loans.Store(loan, block)
	return e.callWith("clSetMemObjectDestructorCallback", nil, object.value, onDestroyed(), loan)
}

func (e *Engine) requireFormat(image *command.Object) error {
	formats, err := e.context.Formats(image.Type, image.Flags)
	if err != nil || slices.Contains(formats, image.Format.Format) {
		return err
	}
	reason := fmt.Sprintf("the device has no %s images of type %s", image.Format, image.Type)
	if access := image.Flags & (device.ReadOnly | device.WriteOnly); access != 0 {
		reason += " that are " + access.String()
	}
	return &command.Skip{Reason: reason}
}

// PixelSize asks the driver for the size of a format's pixels, if it has the format.
func (e *Engine) PixelSize(format device.Format) (int64, error) {
	formats, err := e.context.Formats(device.Image2D, device.ReadOnly)
	if err != nil || !slices.Contains(formats, format) {
		return format.PixelSize(), err
	}
	image, err := e.context.CreateImage(device.ReadOnly, device.ImageShape{Format: format, Extent: [3]int64{1, 1}}, nil)
	if err != nil {
		return 0, err
	}
	size, err := image.PixelSize()
	if err == nil && size != format.PixelSize() && size != format.PixelSize()-format.ChannelSize() {
		err = &device.Violation{What: fmt.Sprintf("the driver gives the pixels of %s a size of %d bytes", format, size)}
	}
	return size, errors.Join(err, image.Release())
}
