package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
)

// longRunFlags are the flags that make run a gate, or split a long run into several.
type longRunFlags struct {
	baselineFlag
	resume     bool
	list       bool
	bisect     bool
	failedPath string
	retries    int
	timeLimit  time.Duration

	// earlier and failures are nil unless --resume and --failed have read results.
	earlier  *earlierRun
	failures *earlierFailures
}

func (f *longRunFlags) addLongRunFlags(cmd *cobra.Command) {
	f.addBaselineFlag(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.resume, "resume", false, "keep the cases that have ended in --out FILE.json, and run the others")
	flags.StringVar(&f.failedPath, "failed", "", "run only the cases that did not pass or skip in `RESULTS.json`")
	flags.IntVar(&f.retries, "retries", 0, "run a failed case again up to `N` times, alone in a new process, to see if it is flaky")
	flags.DurationVar(&f.timeLimit, "for", 0, "start no case after `D`, such as 30m")
	flags.BoolVar(&f.list, "list", false, "print the ids of the cases, and run none")
	flags.BoolVar(&f.bisect, "bisect", false, "exit as git bisect run expects: 0 good, 1 bad, 125 no way to tell")
	cmd.SetFlagErrorFunc(bisectFlagError)
}

// prepare checks the flags and reads the files that they name. It returns the plans to run, which --failed may supply.
func (f *runFlags) prepare(cmd *cobra.Command, args []string) (plans []string, err error) {
	switch {
	case f.retries < 0:
		return nil, errors.New("--retries may not be negative")
	case cmd.Flags().Changed("for") && f.timeLimit <= 0:
		return nil, errors.New("--for must be more than 0")
	}
	if err := f.output.validate(); err != nil {
		return nil, err
	}
	if cmd.Flags().Changed("failed") {
		f.failures, err = f.readFailures(cmd, f.failedPath)
	}
	if f.failures != nil && len(args) == 0 {
		args, err = f.failures.adoptCommand(cmd)
	}
	if err == nil && f.resume {
		f.earlier, err = f.readEarlierRun()
	}
	if err != nil {
		return nil, err
	}
	if err := needsPlans(cmd, args); err != nil {
		return nil, err
	}
	if err := f.validate(cmd); err != nil {
		return nil, err
	}
	return args, f.readBaseline(cmd, &f.output)
}

// narrowJobs applies --failed, --resume and --baseline. They come after --shard, so that they move no case to another shard.
func (f *runFlags) narrowJobs(jobs []job, results *report.Results) (_ []job, err error) {
	if f.failures != nil {
		jobs, err = f.failures.pick(jobs, f.allIDs)
	}
	if err == nil && f.earlier != nil {
		err = f.earlier.giveResultsTo(jobs, results)
	}
	for _, j := range jobs {
		if j.earlier != nil {
			f.judgeAgain(j.earlier)
		}
	}
	return f.leaveOutOmitted(jobs, f.allIDs, results), err
}

// listJobs prints each id that would run, once for all devices.
func listJobs(stdout io.Writer, jobs []job) error {
	err := writeBuffered(stdout, func(w io.Writer) error {
		listed := map[string]bool{}
		for _, j := range jobs {
			if j.earlier != nil || listed[j.testCase.ID] {
				continue
			}
			listed[j.testCase.ID] = true
			if _, err := fmt.Fprintln(w, plan.Printable(j.testCase.ID)); err != nil {
				return err
			}
		}
		return nil
	})
	if errors.Is(err, syscall.EPIPE) {
		return nil // the reader, such as head, has seen enough
	}
	return err
}

// retryFailures comes after all the jobs, so that nothing runs beside a retry. One outcome that differs settles a case.
func (s *supervisor) retryFailures(ctx context.Context) {
	for index := range s.results {
		result := &s.results[index]
		if !result.Alarming() || !slices.Contains([]report.Status{report.Fail, report.Slow, report.Crash, report.Timeout}, result.Status) {
			continue
		}
		for len(result.Retries) < s.retries && !result.Flaky && ctx.Err() == nil && !s.isOutOfTime() {
			again := s.runAlone(ctx, s.jobs[index])
			if len(again) == 0 || again[0].Status == report.Error {
				break // it was interrupted, or says nothing about the driver
			}
			result.AddRetry(&again[0])
			s.journal.add(journalEntry{Index: index, Case: result})
		}
	}
}

// runAlone runs a job in a worker of its own, from its start to its exit.
func (s *supervisor) runAlone(ctx context.Context, j job) []report.Case {
	j.earlier = nil
	alone := supervisor{jobs: []job{j}, parallel: 1, stderr: s.stderr, journal: &journal{}, reference: s.reference}
	return alone.run(ctx, nil)
}

func (s *supervisor) isOutOfTime() bool {
	return s.timeLimit > 0 && time.Since(s.started) > s.timeLimit
}

// takeEarlierResults fills in the cases that ended before --resume.
func (s *supervisor) takeEarlierResults() {
	for index, j := range s.jobs {
		if j.earlier != nil {
			s.results[index] = *j.earlier
			s.progress.show(index, j.testCase.ID, 1)
		}
	}
}

// exitCodeOfRun is the exit code of a run that has been reported.
func (f *runFlags) exitCodeOfRun(results *report.Results) exit {
	switch {
	case f.bisect:
		return bisectExitOfResults(results)
	case results.Unfinished:
		return exitInterrupted
	case f.failures != nil && len(results.Cases)+results.NotRun == 0:
		return exitPassed // nothing was left to mend
	}
	return exitCodeOfResults(results)
}
