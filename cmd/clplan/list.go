package main

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"
)

func newListCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the bundled plans",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, name := range bundledNames() {
				p, err := bundledFile(name).load()
				if err != nil {
					return err
				}
				fmt.Fprintf(table, "%s\t%s\n", name, p.Description())
			}
			return table.Flush()
		},
	}
}
