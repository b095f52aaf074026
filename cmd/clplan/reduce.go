package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/clplan/clplan/cmd/clplan/internal/against"
	"github.com/clplan/clplan/cmd/clplan/internal/trial"
	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps"
	"github.com/clplan/clplan/steps/fuzz"
)

type reduceFlags struct {
	runFlags
	limit  time.Duration
	tries  int
	out    string
	status statusLine
	// wasCut is set if the search has cut out the failing step, whose plan then needs no reference.
	wasCut bool
}

func newReduceCommand() *cobra.Command {
	f := reduceFlags{runFlags: runFlags{selection: selection{shard: "1/1"}}}
	cmd := &cobra.Command{
		Use:   "reduce PLAN",
		Short: "Print the smallest plan that still fails",
		Long: `Take the first case of a plan that fails, and make it smaller for as long as it stays valid and
fails in the same way. Ctrl-C prints the smallest plan so far.

Exit codes: 0 a plan was printed, 2 nothing fails or there is a mistake, 3 nothing could run.`,
		Example: `  clplan reduce mine.yaml > small.yaml
  clplan reduce formats/formats --case order=R/ --for 30s
  clplan reduce recording --device gpu --against cpu --out small`,
		Args: cobra.MatchAll(needsPlans, cobra.ExactArgs(1)),
		RunE: f.reduce,
	}
	f.addOneCaseFlags(cmd)
	flags := cmd.Flags()
	flags.Lookup("case").Usage = "look only at the cases whose id matches `REGEXP`"
	flags.DurationVar(&f.settings.Timeout, "timeout", 0, "allow any one driver call `D` (default: the plan's, else 60s)")
	flags.DurationVar(&f.limit, "for", 2*time.Minute, "look for a failure, and then reduce it, for at most `D` each")
	flags.IntVar(&f.tries, "tries", 10, "run a case up to `N` times to see it fail")
	flags.StringVar(&f.out, "out", "", "write the plan and its files into the new folder `DIR`, and print nothing")
	return cmd
}

// checkFlags refuses, before any work, what would stop the search or the saving of its result.
func (f *reduceFlags) checkFlags(cmd *cobra.Command) error {
	if f.limit <= 0 || f.tries < 1 || cmd.Flags().Changed("timeout") && f.settings.Timeout <= 0 {
		return errors.New("--for, --tries and --timeout must be more than 0")
	}
	return f.requireEmptyOut()
}

func (f *reduceFlags) reduce(cmd *cobra.Command, args []string) error {
	err := f.checkFlags(cmd)
	if err != nil {
		return err
	}
	w, jobs, err := f.chosenJobs(cmd, args)
	if err != nil {
		return err
	}
	w.Stop()
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	f.status.out = cmd.ErrOrStderr()
	defer f.status.clear()
	reduction, err := f.searchInScratch(ctx, jobs)
	if err != nil {
		return err
	}
	f.status.say(fmt.Sprintf("clplan: reduced %q from %s to %d", reduction.Case.ID, count(reduction.StepsBefore, "step"), reduction.Steps))
	if !reduction.Complete {
		f.status.say("clplan: the search was cut short; reducing the result may gain more")
	}
	err = f.deliver(cmd.OutOrStdout(), reduction)
	if err == nil && ctx.Err() != nil {
		return exitInterrupted
	}
	return err
}

// reducedJob is the result of a search, ready to be delivered.
type reducedJob struct {
	fuzz.Reduction
	job job
	// notes are for the plan's comments.
	notes []string
	// scratch is the folder of the plan's data files.
	scratch string
}

// searchInScratch runs search with a new scratch folder, and removes the folder if the search fails.
func (f *reduceFlags) searchInScratch(ctx context.Context, jobs []job) (reducedJob, error) {
	scratch, err := os.MkdirTemp("", "clplan-reduced-")
	if err == nil {
		scratch, err = filepath.Abs(scratch)
	}
	if err != nil {
		return reducedJob{}, err
	}
	reduction, j, notes, err := f.search(ctx, jobs, scratch)
	if err != nil {
		_ = os.RemoveAll(scratch) // what is left does no harm
		return reducedJob{}, err
	}
	if f.settings.Seed != dataSeed {
		notes = append(notes, fmt.Sprintf("Run it with --seed %d.", f.settings.Seed))
	}
	return reducedJob{Reduction: reduction, job: j, notes: notes, scratch: scratch}, nil
}

// search reduces the first job that fails. notes are for the plan's comments, and scratch is for its data files.
func (f *reduceFlags) search(ctx context.Context, jobs []job, scratch string) (reduction fuzz.Reduction, j job, notes []string, err error) {
	cut, err := f.cutFirstFailure(ctx, jobs, scratch)
	if err != nil {
		return reduction, j, nil, err
	}
	if cut != nil {
		reduction, j, err = f.reduceSteps(ctx, []job{cut.job}, nil)
		reduction.StepsBefore = cut.executions
		if err == nil {
			f.wasCut = true
			return reduction, j, f.referenceNotes(ctx, reduction.Plan, j), nil
		}
	}
	oracle := against.New(f.reference, io.Discard)
	defer oracle.Stop()
	reduction, j, err = f.reduceSteps(ctx, jobs, oracle)
	return reduction, j, f.rerunNotes(), err
}

// reduceSteps drops and changes steps, and leaves the plan's own kernels alone. The oracle may be nil.
func (f *reduceFlags) reduceSteps(ctx context.Context, jobs []job, oracle *against.Oracle) (fuzz.Reduction, job, error) {
	var cases []*plan.Case
	for _, j := range jobs {
		cases = append(cases, j.testCase)
	}
	runner := f.newRunner(device.Info{}, 0) // each case brings its own
	runner.Oracle = oracle
	defer runner.Stop()
	reducer := fuzz.Reducer{Seed: runner.Seed, Tries: f.tries, Limit: f.limit, Working: f.status.show}
	reducer.Runner = func(c *plan.Case) fuzz.Runner {
		j := jobs[slices.Index(cases, c)]
		runner.Device = j.batch.Device
		runner.Timeout = j.timeout()
		return runner
	}
	reduction, err := reducer.Reduce(ctx, cases)
	j := jobs[max(slices.Index(cases, reduction.Case), 0)]
	if err == nil && reduction.Plan == "" {
		err = f.whyNoPlan(ctx, reduction, j)
	}
	return reduction, j, err
}

func (f *reduceFlags) whyNoPlan(ctx context.Context, r fuzz.Reduction, j job) error {
	switch {
	case r.Status == report.Error:
		// Check points into the user's own file, where it can.
		if _, err := steps.Check(r.Case.Plan(), j.batch.Settings); plan.Mistakes(err) != nil {
			return err
		}
		return fmt.Errorf("%s: %s; that is no failure of the driver, and clplan run shows where it is", r.Case.ID, r.Reason)
	case ctx.Err() != nil:
		return exitInterrupted
	case r.Status == report.Skip:
		f.status.say("clplan: every case was skipped: " + r.Reason)
		return exitNothingRan
	}
	return fmt.Errorf("nothing failed in %s, so there is nothing to reduce; for a rare failure, raise --loops, --tries or --for", count(r.Runs, "run"))
}

// newRunner gives a runner with the seed and the limits that the flags ask for.
func (f *reduceFlags) newRunner(on device.Info, timeout time.Duration) *trial.Runner {
	return &trial.Runner{Device: on, Seed: f.settings.Seed, Timeout: timeout, StartOrEndTimeout: discoveryTimeout(f.settings.Timeout)}
}

// commentedPlan is a failing plan under comments that say how it failed, and then the notes.
func commentedPlan(f fuzz.Failure, on device.Info, notes ...string) string {
	lines := []string{fmt.Sprintf("On %s (%s, driver %s):", on.Name(), on.Platform, on.Driver), fmt.Sprintf("%s: %s", f.Status, f.Reason)}
	if f.Failed > 0 && f.Failed < f.Runs {
		lines = append(lines, fmt.Sprintf("It failed in %d of %d runs.", f.Failed, f.Runs))
	}
	var text strings.Builder
	for _, line := range append(lines, notes...) {
		text.WriteString("# " + plan.Printable(line) + "\n")
	}
	return text.String() + f.Plan
}
