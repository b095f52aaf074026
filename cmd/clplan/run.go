package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/clplan/clplan/cmd/clplan/internal/worker"
	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps"
)

type runFlags struct {
	settingFlags
	selection
	output
	againstFlags
	longRunFlags
	devices  []string
	wait     string
	jobs     int
	failFast bool
}

func newRunCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run PLAN...",
		Short: "Run plans on a device",
		Long: `Run plans on a device. A plan is a file, a folder, - for stdin, a name from clplan list, or a case's id.

Exit codes: 0 passed, 1 the driver failed, 2 a mistake in the plan or the command line,
3 nothing could run. With --baseline, 1 means that something differs from it.`,
		Example: `  clplan run imagecopy --device gpu --set format=RGBA/UNSIGNED_INT8
  clplan run imagereadwrite --sweep width=256,1024,4096
  clplan run plans/ --out results.json
  clplan run formats --baseline known.csv --retries 2`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&f.devices, "device", nil, "`SEL`: an index, platform:device, gpu, cpu, part of a name, or all; repeatable (default: the first GPU, else the first device)")
	f.addAgainstFlags(cmd)
	f.addSettingFlags(cmd)
	flags.StringArrayVar(&f.patterns, "case", nil, "run only the cases whose id matches `REGEXP`; repeatable")
	flags.DurationVar(&f.settings.Timeout, "timeout", 0, "allow any one driver call `D`, such as 10s (default: the plan's, else 60s)")
	flags.StringVar(&f.wait, "wait", "block", "wait for events by `MODE`: block, or poll, which takes a core")
	f.addOutputFlags(cmd)
	flags.IntVar(&f.jobs, "jobs", 1, "run `N` cases at a time, which disturbs the timings")
	flags.StringVar(&f.shard, "shard", "1/1", "run only part `I/N` of the cases, with I from 1")
	flags.BoolVar(&f.failFast, "fail-fast", false, "stop after the first case that does not pass")
	f.addLongRunFlags(cmd)
	completeFlag(cmd, "wait", "block", "poll")
	completeFlag(cmd, "device", "gpu", "cpu", "all")
	return cmd
}

const maxJobs = 256

func (f *runFlags) validate(cmd *cobra.Command) error {
	f.settings.Poll = f.wait == "poll"
	switch {
	case f.wait != "block" && !f.settings.Poll:
		return errors.New("--wait: " + plan.Unknown("mode", f.wait, []string{"block", "poll"}))
	case f.jobs < 1 || f.jobs > maxJobs:
		return fmt.Errorf("--jobs must be from 1 to %d", maxJobs)
	case cmd.Flags().Changed("timeout") && f.settings.Timeout <= 0:
		return errors.New("--timeout must be more than 0")
	}
	return cmp.Or(f.validateSettings(cmd), f.validateAgainst(cmd), f.parse())
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	err := f.runAndReport(cmd, args)
	if _, reported := errors.AsType[exit](err); f.bisect && err != nil && !reported {
		return bisectExitOfError(err, cmd.ErrOrStderr())
	}
	return err
}

func (f *runFlags) runAndReport(cmd *cobra.Command, args []string) error {
	surviveClosedPipes()
	args, err := f.prepare(cmd, args)
	if err != nil {
		return err
	}
	starting := worker.Launch(cmd.ErrOrStderr()) // the driver loads while the plans are read
	loaded, failures := f.loadPlansAndIDs(args, cmd.InOrStdin())
	if failures != nil {
		starting.Stop()
		return failures
	}
	if err := f.protectPlans(loaded, args, cmd.InOrStdin()); err != nil {
		starting.Stop()
		return err
	}
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	results := f.newResults(cmd, args)
	journal := &journal{stderr: cmd.ErrOrStderr()}
	if err := f.runPlans(ctx, cmd, starting, loaded, results, journal); err != nil || f.list {
		return err
	}
	results.Unfinished = ctx.Err() != nil
	if !results.Unfinished {
		journal.add(journalEntry{Finished: true})
	}
	safe, saveErr := f.save(results)
	journal.close(safe)
	if err := errors.Join(saveErr, f.print(cmd, results)); err != nil {
		return err
	}
	return f.exitCodeOfRun(results)
}

// runPlans runs the plans. Its error means that there is nothing to report.
func (f *runFlags) runPlans(ctx context.Context, cmd *cobra.Command, starting worker.Starting, loaded []*plan.Plan, results *report.Results, journal *journal) error {
	first, err := starting.Await(ctx, discoveryTimeout(f.settings.Timeout))
	if err != nil && (f.list || f.earlier != nil) {
		return err // the results that --resume has read must not be replaced
	}
	if err != nil {
		return f.reportFailedStart(err, ctx.Err() != nil, loaded, results, journal)
	}
	jobs, sources, err := f.planJobs(loaded, first.Devices)
	if err == nil {
		err = f.protectNamedFiles(jobs)
	}
	if err == nil {
		results.Plans = sources
		results.Files = filesOfJobs(jobs)
		jobs, err = f.narrowJobs(jobs, results)
	}
	if err != nil {
		first.Stop()
		return err
	}
	if f.list {
		first.Stop()
		return listJobs(cmd.OutOrStdout(), jobs)
	}
	if f.earlier != nil {
		journal.continueRun(f.earlier, jobs)
	}
	tuneCollectorFor(len(jobs))
	results.NotRun = len(jobs)
	journal.start(f.files, *results)
	s := supervisor{jobs: jobs, parallel: f.jobs, failFast: f.failFast, stderr: cmd.ErrOrStderr(), journal: journal}
	s.baseline = f.baseline
	s.retries = f.retries
	s.timeLimit = f.timeLimit
	s.reference = f.reference
	results.Cases = s.run(ctx, first)
	results.NotRun -= len(results.Cases)
	return nil
}

// reportFailedStart fills in the results of a run whose first worker did not start.
func (f *runFlags) reportFailedStart(cause error, interrupted bool, loaded []*plan.Plan, results *report.Results, journal *journal) error {
	if _, died := errors.AsType[*worker.Death](cause); !died && !interrupted {
		return f.planMistakeOr(cause, loaded)
	}
	// A nominal device gives the best guess at the cases. If the plans have none on it, each stands for its own.
	nominal := device.Nominal()
	nominalJobs, _, err := f.jobsOn(loaded, nominal[:1])
	results.NotRun = len(loaded)
	if err == nil && interrupted {
		results.NotRun = len(nominalJobs)
	}
	if err := f.protectNamedFiles(nominalJobs); err != nil {
		return err
	}
	for _, p := range loaded {
		results.Plans = append(results.Plans, report.Source{Name: p.File(), File: p.File(), Text: p.Text()})
	}
	journal.start(f.files, *results)
	if interrupted {
		return nil
	}
	for index, p := range loaded {
		result := report.Case{ID: p.File(), Plan: p.File(), Rows: []report.Row{}}
		worker.Blame(&result, cause, p.File())
		journal.add(journalEntry{Index: index, Case: &result})
		results.Cases = append(results.Cases, result)
		results.NotRun--
	}
	return nil
}

func (f *runFlags) newResults(cmd *cobra.Command, args []string) *report.Results {
	results := &report.Results{
		FormatVersion: report.FormatVersion, Seed: f.settings.Seed, Version: version(), Started: time.Now().UTC().Truncate(time.Second),
		Command: repeatCommand(cmd, args), Cases: []report.Case{},
		Host: report.Host{OS: systemName(), Arch: runtime.GOARCH, CPUs: runtime.NumCPU(), TimerNS: steps.TimerResolution()},
	}
	if f.parts > 1 {
		results.Shard = f.part
		results.Shards = f.parts
	}
	for _, sweep := range f.settings.Sweep {
		results.Swept = append(results.Swept, assignedName(sweep))
	}
	return results
}

// repeatCommand has the flags that bear on what runs, and always the seed.
func repeatCommand(cmd *cobra.Command, args []string) []string {
	command := append([]string{"clplan", "run"}, args...)
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Name != "seed" && (!flag.Changed || flag.Name == "format" || flag.Name == "out" || flag.Name == "resume") {
			return
		}
		values := []string{flag.Value.String()}
		if list, repeatable := flag.Value.(pflag.SliceValue); repeatable {
			values = list.GetSlice()
		}
		for _, value := range values {
			if flag.NoOptDefVal == "" {
				command = append(command, "--"+flag.Name, value)
			} else if value == flag.NoOptDefVal {
				command = append(command, "--"+flag.Name)
			}
		}
	})
	return command
}
