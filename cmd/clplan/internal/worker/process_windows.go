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

// takeStdout returns the real stdout, and sends whatever the driver prints to a file.
func takeStdout(to *os.File) (*os.File, error) {
	return os.Stdout, windows.SetStdHandle(windows.STD_OUTPUT_HANDLE, windows.Handle(to.Fd()))
}

func killGroup(p *os.Process) error { return p.Kill() }

// fatalSignal is empty, since Windows has only exit statuses.
func fatalSignal(*os.ProcessState) string { return "" }

// exitThroughC has Windows detach the driver's libraries, which runs their destructors.
func exitThroughC() error {
	windows.ExitProcess(0)
	return nil
}

func resetStopSignals() {}
