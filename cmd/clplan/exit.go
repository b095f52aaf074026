package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/clplan/clplan/cmd/clplan/internal/worker"
	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
)

// exit is an outcome that has been reported already.
type exit int

const (
	exitPassed      exit = 0
	exitFailed      exit = 1
	exitError       exit = 2
	exitNothingRan  exit = 3
	exitInterrupted exit = 130
)

func (e exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// exitCode prints an error, unless it has been reported, and says how to exit.
func exitCode(err error, stderr io.Writer) int {
	if code, reported := errors.AsType[exit](err); reported || err == nil {
		return int(code)
	}
	printError(stderr, err)
	if _, none := errors.AsType[*worker.NoDevice](err); none || errors.Is(err, device.ErrNone) {
		return int(exitNothingRan)
	}
	if _, died := errors.AsType[*worker.Death](err); died {
		return int(exitFailed)
	}
	return int(exitError)
}

// problems holds one error for each plan that has any.
type problems []error

func (p problems) Error() string { return errors.Join(p...).Error() }

func printError(stderr io.Writer, err error) {
	if each, ok := errors.AsType[problems](err); ok {
		for _, one := range each {
			printError(stderr, one)
		}
	} else if mistakes := plan.Mistakes(err); mistakes != nil {
		printMistakes(stderr, mistakes)
	} else {
		fmt.Fprintln(stderr, "clplan:", err)
	}
}

func printMistakes(stderr io.Writer, mistakes []*plan.Error) {
	const maxShown = 50
	for _, m := range mistakes[:min(len(mistakes), maxShown)] {
		fmt.Fprintln(stderr, m.Annotated())
	}
	if len(mistakes) > maxShown {
		fmt.Fprintf(stderr, "and %d more\n", len(mistakes)-maxShown)
	}
}

// exitCodeOfCases is the exit code of a run: that of its worst case.
func exitCodeOfCases(cases []report.Case) exit {
	worst := exitPassed
	ran := false
	for _, c := range cases {
		ran = ran || c.Status != report.Skip
		switch {
		case c.Status == report.Error && c.Alarming():
			worst = exitError
		case c.Alarming():
			worst = max(worst, exitFailed)
		}
	}
	if !ran {
		return exitNothingRan
	}
	return worst
}
