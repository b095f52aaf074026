package device

import "github.com/clplan/clplan/device/internal/cl"

// FunctionForCallback is like Function, for a call that a callback makes on whichever thread the driver runs it.
// Watch does not hear of such calls.
func (c *Context) FunctionForCallback(name string) func(args ...uintptr) uintptr {
	if f := cl.Find(name, c.platform); f != nil {
		return f.CallUnwatched
	}
	return nil
}
