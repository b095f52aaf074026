package main

import (
	"fmt"
	"slices"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
)

// earlierFailures is what --failed has read.
type earlierFailures struct {
	path    string
	results *report.Results
	// failed has every id in the results. It is true if the case neither passed nor was skipped, on any device.
	failed map[string]bool
}

func (o *output) readFailures(cmd *cobra.Command, path string) (*earlierFailures, error) {
	reader := resultsReader{stdin: cmd.InOrStdin(), stderr: cmd.ErrOrStderr()}
	results, err := reader.readAll([]string{path})
	if err != nil {
		return nil, err
	}
	for _, read := range slices.Concat(reader.read, reader.superseded) {
		if err := o.refuseOverwriting("the results that --failed reads,", read); err != nil {
			return nil, err
		}
	}
	e := &earlierFailures{path: path, results: results, failed: map[string]bool{}}
	// The results do not tell an omitted case, which may take the machine down, from one that was not reached.
	if notes := results.Baseline; notes != nil && notes.Omitted > 0 && e.wasCutShort() && !cmd.Flags().Changed("baseline") {
		return nil, fmt.Errorf("%s was cut short, so --failed would also run the cases that %q omits; add --baseline", path, notes.File)
	}
	for _, c := range results.Cases {
		e.failed[c.ID] = e.failed[c.ID] || didNotPassOrSkip(c)
	}
	return e, nil
}

func (e *earlierFailures) wasCutShort() bool {
	return e.results.NotRun > 0 || len(e.results.Missing) > 0
}

func didNotPassOrSkip(c report.Case) bool { return c.Status != report.Pass && c.Status != report.Skip }

// commandsToRepeat are those of the runs that left something to do, or else the first run's.
func (e *earlierFailures) commandsToRepeat() (commands [][]string) {
	for index, run := range e.results.Runs {
		failedThere := func(c report.Case) bool { return c.Run == index && didNotPassOrSkip(c) }
		if run.NotRun > 0 || len(e.results.Missing) > 0 || slices.ContainsFunc(e.results.Cases, failedThere) {
			commands = append(commands, run.Command)
		}
	}
	if commands == nil {
		return [][]string{e.results.Command}
	}
	return commands
}

// adoptCommand returns the plans of the earlier runs, and takes over the flags that made their cases, unless they are given.
func (e *earlierFailures) adoptCommand(cmd *cobra.Command) ([]string, error) {
	var plans []string
	var flags []savedFlag
	commands := e.commandsToRepeat()
	for index, command := range commands {
		ownPlans, ownFlags := splitCommand(command)
		ownFlags = slices.DeleteFunc(ownFlags, func(flag savedFlag) bool {
			adopted := []string{"device", "set", "sweep", "loops", "warmup", "seed", "timeout", "wait", "against", "tolerance"}
			return !slices.Contains(adopted, flag.name) || cmd.Flags().Changed(flag.name)
		})
		// A failure could pass with another run's device or seed, and so look mended.
		if index > 0 && !slices.Equal(ownFlags, flags) {
			return nil, fmt.Errorf("%s has runs with different flags; give --failed one run's file, or give those flags yourself:\n  %s\n  %s",
				e.path, plan.Printable(shellescape.QuoteCommand(commands[0])), plan.Printable(shellescape.QuoteCommand(command)))
		}
		flags = ownFlags
		plans = append(plans, slices.DeleteFunc(ownPlans, func(name string) bool { return slices.Contains(plans, name) })...)
	}
	for _, flag := range flags {
		if err := cmd.Flags().Set(flag.name, flag.value); err != nil {
			return nil, fmt.Errorf("%s: %w", e.path, err)
		}
	}
	return plans, nil
}

// pick keeps the jobs that failed. If the earlier run was cut short, the cases that it did not reach have not passed either.
func (e *earlierFailures) pick(jobs []job, allIDs []string) ([]job, error) {
	// Where the driver died as it loaded, the results have plans in place of cases.
	neverLoaded := slices.ContainsFunc(e.results.Cases, func(c report.Case) bool { return c.Device.Name == "" })
	cutShort := e.wasCutShort() || neverLoaded
	first := slices.IndexFunc(e.results.Cases, didNotPassOrSkip)
	if first >= 0 && !neverLoaded && !slices.ContainsFunc(allIDs, func(id string) bool { return e.failed[id] }) {
		return nil, fmt.Errorf("these plans have none of the cases that failed in %s, such as %q; name no plan to take that run's own", e.path, e.results.Cases[first].ID)
	}
	return slices.DeleteFunc(jobs, func(j job) bool {
		failed, ran := e.failed[j.testCase.ID]
		return !failed && (ran || !cutShort)
	}), nil
}
