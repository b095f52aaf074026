package main

import (
	"os"
	"os/exec"
	"os/signal"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"
)

// runToEnd runs a program, and passes on the signals that clplan gets until stopForwarding is called.
func runToEnd(program *exec.Cmd) (programEnding, error) {
	signals := make(chan os.Signal, 8)
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGABRT, syscall.SIGUSR1, syscall.SIGUSR2} {
		if !signal.Ignored(s) { // the program then ignores it too, as under nohup
			signal.Notify(signals, s)
		}
	}
	stop := func() {
		signal.Stop(signals)
		close(signals)
	}
	if err := program.Start(); err != nil {
		stop()
		return programEnding{}, err
	}
	var askedToStop atomic.Bool
	go func() {
		for s := range signals {
			if s != syscall.SIGUSR1 && s != syscall.SIGUSR2 {
				askedToStop.Store(true)
			}
			// A key that is pressed in the terminal has reached the program already.
			if fromKey := s == syscall.SIGINT || s == syscall.SIGQUIT; !fromKey || !inForeground() {
				_ = program.Process.Signal(s) // it may just have ended
			}
		}
	}()
	err := program.Wait()
	if program.ProcessState == nil {
		stop()
		return programEnding{}, err
	}
	ending := programEnding{code: exit(program.ProcessState.ExitCode()), signalled: askedToStop.Load(), stopForwarding: stop}
	if status := program.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		ending.code = exit(128 + status.Signal())
		ending.signalled = true
	}
	return ending, nil
}

// inForeground reports whether clplan is the job that its terminal's keys act on, and not just a part of that job.
func inForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer func() { _ = terminal.Close() }()
	group, err := unix.IoctlGetUint32(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && int(group) == os.Getpid()
}
