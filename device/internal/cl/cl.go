// Package cl loads the system's OpenCL library at run time and calls into it.
package cl

import (
	"errors"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// Func is one OpenCL entry point.
type Func struct {
	Name     string
	address  uintptr
	optional bool
}

var declared []*Func

func declare(name string) *Func {
	f := &Func{Name: name}
	declared = append(declared, f)
	return f
}

func optional(name string) *Func {
	f := declare(name)
	f.optional = true
	return f
}

// Found reports whether the library has the function.
func (f *Func) Found() bool { return f.address != 0 }

// Watcher hears the name of each call as it starts, and "" as it returns.
var Watcher = func(string) {}

var library uintptr

// Load opens the OpenCL library and resolves every entry point, once.
var Load = sync.OnceValue(func() error {
	Watcher("loading the OpenCL library")
	defer Watcher("")
	var err error
	library, err = openLibrary()
	if err != nil {
		return err
	}
	var missing []error
	for _, f := range declared {
		f.address, err = findSymbol(library, f.Name)
		if !f.optional {
			missing = append(missing, err)
		}
	}
	return errors.Join(missing...)
})

// Find looks for a function in the library, and then among a platform's extensions. It returns nil if neither has it.
func Find(name string, platform uintptr) *Func {
	address, err := findSymbol(library, name)
	if err != nil {
		address = getExtensionFunction.Call(platform, uintptr(unsafe.Pointer(unsafe.SliceData([]byte(name+"\x00")))))
	}
	if address == 0 {
		return nil
	}
	return &Func{Name: name, address: address}
}

var getExtensionFunction = declare("clGetExtensionFunctionAddressForPlatform")

// Call calls f and returns its raw result.
//
//go:uintptrescapes
func (f *Func) Call(args ...uintptr) uintptr {
	Watcher(f.Name)
	result, _, _ := purego.SyscallN(f.address, args...)
	Watcher("")
	return result
}

// CallWhilePositive repeats a call until it fails or leaves no positive answer.
// The watcher hears of it once, so that an endless one looks like the hang that it is.
func (f *Func) CallWhilePositive(answer *int32, args []uintptr) int32 {
	Watcher(f.Name)
	defer Watcher("")
	for {
		if result, _, _ := purego.SyscallN(f.address, args...); int32(result) != 0 || *answer <= 0 {
			return int32(result)
		}
	}
}

// Bytes views memory that the driver owns.
func Bytes(address uintptr, size int64) []byte {
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size)
}
