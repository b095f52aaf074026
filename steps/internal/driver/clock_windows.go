package driver

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// Go's own clock on Windows is too coarse for one call.
var (
	kernel32       = windows.NewLazySystemDLL("kernel32.dll")
	counter        = kernel32.NewProc("QueryPerformanceCounter")
	ticksPerSecond = readCounter(kernel32.NewProc("QueryPerformanceFrequency"))
)

func readCounter(proc *windows.LazyProc) (ticks int64) {
	_, _, _ = proc.Call(uintptr(unsafe.Pointer(&ticks))) // documented never to fail
	return ticks
}

// now is the host's monotonic clock in nanoseconds.
func now() int64 {
	ticks := readCounter(counter)
	return ticks/ticksPerSecond*1e9 + ticks%ticksPerSecond*1e9/ticksPerSecond
}
