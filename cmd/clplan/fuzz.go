package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/clplan/clplan/cmd/clplan/internal/against"
	"github.com/clplan/clplan/cmd/clplan/internal/trial"
	"github.com/clplan/clplan/cmd/clplan/internal/worker"
	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps"
	"github.com/clplan/clplan/steps/fuzz"
)

// dataSeed is the seed that generated plans run with. It is run's default, so a saved plan needs no flag.
const dataSeed = 1

type fuzzFlags struct {
	fuzz.Campaign
	againstFlags
	fromFlags
	devices   []string
	dir       string
	memory    string
	plans     int
	jobs      int
	timeout   time.Duration
	print     bool
	known     []string
	listKnown bool
}

func newFuzzCommand() *cobra.Command {
	var f fuzzFlags
	cmd := &cobra.Command{
		Use:   "fuzz",
		Short: "Look for driver bugs with generated plans",
		Long: `Run random, valid plans on a device. Failures are grouped by cause, and one reduced plan
is saved for each group. Ctrl-C ends the search and keeps what was found.

Exit codes: 0 nothing was found, 1 something was, 2 a mistake in the command line or in clplan,
3 nothing could run.`,
		Example: `  clplan fuzz --for 5m
  clplan fuzz --plans 10000 --seed 7 --verbs copy,fill
  clplan fuzz --invalid --known found --known errors
  clplan fuzz --from found/fuzz-1-13.yaml
  clplan fuzz --seed 7 --first 4711 --print`,
		Args: cobra.NoArgs,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&f.devices, "device", nil, "`SEL`, as for run. Several devices of one platform share a context in some plans")
	f.addAgainstFlags(cmd)
	flags.IntVar(&f.plans, "plans", 0, "stop after `N` plans")
	flags.DurationVar(&f.Duration, "for", 0, "start no plan after `D`, such as 5m (default: 1m, without --plans)")
	flags.IntVar(&f.jobs, "jobs", 1, "run `N` plans at a time, each in its own process")
	flags.StringVar(&f.memory, "memory", "", "let the objects of all running plans take `SIZE` together (default: a quarter of the memory, at most 4.25 GiB)")
	flags.Uint64Var(&f.Seed, "seed", 1, "derive the plans from `N`")
	flags.StringVar(&f.dir, "dir", "found", "save the plans that fail in `DIR`")
	flags.StringSliceVar(&f.Verbs, "verbs", nil, "use only the verbs in `LIST`, and what they need")
	flags.BoolVar(&f.Invalid, "invalid", false, "add calls with one wrong argument, which the driver must refuse")
	flags.StringArrayVar(&f.known, "known", nil, "keep away from the faults that the plans in `PLAN` show: a file, a folder or a bundled name")
	flags.BoolVar(&f.listKnown, "list-known", false, "also list the known plans that fail, and the steps that are left out for each")
	f.addFromFlags(cmd)
	flags.IntVar(&f.First, "first", 1, "start at plan `N` of the seed")
	flags.BoolVar(&f.print, "print", false, "print the first plan, and run nothing")
	flags.BoolVar(&f.FailFast, "fail-fast", false, "stop after the first group")
	flags.DurationVar(&f.timeout, "timeout", 20*time.Second, "allow any one driver call `D`")
	flags.DurationVar(&f.ReduceFor, "reduce-for", 30*time.Second, "reduce each failure for at most `D`")
	completeFlag(cmd, "device", "gpu", "cpu")
	completeFlag(cmd, "verbs", fuzz.Verbs()...)
	return cmd
}

func (f *fuzzFlags) validate(cmd *cobra.Command) error {
	const mostPlans = math.MaxInt32
	for _, verb := range f.Verbs {
		if !slices.Contains(fuzz.Verbs(), verb) {
			return errors.New("--verbs: " + plan.Unknown("verb", verb, fuzz.Verbs()))
		}
	}
	switch given := cmd.Flags().Changed; {
	case given("plans") && (f.plans < 1 || f.plans > mostPlans), f.First < 1 || f.First > mostPlans:
		return fmt.Errorf("--plans and --first must be from 1 to %d", mostPlans)
	case f.jobs < 1 || f.jobs > maxJobs:
		return fmt.Errorf("--jobs must be from 1 to %d", maxJobs)
	case given("for") && f.Duration <= 0, f.timeout <= 0, f.ReduceFor < 0:
		return errors.New("--for and --timeout must be more than 0, and --reduce-for may not be less")
	case !given("plans") && !given("for"):
		f.Duration = time.Minute
	}
	f.Last = f.First + f.plans - 1
	if f.plans == 0 {
		f.Last = f.First + mostPlans
	}
	return cmp.Or(f.readMemory(cmd.Flags().Changed("memory")), f.validateAgainst(cmd))
}

func (f *fuzzFlags) run(cmd *cobra.Command, _ []string) error {
	if err := f.validate(cmd); err != nil {
		return err
	}
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	if err := f.askDevice(ctx, cmd.ErrOrStderr()); err != nil {
		return err
	}
	if err := f.loadFrom(cmd); err != nil {
		return err
	}
	first, err := f.Plan(f.First)
	if err != nil {
		return err
	}
	if f.print {
		_, err := io.WriteString(cmd.OutOrStdout(), first)
		return err
	}
	f.Known, err = f.loadCases(f.known, cmd.InOrStdin())
	if err != nil {
		return err
	}
	var runners []*trial.Runner
	var jobs []fuzz.Runner
	for range f.jobs {
		runner := &trial.Runner{Device: f.Device, Seed: dataSeed, Timeout: f.timeout, Oracle: against.New(f.reference, io.Discard)}
		runner.StartOrEndTimeout = discoveryTimeout(f.timeout)
		runner.PlansMayTakeLonger = !cmd.Flags().Changed("timeout")
		defer runner.Oracle.Stop()
		runners = append(runners, runner)
		jobs = append(jobs, runner)
	}
	finds, err := newFindings(&f.Campaign, runners, f.dir, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	finds.notes = f.rerunNotes()
	summary, err := f.RunJobs(ctx, jobs, finds)
	if len(f.From) > 0 && (summary.Edges != nil || err == nil && ctx.Err() == nil) {
		finds.status.clear()
		showEdges(cmd.OutOrStdout(), summary.Edges)
	}
	finds.summarise(cmd.OutOrStdout(), summary)
	if f.listKnown {
		listKnown(cmd.OutOrStdout(), summary.KnownFaults)
	}
	switch {
	case err != nil && len(summary.Groups) > 0 && slices.ContainsFunc(runners, func(r *trial.Runner) bool { return errors.Is(err, r.Broken) }):
		printError(cmd.ErrOrStderr(), err)
		return exitFailed
	case err != nil:
		return err
	case slices.ContainsFunc(summary.Groups, func(g *fuzz.Group) bool { return g.Status == report.Error }):
		return exitError
	case len(summary.Groups) > 0:
		return exitFailed
	case ctx.Err() != nil:
		return exitInterrupted
	case summary.Passed == 0:
		return exitNothingRan
	}
	return nil
}

// loadCases gives the cases of some plans on the device, unless a plan has a mistake.
func (f *fuzzFlags) loadCases(args []string, stdin io.Reader) (all []*plan.Case, err error) {
	loaded, failures := loadPlans(args, stdin)
	if failures != nil {
		return nil, failures
	}
	settings := plan.Settings{Seed: dataSeed}
	for _, p := range loaded {
		cases, err := steps.Cases(p, settings, f.Device)
		if _, mistakes := steps.Check(p, settings); err != nil || mistakes != nil {
			return nil, cmp.Or(err, mistakes)
		}
		all = append(all, cases...)
	}
	return all, nil
}

// askDevice tells the generator what the device has.
func (f *fuzzFlags) askDevice(ctx context.Context, stderr io.Writer) error {
	w, err := worker.Start(ctx, stderr, discoveryTimeout(f.timeout))
	if err != nil {
		return err
	}
	defer w.Stop()
	chosen, err := selectDevices(w.Devices, f.devices)
	if err == nil {
		err = f.chooseReference(w.Devices)
	}
	if err != nil {
		return err
	}
	if err := f.chooseOthers(w.Devices, chosen); err != nil {
		return err
	}
	f.Device = chosen[0]
	f.Readable = map[device.ImageType][]device.Format{}
	f.Writable = map[device.ImageType][]device.Format{}
	lists, err := w.Formats(ctx, f.Device, f.timeout)
	for _, list := range lists {
		f.Readable[list.Type] = list.Reads
		f.Writable[list.Type] = list.Writes
	}
	return err
}
