package device

import (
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
}

// Open creates a context over devices that Discover found on one platform.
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
	properties := []uintptr{cl.ContextPlatform, platform, 0}
	c.handle, err = create(cl.CreateContext, uintptr(first(properties)), uintptr(len(c.ids)), uintptr(first(c.ids)), 0, 0)
	if err != nil {
		return nil, err
	}
	return c, nil
}

// Devices lists the context's devices.
func (c *Context) Devices() []Info { return c.devices }

// Release releases the context.
func (c *Context) Release() error { return call(cl.ReleaseContext, c.handle) }
