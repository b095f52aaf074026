package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// repeatedSignalGrace is how long a further signal counts as the first one again.
// GNU timeout signals twice, and so does a terminal that closes.
const repeatedSignalGrace = 2 * time.Second

// interruptible ends on a signal to stop, so that what is done can be saved. A later one exits at once.
func interruptible(parent context.Context) (context.Context, context.CancelFunc) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGABRT)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancel(parent)
	go func() {
		select {
		case <-ctx.Done():
			signal.Stop(signals)
			return
		case <-signals:
			cancel()
		}
		first := time.Now()
		for range signals {
			if time.Since(first) > repeatedSignalGrace {
				os.Exit(int(exitInterrupted))
			}
		}
	}()
	return ctx, cancel
}

// surviveClosedPipes makes a write to a closed stdout or stderr fail, where it would end the process.
// The signal is no reason to stop, since a request to a dead worker raises it too.
func surviveClosedPipes() {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
}
