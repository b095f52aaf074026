package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
)

func newShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "show PLAN",
		Short:   "Print a plan, to start your own from",
		Example: "  clplan show imagecopy > mine.yaml",
		Args:    cobra.MatchAll(needsPlans, cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			files, err := findPlans(args[0], cmd.InOrStdin())
			if err != nil {
				return err
			}
			if len(files) > 1 {
				return fmt.Errorf("%s holds %d plans; name one", args[0], len(files))
			}
			reader, err := files[0].open()
			if err != nil {
				return err
			}
			_, err = io.Copy(cmd.OutOrStdout(), reader)
			return errors.Join(err, reader.Close())
		},
	}
}
