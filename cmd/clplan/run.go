package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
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
	device, wait string
	jobs         int
	failFast     bool
}

func newRunCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run PLAN...",
		Short: "Run plans on a device",
		Long: `Run plans on a device. A plan is a file, a folder, - for stdin, or a name from clplan list.

Exit codes: 0 passed, 1 the driver failed, 2 a mistake in the plan or the command line,
3 nothing could run.`,
		Example: `  clplan run imagecopy --device gpu --set format=RGBA/UNSIGNED_INT8
  clplan run imagereadwrite --sweep width=256,1024,4096
  clplan run plans/ --out results.json`,
		Args: needsPlans,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.device, "device", "", "`SEL`: an index, platform:device, gpu, cpu, part of a name, or all (default: the first GPU, else the first device)")
	f.addTo(cmd)
	flags.StringVar(&f.pattern, "case", "", "run only the cases whose id matches `REGEXP`")
	flags.DurationVar(&f.settings.Timeout, "timeout", 0, "allow any one driver call `D`, such as 10s (default: the plan's, else 60s)")
	flags.StringVar(&f.wait, "wait", "block", "wait for events by `MODE`: block, or poll, which takes a core")
	f.addFlags(cmd)
	flags.IntVar(&f.jobs, "jobs", 1, "run `N` cases at a time, which disturbs the timings")
	flags.StringVar(&f.shard, "shard", "1/1", "run only part `I/N` of the cases, with I from 1")
	flags.BoolVar(&f.failFast, "fail-fast", false, "stop after the first case that does not pass")
	completeFlag(cmd, "wait", "block", "poll")
	completeFlag(cmd, "device", "gpu", "cpu", "all")
	return cmd
}

func (f *runFlags) validate(cmd *cobra.Command) error {
	const mostJobs = 256
	f.settings.Poll = f.wait == "poll"
	switch {
	case f.wait != "block" && !f.settings.Poll:
		return errors.New("--wait: " + plan.Unknown("mode", f.wait, []string{"block", "poll"}))
	case f.jobs < 1 || f.jobs > mostJobs:
		return fmt.Errorf("--jobs must be from 1 to %d", mostJobs)
	case cmd.Flags().Changed("timeout") && f.settings.Timeout <= 0:
		return errors.New("--timeout must be more than 0")
	}
	return cmp.Or(f.settle(cmd), f.parse(), f.output.validate())
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	surviveClosedPipes()
	if err := f.validate(cmd); err != nil {
		return err
	}
	loaded, failures := loadPlans(args, cmd.InOrStdin())
	if failures != nil {
		return failures
	}
	if err := f.protectPlans(loaded, args, cmd.InOrStdin()); err != nil {
		return err
	}
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	results := f.newResults(cmd, args)
	journal := &journal{stderr: cmd.ErrOrStderr()}
	if err := f.gather(ctx, cmd, loaded, results, journal); err != nil {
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
	if ctx.Err() != nil {
		return exitInterrupted
	}
	return verdict(results.Cases)
}

// gather runs the plans. Its error means that there is nothing to report.
func (f *runFlags) gather(ctx context.Context, cmd *cobra.Command, loaded []*plan.Plan, results *report.Results, journal *journal) error {
	first, err := worker.Start(ctx, cmd.ErrOrStderr(), discoveryTimeout(f.settings.Timeout))
	if err != nil {
		return f.gatherWithoutDevice(ctx, err, loaded, results, journal)
	}
	jobs, sources, err := f.planJobs(loaded, first.Devices)
	if err == nil {
		err = f.protectNamedFiles(jobs)
	}
	if err != nil {
		first.Stop()
		return err
	}
	saveMemoryFor(len(jobs))
	results.Plans = sources
	results.NotRun = len(jobs)
	journal.start(f.files, *results)
	s := supervisor{jobs: jobs, parallel: f.jobs, failFast: f.failFast, stderr: cmd.ErrOrStderr(), journal: journal}
	results.Cases = s.run(ctx, first)
	results.NotRun -= len(results.Cases)
	return nil
}

// gatherWithoutDevice fills in the results of a run whose first worker did not start.
func (f *runFlags) gatherWithoutDevice(ctx context.Context, cause error, loaded []*plan.Plan, results *report.Results, journal *journal) error {
	interrupted := ctx.Err() != nil
	if _, died := errors.AsType[*worker.Death](cause); !died && !interrupted {
		return f.mistakesBefore(cause, loaded)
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

// mistakesBefore puts the plans' own mistakes before the lack of a device, since they can be mended anywhere.
func (f *runFlags) mistakesBefore(noDevice error, loaded []*plan.Plan) error {
	for _, p := range loaded {
		if _, err := steps.Check(p, f.forPlan(p, loaded)); err != nil {
			return err
		}
	}
	return noDevice
}

func (f *runFlags) planJobs(loaded []*plan.Plan, devices []device.Info) (jobs []job, sources []report.Source, err error) {
	chosen, err := device.Select(devices, f.device)
	if err != nil {
		return nil, nil, err
	}
	return f.jobsOn(loaded, chosen)
}

func (f *runFlags) jobsOn(loaded []*plan.Plan, chosen []device.Info) (jobs []job, sources []report.Source, err error) {
	for _, p := range loaded {
		sources = append(sources, report.Source{File: p.File(), Text: p.Text()})
	}
	matched := 0
	for _, d := range chosen {
		var all []job
		for i, p := range loaded {
			batch := &worker.Batch{File: p.File(), Text: p.Text(), Settings: f.forPlan(p, loaded), Device: d}
			cases, err := steps.Cases(p, batch.Settings, d)
			if err != nil {
				return nil, nil, err
			}
			for index, c := range cases {
				all = append(all, job{batch, index, c})
				sources[i].Name = c.PlanName()
			}
		}
		all = slices.DeleteFunc(all, func(j job) bool { return !f.matches(j.testCase.ID) })
		jobs = append(jobs, f.share(all)...)
		matched += len(all)
	}
	if matched == 0 && f.pattern != "" {
		return nil, nil, fmt.Errorf("no case's id matches --case %s; an id is name/axis=value/axis=value", f.pattern)
	}
	return jobs, sources, nil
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
		if flag.Name != "seed" && (!flag.Changed || flag.Name == "format" || flag.Name == "out") {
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
