package device

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/clplan/clplan/device/internal/cl"
)

// Context is an OpenCL context over devices of one platform.
type Context struct {
	handle  uintptr
	ids     []uintptr
	devices []Info
	formats map[MemFlags][][2]uint32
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
	c := &Context{devices: devices, formats: map[MemFlags][][2]uint32{}}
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

// Supports reports whether every device has 2D images of this format and kernel access.
func (c *Context) Supports(format Format, flags MemFlags) (bool, error) {
	access := flags & (ReadOnly | WriteOnly)
	if access == 0 {
		access = ReadWrite
	}
	formats, known := c.formats[access]
	if !known {
		var err error
		if formats, err = c.commonFormats(access); err != nil {
			return false, err
		}
		c.formats[access] = formats
	}
	return slices.Contains(formats, format.codes()), nil
}

// commonFormats asks each device on its own, since a context answers with the union.
func (c *Context) commonFormats(access MemFlags) ([][2]uint32, error) {
	common, err := c.listedFormats(access)
	if err != nil || len(c.devices) == 1 {
		return common, err
	}
	for _, d := range c.devices {
		alone, err := Open(d)
		if err != nil {
			return nil, err
		}
		own, err := alone.listedFormats(access)
		if err := errors.Join(err, alone.Release()); err != nil {
			return nil, err
		}
		common = slices.DeleteFunc(common, func(f [2]uint32) bool { return !slices.Contains(own, f) })
	}
	return common, nil
}

func (c *Context) listedFormats(access MemFlags) ([][2]uint32, error) {
	var count uint32
	err := call(cl.GetSupportedImageFormats, c.handle, uintptr(access), cl.MemObjectImage2D, 0, 0, uintptr(unsafe.Pointer(&count)))
	if err != nil || count == 0 {
		return nil, err
	}
	formats := make([][2]uint32, count)
	return formats, call(cl.GetSupportedImageFormats, c.handle, uintptr(access), cl.MemObjectImage2D, uintptr(count), uintptr(first(formats)), 0)
}
