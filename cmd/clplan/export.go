package main

import (
	"fmt"
	"io"
	"path/filepath"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
)

func newExportCommand() *cobra.Command {
	f := runFlags{selection: selection{shard: "1/1"}}
	cmd := &cobra.Command{
		Use:   "export PLAN",
		Short: "Print a case as a standalone C program",
		Long: `Print a case as one C99 file, which makes the same OpenCL calls with the same data and checks them.
The case is the first that --case matches, and is worked out for the chosen device.`,
		Example: `  clplan export imagecopy --set format=RGBA/UNSIGNED_INT8 > repro.c
  cc repro.c -lOpenCL && ./a.out`,
		Args: cobra.MatchAll(needsPlans, cobra.ExactArgs(1)),
		RunE: f.export,
	}
	f.addOneCaseFlags(cmd)
	return cmd
}

func (f *runFlags) addOneCaseFlags(cmd *cobra.Command) {
	cmd.Flags().SortFlags = false
	cmd.Flags().StringArrayVar(&f.devices, "device", nil, "`SEL`, as for run")
	f.addAgainstFlags(cmd)
	f.addSettingFlags(cmd)
	cmd.Flags().StringArrayVar(&f.patterns, "case", nil, "take the first case whose id matches `REGEXP`")
}

func (f *runFlags) export(cmd *cobra.Command, args []string) error {
	w, jobs, err := f.chosenJobs(cmd, args)
	if err != nil {
		return err
	}
	defer w.Stop()
	j := jobs[0]
	if len(jobs) > 1 {
		fmt.Fprintf(cmd.ErrOrStderr(), "clplan: exporting %q, the first of %d cases; --case picks another\n", j.testCase.ID, len(jobs))
	}
	name := args[0]
	if filepath.IsAbs(name) {
		name = filepath.Base(name)
	}
	command := repeatCommand(cmd, []string{name})
	command[1] = cmd.Name()
	exported, err := f.exportJob(cmd, w, j, fmt.Sprintf("Made by clplan %s: %s", version(), shellescape.QuoteCommand(command)))
	if err != nil {
		return err
	}
	if exported.Skip != "" {
		fmt.Fprintf(cmd.ErrOrStderr(), "clplan: the program will skip this device, as clplan does: %q\n", exported.Skip)
	}
	_, err = io.WriteString(cmd.OutOrStdout(), exported.Program)
	return err
}
