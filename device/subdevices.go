package device

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/clplan/clplan/device/internal/cl"
)

const partitionEqually = 0x1086

// Split describes count equal sub-devices of the device, for [Open]. It is nil if the device cannot be split so.
// Their properties are those of the whole device.
func (d *Info) Split(count int) []Info {
	limits := d.Properties.Numbers
	each := limits["max_compute_units"] / int64(count)
	if !slices.Contains(d.Properties.Lists["partition_properties"], partitionEqually) || each == 0 || limits["max_compute_units"]/each > limits["partition_max_sub_devices"] {
		return nil
	}
	part := *d
	part.SubDeviceUnits = each
	return slices.Repeat([]Info{part}, count)
}

// split replaces the context's devices with sub-devices of the first. The driver may make more than are needed.
func (c *Context) split() error {
	whole := c.devices[0]
	made := make([]uintptr, whole.Properties.Numbers["max_compute_units"]/whole.SubDeviceUnits)
	properties := []uintptr{partitionEqually, uintptr(whole.SubDeviceUnits), 0}
	var count uint32
	err := call(cl.CreateSubDevices, c.ids[0], uintptr(first(properties)), uintptr(len(made)), uintptr(first(made)), uintptr(unsafe.Pointer(&count)))
	if err != nil {
		return err
	}
	c.subDevices = made[:min(int(count), len(made))]
	if len(c.subDevices) < len(c.ids) {
		return errors.Join(&Violation{"clCreateSubDevices made fewer sub-devices than the compute units allow"}, c.releaseSubDevices())
	}
	c.ids = c.subDevices[:len(c.ids)]
	return nil
}

func (c *Context) releaseSubDevices() error {
	var failures []error
	for _, id := range c.subDevices {
		failures = append(failures, call(cl.ReleaseDevice, id))
	}
	return errors.Join(failures...)
}
