package worker

import (
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// ownGroup keeps Ctrl-C from the worker, where it would look like a crash.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
}

// takeStdout returns the real stdout, and sends whatever the driver prints to stderr.
func takeStdout() (*os.File, error) {
	return os.Stdout, windows.SetStdHandle(windows.STD_OUTPUT_HANDLE, windows.Stderr)
}

func killGroup(p *os.Process) error { return p.Kill() }
