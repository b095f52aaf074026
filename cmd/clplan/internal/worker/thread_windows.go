package worker

import "golang.org/x/sys/windows"

// currentThread tells the calling OS thread from all others, and is never 0.
func currentThread() uintptr { return uintptr(windows.GetCurrentThreadId()) }
