package device

import "github.com/clplan/clplan/device/internal/cl"

// These are for calls that this package has no method for.

// Function finds an OpenCL function by its name, in the library or among the platform's extensions.
// It is nil if there is none. Watch hears of its calls. The caller keeps alive what the arguments point to.
func (c *Context) Function(name string) func(args ...uintptr) uintptr {
	if f := cl.Find(name, c.platform); f != nil {
		return f.Call
	}
	return nil
}

// Handles gives the cl_context, and the cl_device_id of each of its devices.
func (c *Context) Handles() (context uintptr, devices []uintptr) { return c.handle, c.ids }

// EventOf wraps the cl_event that the named call gave. profiled says whether its queue takes timestamps.
func EventOf(handle uintptr, call string, profiled bool) Event { return Event{handle, call, profiled} }
