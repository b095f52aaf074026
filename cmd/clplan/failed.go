package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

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
	for _, c := range results.Cases {
		e.failed[c.ID] = e.failed[c.ID] || didNotPassOrSkip(c)
	}
	return e, nil
}

func didNotPassOrSkip(c report.Case) bool { return c.Status != report.Pass && c.Status != report.Skip }

// adoptCommand returns the plans of the earlier run, and takes over the flags that made its cases, unless they are given.
func (e *earlierFailures) adoptCommand(cmd *cobra.Command) ([]string, error) {
	plans, flags := splitCommand(e.results.Command)
	flags = slices.DeleteFunc(flags, func(flag savedFlag) bool {
		adopted := []string{"device", "set", "sweep", "loops", "warmup", "seed", "timeout", "wait", "against", "tolerance"}
		return !slices.Contains(adopted, flag.name) || cmd.Flags().Changed(flag.name)
	})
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
	cutShort := e.results.NotRun > 0 || len(e.results.Missing) > 0 || neverLoaded
	first := slices.IndexFunc(e.results.Cases, didNotPassOrSkip)
	if first >= 0 && !neverLoaded && !slices.ContainsFunc(allIDs, func(id string) bool { return e.failed[id] }) {
		return nil, fmt.Errorf("these plans have none of the cases that failed in %s, such as %q; name no plan to take that run's own", e.path, e.results.Cases[first].ID)
	}
	return slices.DeleteFunc(jobs, func(j job) bool {
		failed, ran := e.failed[j.testCase.ID]
		return !failed && (ran || !cutShort)
	}), nil
}
