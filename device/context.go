package device

import (
	"errors"
	"fmt"

	"github.com/clplan/clplan/device/internal/cl"
)

// Context is an OpenCL context over devices of one platform.
type Context struct {
	handle   uintptr
	platform uintptr
	ids      []uintptr
	devices  []Info
	wait     waitArguments
	formats  map[formatQuery][]Format
	// subDevices are those that the context has made for itself.
	subDevices []uintptr
}

// Open creates a context over devices that Discover found on one platform, or over the sub-devices that Split describes.
func Open(devices ...Info) (*Context, error) {
	if err := cl.Load(); err != nil {
		return nil, err
	}
	platforms, err := platformIDs()
	if err != nil {
		return nil, err
	}
	if len(devices) == 0 || devices[0].PlatformIndex >= len(platforms) {
		return nil, ErrNone
	}
	platform := platforms[devices[0].PlatformIndex]
	offered, err := deviceIDs(platform)
	if err != nil {
		return nil, err
	}
	c := &Context{platform: platform, devices: devices, formats: map[formatQuery][]Format{}}
	for _, d := range devices {
		if d.PlatformIndex != devices[0].PlatformIndex || d.DeviceIndex >= len(offered) {
			return nil, fmt.Errorf("%w: %s is not on platform %d", ErrNone, d.Name(), devices[0].PlatformIndex)
		}
		c.ids = append(c.ids, offered[d.DeviceIndex])
	}
	if devices[0].SubDeviceUnits > 0 {
		if err := c.split(); err != nil {
			return nil, err
		}
	}
	properties := []uintptr{cl.ContextPlatform, platform, 0}
	c.handle, err = create(cl.CreateContext, uintptr(first(properties)), uintptr(len(c.ids)), uintptr(first(c.ids)), 0, 0)
	if err != nil {
		return nil, errors.Join(err, c.releaseSubDevices())
	}
	return c, nil
}

// Devices lists the context's devices.
func (c *Context) Devices() []Info { return c.devices }

// Release releases the context.
func (c *Context) Release() error {
	return errors.Join(call(cl.ReleaseContext, c.handle), c.releaseSubDevices())
}
