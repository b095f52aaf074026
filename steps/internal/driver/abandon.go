package driver

// Abandon takes the place of End and Close for a case with cleanup: false. It makes no call, and frees no memory that
// the driver may be using. It reports whether a command may still be pending, or a user event is unset.
func (e *Engine) Abandon() (busy bool) {
	flushCStreams()
	left := e.leftovers()
	return len(left.Pending) > 0 || len(left.Unset) > 0
}
