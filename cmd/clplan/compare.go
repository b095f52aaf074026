package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/clplan/clplan/report"
)

type compareFlags struct {
	output
	threshold string
}

func newCompareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare OLD.json NEW.json",
		Short: "Show what changed between two runs: verdicts, times and environment",
		Long: `Show what changed between two runs: verdicts, times and environment.
Each side may be a folder of shards or of repeated runs. With three runs a side, smaller changes show.

Exit codes: 0 no worse, 1 worse, 2 a mistake. Worse is a row that is slower, or a case that fails newly,
more gravely or in another way, is newly skipped, or is missing from NEW.`,
		Example: `  clplan compare before.json after.json
  clplan compare before/ after/ --threshold 20% --format markdown`,
		Args:              withHint(cobra.ExactArgs(2), "name the old results and the new: two files from clplan run --out FILE.json, or two folders"),
		ValidArgsFunction: completeResults,
		RunE:              f.run,
	}
	cmd.Flags().StringVar(&f.threshold, "threshold", "50%", "a row is slower if it takes `PERCENT` more time")
	cmd.Flags().StringVar(&f.format, "format", "table", "print as `FORMAT`: table, markdown or jira")
	cmd.Flags().BoolVar(&f.log, "log", false, "list every row, however many")
	completeFlag(cmd, "format", "table", "markdown", "jira")
	return cmd
}

func (f *compareFlags) run(cmd *cobra.Command, args []string) error {
	// The sign is required, since 0.2 could mean a fifth or a five-hundredth.
	number, signed := strings.CutSuffix(f.threshold, "%")
	percent, err := strconv.ParseFloat(number, 64)
	if !signed || err != nil || percent < 0 || math.IsNaN(percent) {
		return fmt.Errorf("--threshold takes a percentage, such as 20%%, not %q", f.threshold)
	}
	var sides [2]*report.Results
	for i := range sides {
		reader := resultsReader{stdin: cmd.InOrStdin(), stderr: cmd.ErrOrStderr()}
		sides[i], err = reader.readAll(args[i : i+1])
		if err != nil {
			return err
		}
		listPrivateNames(sides[i])
	}
	comparison, err := report.Compare(sides[0], sides[1], percent/100)
	if err != nil {
		return err
	}
	if err := comparison.Render(cmd.OutOrStdout(), f.format, f.options(cmd)); err != nil {
		return err
	}
	if comparison.Regressed() {
		return exitFailed
	}
	return nil
}
