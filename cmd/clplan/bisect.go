package main

import (
	"errors"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/clplan/clplan/cmd/clplan/internal/worker"
	"github.com/clplan/clplan/report"
)

// exitUntestable makes git bisect run skip a commit.
const exitUntestable exit = 125

// bisectExitOfError prints the error of a run that has no results. Only the driver's death says anything about it.
func bisectExitOfError(err error, stderr io.Writer) exit {
	exitCode(err, stderr)
	if _, died := errors.AsType[*worker.Death](err); died {
		return exitFailed
	}
	return exitUntestable
}

// bisectExitOfResults calls a driver bad for any failure, and good only if every case was seen to its end.
func bisectExitOfResults(results *report.Results) exit {
	ran := slices.ContainsFunc(results.Cases, func(c report.Case) bool { return c.Status != report.Skip })
	failed := slices.ContainsFunc(results.Cases, func(c report.Case) bool { return c.Alarming() && c.Status != report.Error })
	switch {
	case ran && failed:
		return exitFailed
	case exitCodeOfCases(results.Cases) != exitPassed || results.NotRun > 0 || results.Unfinished:
		return exitUntestable
	}
	return exitPassed
}

// bisectFlagError keeps a mistyped flag from marking every commit as bad. The parser may have stopped before --bisect.
func bisectFlagError(cmd *cobra.Command, err error) error {
	if slices.Contains(os.Args, "--bisect") {
		return bisectExitOfError(err, cmd.ErrOrStderr())
	}
	return err
}
