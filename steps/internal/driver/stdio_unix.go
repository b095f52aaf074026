//go:build !windows

package driver

import (
	"sync"

	"github.com/ebitengine/purego"
)

const lineEnding = "\n"

var fflush = sync.OnceValue(func() uintptr {
	function, _ := purego.Dlsym(purego.RTLD_DEFAULT, "fflush") // every C library has it
	return function
})

// flushCStreams writes out what a driver has printed through the C library.
func flushCStreams() { purego.SyscallN(fflush(), 0) }
