package cl

import "github.com/ebitengine/purego"

// CallUnwatched is Call for a callback, which may run beside or inside a call that the Watcher is following.
func (f *Func) CallUnwatched(args ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(f.address, args...)
	return result
}
