package driver

import "golang.org/x/sys/windows"

// lineEnding is what the C library makes of a newline.
const lineEnding = "\r\n"

var fflush = windows.NewLazySystemDLL("ucrtbase.dll").NewProc("fflush")

// flushCStreams writes out what a driver has printed through the C library.
func flushCStreams() { _, _, _ = fflush.Call(0) }
