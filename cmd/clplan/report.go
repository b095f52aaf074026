package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/clplan/clplan/report"
)

func newReportCommand() *cobra.Command {
	var o output
	cmd := &cobra.Command{
		Use:   "report RESULTS.json...",
		Short: "Render saved results, and merge shards and devices",
		Long: `Render saved results: files from clplan run --out, folders of them, or - for stdin.
Shards are joined, and each device gets a column. Of a run that was killed, it shows the cases that had ended.

The exit code is that of the run, or 2 if it would pass but shards or cases are missing.`,
		Example: `  clplan report results.json --format markdown
  clplan report shards/ --out all.json --out all.html`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name results that clplan run --out FILE.json has saved")
			}
			return nil
		},
		ValidArgsFunction: completeResults,
		RunE:              o.report,
	}
	o.addFlags(cmd)
	return cmd
}

func (o *output) report(cmd *cobra.Command, args []string) error {
	surviveClosedPipes()
	if err := o.validate(); err != nil {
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
	_, saveErr := o.save(results)
	if saveErr == nil {
		saveErr = o.setJournalsAside(cmd.ErrOrStderr())
	}
	if err := errors.Join(saveErr, o.print(cmd, results)); err != nil {
		return err
	}
	code := verdict(results.Cases)
	if code != exitFailed && (len(results.Missing) > 0 || results.NotRun > 0 || results.Unfinished) {
		return errors.New("the results are incomplete: shards are missing, or a run was stopped")
	}
	return code
}

// protectResults lets JSON replace a file that was read, since it holds all of that file. Nothing else may replace an input.
func (o *output) protectResults(reader *resultsReader, results *report.Results) error {
	var refusals []error
	for _, file := range o.files {
		overwrites := func(path string) bool { return isSameFile(file.target, path) }
		if slices.ContainsFunc(reader.passedOver, overwrites) || file.format != "json" && slices.ContainsFunc(reader.read, overwrites) {
			refusals = append(refusals, fmt.Errorf("--out %s would overwrite results that it would not hold; choose another name", file.name))
		}
	}
	for _, run := range append([]report.Results{*results}, results.Runs...) {
		for _, source := range run.Plans {
			refusals = append(refusals, o.refuseOverwriting("the plan", source.File))
		}
	}
	return cmp.Or(refusals...)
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
