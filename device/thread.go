package device

// ForThread returns the same OpenCL context, for one other thread to use while this value is in use.
// It holds no reference of its own, and so is not to be released.
func (c *Context) ForThread() *Context {
	own := *c
	own.wait = waitArguments{}
	own.formats = map[formatQuery][]Format{}
	return &own
}
