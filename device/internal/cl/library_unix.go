//go:build !windows

package cl

import (
	"runtime"

	"github.com/ebitengine/purego"
)

func openLibrary() (uintptr, error) {
	name := "libOpenCL.so.1"
	if runtime.GOOS == "darwin" {
		name = "/System/Library/Frameworks/OpenCL.framework/OpenCL"
	}
	return purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_GLOBAL)
}

func findSymbol(library uintptr, name string) (uintptr, error) {
	return purego.Dlsym(library, name)
}
