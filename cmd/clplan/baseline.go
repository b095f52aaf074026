package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
)

// baselineFlag is --baseline.
type baselineFlag struct {
	baselinePath string
	// baseline is nil without the flag.
	baseline *report.Baseline
}

func (b *baselineFlag) addBaselineFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&b.baselinePath, "baseline", "", "fail only on what differs from the known results in `FILE`; --format baseline writes one")
}

// readBaseline comes after the output is validated.
func (b *baselineFlag) readBaseline(cmd *cobra.Command, o *output) error {
	if !cmd.Flags().Changed("baseline") {
		return nil
	}
	if err := o.refuseOverwriting("the baseline", b.baselinePath); err != nil {
		return err
	}
	file, err := os.Open(b.baselinePath)
	if err != nil {
		return fmt.Errorf("--baseline %q: %w", b.baselinePath, errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }()
	b.baseline, err = report.ReadBaseline(b.baselinePath, file)
	if each, several := err.(interface{ Unwrap() []error }); several {
		return problems(each.Unwrap())
	}
	return err
}

// leaveOutOmitted drops the jobs that the baseline omits, and notes in the results what it did.
// allIDs are the ids of the plans' cases, including those that the flags did not pick.
func (b *baselineFlag) leaveOutOmitted(jobs []job, allIDs []string, results *report.Results) []job {
	if b.baseline == nil {
		return jobs
	}
	var plans []string
	for _, source := range results.Plans {
		plans = append(plans, source.Name)
	}
	results.Baseline = b.baseline.Notes(plans, allIDs)
	before := len(jobs)
	jobs = slices.DeleteFunc(jobs, func(j job) bool { return j.earlier == nil && b.baseline.Omits(j.testCase.ID) })
	results.Baseline.Omitted = before - len(jobs)
	return jobs
}

// judgeAgain replaces what an earlier baseline said of a case.
func (b *baselineFlag) judgeAgain(c *report.Case) {
	c.Expected = ""
	c.Unexpected = ""
	if b.baseline != nil {
		b.baseline.Judge(c)
	}
}

// warnOfUnmatchedLines is for the formats that have no place for them.
func (o *output) warnOfUnmatchedLines(cmd *cobra.Command, results *report.Results) {
	if results.Baseline == nil || o.format == "table" {
		return
	}
	for _, text := range results.Baseline.Unmatched {
		fmt.Fprintln(cmd.ErrOrStderr(), "clplan: warning:", plan.Printable(text))
	}
}

// exitCodeOfResults is exitCodeOfCases, except that a baseline may expect that nothing runs.
func exitCodeOfResults(results *report.Results) exit {
	code := exitCodeOfCases(results.Cases)
	if code != exitNothingRan || results.Baseline == nil {
		return code
	}
	switch {
	case slices.ContainsFunc(results.Cases, func(c report.Case) bool { return c.Alarming() }):
		return exitFailed
	case len(results.Cases) > 0, results.Baseline.Omitted > 0 && results.NotRun == 0:
		return exitPassed
	}
	return code
}
