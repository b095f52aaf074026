package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// release is the last release; commit is set by the Makefile.
var release, commit = "0.1.0", ""

func version() string {
	if commit != "" {
		return release + "+" + commit
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range build.Settings {
			if setting.Key == "vcs.revision" {
				return fmt.Sprintf("%s+%.7s", release, setting.Value)
			}
		}
	}
	return release
}

func describeVersion() string {
	return fmt.Sprintf("clplan %s (%s, %s/%s)", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print clplan's version",
		Args:  cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			fmt.Fprintln(cmd.OutOrStdout(), describeVersion())
		},
	}
}
