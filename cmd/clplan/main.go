// Command clplan runs YAML test plans on OpenCL devices.
package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/clplan/clplan/cmd/clplan/internal/worker"
)

func main() {
	if len(os.Args) == 3 && os.Args[1] == worker.Command {
		os.Exit(exitCode(worker.Serve(os.Args[2]), os.Stderr))
	}
	os.Exit(exitCode(newRootCommand().Execute(), os.Stderr))
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "clplan",
		Short: "Run YAML test plans on OpenCL devices, check every byte and time every call",
		Example: `  clplan run imagecopy                  run a bundled plan
  clplan show imagecopy > mine.yaml     start your own from it
  clplan run mine.yaml --format markdown`,
		Version:       describeVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("{{.Version}}\n")
	cobra.EnableCommandSorting = false
	root.AddCommand(newRunCommand(), newReportCommand(), newCompareCommand(), newExportCommand(), newFuzzCommand(), newReduceCommand(), newTicketCommand(), newRecordCommand(),
		newCheckCommand(), newListCommand(), newShowCommand(), newSchemaCommand(),
		newDevicesCommand(), newVersionCommand(), newManCommand(), newImageBandwidthCommand(), newTransferOverlapCommand())
	completePlanArguments(root)
	return root
}

var needsPlans = withHint(cobra.MinimumNArgs(1), "name a plan: a file, a folder, - for stdin, or one from clplan list")

// withHint replaces the error of a check of arguments by one that says what to give.
func withHint(check cobra.PositionalArgs, hint string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if check(cmd, args) != nil {
			return errors.New(hint)
		}
		return nil
	}
}
