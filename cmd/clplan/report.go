package main

import (
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/clplan/clplan/report"
)

type reportFlags struct {
	output
	baselineFlag
	caseFilter
}

func newReportCommand() *cobra.Command {
	var o reportFlags
	cmd := &cobra.Command{
		Use:   "report RESULTS.json...",
		Short: "Render saved results, and merge shards and devices",
		Long: `Render saved results: files from clplan run --out, folders of them, or - for stdin.
Shards are joined, and each device gets a column. Of a run that was killed, it shows the cases that had ended.

The exit code is that of the run, or 2 if it would pass but shards or cases are missing.`,
		Example: `  clplan report results.json --format markdown
  clplan report shards/ --out all.json --out all.html
  clplan report results.json --format baseline > known.csv`,
		Args:              withHint(cobra.MinimumNArgs(1), "name results that clplan run --out FILE.json has saved"),
		ValidArgsFunction: completeResults,
		RunE:              o.report,
	}
	o.addOutputFlags(cmd)
	o.addBaselineFlag(cmd)
	cmd.Flags().StringArrayVar(&o.patterns, "case", nil, "show only the cases whose id matches `REGEXP`; repeatable")
	return cmd
}

func (o *reportFlags) report(cmd *cobra.Command, args []string) error {
	surviveClosedPipes()
	if err := o.validate(); err != nil {
		return err
	}
	if err := o.readBaseline(cmd, &o.output); err != nil {
		return err
	}
	reader := resultsReader{stdin: cmd.InOrStdin(), stderr: cmd.ErrOrStderr()}
	results, err := reader.readAll(args)
	if err != nil {
		return err
	}
	if err := o.protectResults(&reader, results); err != nil {
		return err
	}
	if o.baseline != nil {
		o.baseline.Apply(results)
	}
	if err := o.keepPickedCases(&reader, results); err != nil {
		return err
	}
	_, saveErr := o.save(results)
	if saveErr == nil {
		saveErr = o.setJournalsAside(cmd.ErrOrStderr())
	}
	if err := errors.Join(saveErr, o.print(cmd, results)); err != nil {
		return err
	}
	code := exitCodeOfResults(results)
	if code != exitFailed && (len(results.Missing) > 0 || results.NotRun > 0 || results.Unfinished) {
		return errors.New("the results are incomplete: shards are missing, or a run was stopped")
	}
	return code
}

// keepPickedCases applies --case. What is left may not replace a file that was read.
func (o *reportFlags) keepPickedCases(reader *resultsReader, results *report.Results) error {
	if o.patterns == nil {
		return nil
	}
	for _, path := range reader.read {
		if err := o.refuseOverwriting("the cases that --case leaves out of", path); err != nil {
			return err
		}
	}
	var ids []string
	for _, c := range results.Cases {
		ids = append(ids, c.ID)
	}
	matches, err := o.matcher(ids)
	if err != nil {
		return err
	}
	results.Cases = slices.DeleteFunc(results.Cases, func(c report.Case) bool { return !matches(c.ID) })
	return nil
}

// setJournalsAside keeps an older journal from being read in place of a JSON file that was just written.
func (o *output) setJournalsAside(stderr io.Writer) error {
	var failures []error
	for _, file := range o.files {
		if file.format == "json" {
			failures = append(failures, setJournalAside(file.journalPath(), stderr))
		}
	}
	return errors.Join(failures...)
}
