package driver

import (
	"strings"
	"unsafe"

	"github.com/clplan/clplan/device"
)

// callWith calls a function that returns its status. The last arguments may be addresses of Go variables.
//
//go:uintptrescapes
func (c *caller) callWith(name string, first []uintptr, last ...uintptr) error {
	function, err := c.function(name)
	if err != nil {
		return err
	}
	if status := int32(function(append(first, last...)...)); status != 0 {
		return &device.Error{Call: name, Code: status}
	}
	return nil
}

// query reads an answer of a fixed size from a clGet*Info function.
func query[T uint32 | int64 | [3]int64](c *caller, name string, args ...uintptr) (T, error) {
	var answer T
	err := c.callWith(name, args, unsafe.Sizeof(answer), uintptr(unsafe.Pointer(&answer)), 0)
	return answer, err
}

// queryText reads a text from a clGet*Info function.
func (c *caller) queryText(name string, args ...uintptr) (string, error) {
	var size uintptr
	if err := c.callWith(name, args, 0, 0, uintptr(unsafe.Pointer(&size))); err != nil || size == 0 {
		return "", err
	}
	answer := make([]byte, size)
	err := c.callWith(name, args, size, uintptr(unsafe.Pointer(&answer[0])), 0)
	text, _, _ := strings.Cut(string(answer), "\x00")
	return strings.TrimSpace(text), err
}

// create calls a function that returns a handle, and its status through one more argument.
//
//go:uintptrescapes
func (c *caller) create(name string, args ...uintptr) (uintptr, error) {
	function, err := c.function(name)
	if err != nil {
		return 0, err
	}
	*c.status = 0
	handle := function(append(args, uintptr(unsafe.Pointer(c.status)))...)
	switch {
	case *c.status != 0:
		return 0, &device.Error{Call: name, Code: *c.status}
	case handle == 0:
		return 0, &device.Violation{What: name + " reported success but returned NULL"}
	}
	return handle, nil
}
