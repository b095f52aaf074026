//go:build !windows

package worker

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// ownGroup keeps Ctrl-C from the worker, where it would look like a crash.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// takeStdout returns the real stdout, and sends whatever the driver prints to stderr.
func takeStdout() (*os.File, error) {
	own, err := unix.FcntlInt(1, unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(own), "replies"), unix.Dup2(2, 1)
}

// killGroup also kills what the driver has started, such as a linker.
func killGroup(p *os.Process) error { return unix.Kill(-p.Pid, unix.SIGKILL) }
