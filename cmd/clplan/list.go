package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

func newListCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the bundled plans",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			table := newTable(cmd.OutOrStdout())
			for _, name := range bundledNames() {
				p, err := bundledFile(name).load()
				if err != nil {
					return err
				}
				writeWrapped(table, name, strings.Fields(p.Description()), 56)
			}
			fmt.Fprintln(table, "\nA folder's name, such as scenarios, stands for all the plans in it, and all for every plan.\nStart with smoke, which takes under a minute.")
			return table.Flush()
		},
	}
}
