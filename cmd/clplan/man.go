package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"
)

func newManCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "man DIR",
		Short:   "Write a manual page for each command into a folder",
		Example: "  clplan man ~/.local/share/man/man1\n  man clplan-run",
		Args:    withHint(cobra.ExactArgs(1), "name the folder for the pages, such as ~/.local/share/man/man1"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := os.MkdirAll(args[0], 0o777); err != nil {
				return err
			}
			cmd.Root().DisableAutoGenTag = true
			showPlaceholders(cmd.Root())
			return doc.GenManTree(cmd.Root(), &doc.GenManHeader{Section: "1", Source: "clplan " + version(), Manual: "clplan manual"}, args[0])
		},
	}
}

// showPlaceholders makes a page say --case=REGEXP. The generator would put the default there, such as [].
func showPlaceholders(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		placeholder, _ := pflag.UnquoteUsage(flag)
		if placeholder == "" {
			return
		}
		if !slices.Contains([]string{"", "[]", "0", "0s"}, flag.DefValue) {
			flag.Usage += " (default: " + flag.DefValue + ")"
		}
		flag.DefValue = placeholder
	})
	for _, child := range cmd.Commands() {
		showPlaceholders(child)
	}
}
