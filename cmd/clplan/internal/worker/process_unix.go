//go:build !windows

package worker

import (
	"cmp"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// ownGroup keeps Ctrl-C from the worker, where it would look like a crash.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// takeStdout returns the real stdout, and sends whatever the driver prints to a file.
func takeStdout(to *os.File) (*os.File, error) {
	own, err := unix.FcntlInt(1, unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(own), "replies"), unix.Dup2(int(to.Fd()), 1)
}

// killGroup also kills what the driver has started, such as a linker.
func killGroup(p *os.Process) error { return unix.Kill(-p.Pid, unix.SIGKILL) }

// fatalSignal names the signal that ended a process, or is empty.
func fatalSignal(state *os.ProcessState) string {
	status, ok := state.Sys().(syscall.WaitStatus)
	if !ok || !status.Signaled() {
		return ""
	}
	return cmp.Or(unix.SignalName(status.Signal()), fmt.Sprintf("signal %d", status.Signal()))
}

// cFunction finds a function of the C library when it is first called.
func cFunction(name string) func(args ...uintptr) error {
	find := sync.OnceValues(func() (uintptr, error) { return purego.Dlsym(purego.RTLD_DEFAULT, name) })
	return func(args ...uintptr) error {
		function, err := find()
		if err != nil {
			return err
		}
		purego.SyscallN(function, args...)
		return nil
	}
}

var (
	cExit   = cFunction("exit")
	cSignal = cFunction("signal")
)

// exitThroughC runs the driver's destructors and exit handlers, which os.Exit does not.
func exitThroughC() error { return cExit(0) }

// resetStopSignals makes the signals that ask a process to stop simply end it. The exit status then
// names them. A handler, the driver's or Go's, may turn one into an exit that looks like a crash.
func resetStopSignals() {
	const defaultAction, ignore = 0, 1
	for _, stop := range []syscall.Signal{unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGTERM, unix.SIGXCPU} {
		action := uintptr(defaultAction)
		if signal.Ignored(stop) {
			action = ignore // as under nohup
		}
		_ = cSignal(uintptr(stop), action) // every C library has it
	}
}
