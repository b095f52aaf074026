package model

import (
	"errors"
	"fmt"

	"github.com/clplan/clplan/steps/internal/command"
)

// judgeTransfer refuses a transfer that is wrong whatever came before it.
func judgeTransfer(t command.Transfer) error {
	from, to := t.From.Object, t.To.Object
	switch {
	case t.From.Underlying().Overlaps(t.To.Underlying()):
		return errors.New("the source and the destination overlap")
	case from.HasPixels() && to.HasPixels() && from.Format != to.Format:
		return fmt.Errorf("%s is %s but %s is %s, and a copy converts nothing", from.Name, from.Format, to.Name, to.Format)
	case from.OnHost() == to.OnHost():
		return nil
	}
	host, object := t.From, to
	if to.OnHost() {
		host, object = t.To, from
	}
	switch {
	case !host.AlignedTo(object.Unit()):
		return fmt.Errorf("host memory for %s must start at a multiple of its pixel size, %d bytes", object.Name, object.Unit())
	case !object.HasPixels() && host.Region[1] > 1:
		return fmt.Errorf("the rows of %s lie at the driver's pitch, so one call can move only one of them to or from a buffer", host.Object.Name)
	}
	return judgeHostAccess(object, object == from, object == to)
}

func judgeHostAccess(object *command.Object, reads, writes bool) error {
	switch {
	case reads && !command.HostMayRead(object.Flags):
		return fmt.Errorf("%s is %s, so the host may not read it; use verify, or copy it to another object", object.Name, object.Flags)
	case writes && !command.HostMayWrite(object.Flags):
		return fmt.Errorf("%s is %s, so the host may not write it; copy into it from another object", object.Name, object.Flags)
	}
	return nil
}
