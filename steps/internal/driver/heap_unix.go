//go:build !windows

package driver

import "github.com/ebitengine/purego"

// trimCHeap gives back the pages that glibc's malloc keeps after a free. They can pile up for
// a dozen loops, and would look like a leak. Other C libraries have no such function.
func trimCHeap() {
	if trim, err := purego.Dlsym(purego.RTLD_DEFAULT, "malloc_trim"); err == nil {
		purego.SyscallN(trim, 0)
	}
}
