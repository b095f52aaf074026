// Package device finds OpenCL devices and drives them. It is a thin, typed
// layer over the API: each method is one call, with its status checked.
//
// The driver is loaded into the calling process on first use, and a faulty
// driver can take that process down. Nothing here is safe for concurrent use.
package device

import (
	"fmt"
	"maps"
	"strings"
	"sync"
	"unsafe"

	"github.com/clplan/clplan/device/internal/cl"
)

// Error is a status other than CL_SUCCESS.
type Error struct {
	Call string
	Code int32
	// Late is set when the call was accepted and its command failed afterwards.
	Late bool
}

// StatusNames maps the status codes to their names in cl.h.
func StatusNames() map[int32]string { return maps.Clone(cl.StatusNames) }

func (e *Error) Error() string {
	name, known := cl.StatusNames[e.Code]
	if !known {
		name = "an unknown status"
	}
	how := "returned"
	if e.Late {
		how = "was accepted, but its event ended with"
	}
	text := fmt.Sprintf("%s %s %s (%d)", e.Call, how, name, e.Code)
	switch e.Code {
	case cl.MemObjectAllocationFailure, cl.OutOfResources, cl.OutOfHostMemory:
		text += ", which may only mean that memory ran out"
	}
	return text
}

// Watch makes watcher hear the name of each driver call as it starts, and ""
// as it returns, so that a crash or a hang can be pinned on a call.
func Watch(watcher func(call string)) { cl.Watcher = watcher }

func status(f *cl.Func, code int32) error {
	if code == 0 {
		return nil
	}
	return &Error{Call: f.Name, Code: code}
}

// call calls a function that returns its status.
//
//go:uintptrescapes
func call(f *cl.Func, args ...uintptr) error {
	return status(f, int32(f.Call(args...)))
}

// create calls a function that returns a handle, and its status through a last argument.
//
//go:uintptrescapes
func create(f *cl.Func, args ...uintptr) (uintptr, error) {
	var code int32
	handle := withLast(f, args, uintptr(unsafe.Pointer(&code)))
	if code == 0 && handle == 0 {
		return 0, &Violation{f.Name + " reported success but returned NULL"}
	}
	return handle, status(f, code)
}

// withLast calls f with further arguments, which may be addresses of Go variables.
//
//go:uintptrescapes
func withLast(f *cl.Func, args []uintptr, last ...uintptr) uintptr {
	var all [16]uintptr
	return f.Call(append(append(all[:0], args...), last...)...)
}

// Violation is an answer from the driver that the specification rules out.
type Violation struct{ What string }

func (v *Violation) Error() string { return v.What }

// queryRoom holds a query's arguments and its answer, so that looking at an event in a timed loop allocates nothing.
type queryRoom struct {
	args   [8]uintptr
	answer uint64
}

var queryRooms = sync.Pool{New: func() any { return &queryRoom{} }}

// query reads a fixed-size answer from a clGet*Info function.
func query[T int32 | uint32 | uint64](f *cl.Func, args ...uintptr) (T, error) {
	room := queryRooms.Get().(*queryRoom)
	defer queryRooms.Put(room)
	room.answer = 0
	answer := (*T)(unsafe.Pointer(&room.answer))
	all := append(room.args[:0], args...)
	all = append(all, unsafe.Sizeof(*answer), uintptr(unsafe.Pointer(answer)), 0)
	code := f.Call(all...)
	return *answer, status(f, int32(code))
}

// queryBytes reads an answer of any size from a clGet*Info function.
func queryBytes(f *cl.Func, args ...uintptr) ([]byte, error) {
	var size uintptr
	if code := int32(withLast(f, args, 0, 0, uintptr(unsafe.Pointer(&size)))); code != 0 || size == 0 {
		return nil, status(f, code)
	}
	answer := make([]byte, size)
	code := withLast(f, args, size, uintptr(unsafe.Pointer(&answer[0])), 0)
	return answer, status(f, int32(code))
}

func queryText(f *cl.Func, args ...uintptr) (string, error) {
	answer, err := queryBytes(f, args...)
	return cText(answer), err
}

func cText(answer []byte) string {
	text, _, _ := strings.Cut(string(answer), "\x00")
	return strings.TrimSpace(text)
}

func cString(text string) *byte { return unsafe.SliceData(append([]byte(text), 0)) }

// first is the address of a list's first element, or NULL for an empty list.
func first[T any](list []T) unsafe.Pointer {
	if len(list) == 0 {
		return nil
	}
	return unsafe.Pointer(&list[0])
}
