//go:build !windows

package worker

import (
	"sync"

	"github.com/ebitengine/purego"
)

var pthreadSelf = sync.OnceValue(func() uintptr {
	function, _ := purego.Dlsym(purego.RTLD_DEFAULT, "pthread_self") // every C library has it
	return function
})

// currentThread tells the calling OS thread from all others, and is never 0.
func currentThread() uintptr {
	id, _, _ := purego.SyscallN(pthreadSelf())
	return id
}
