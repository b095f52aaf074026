package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps"
)

func newCheckCommand() *cobra.Command {
	var flags settingFlags
	cmd := &cobra.Command{
		Use:   "check PLAN...",
		Short: "Find the mistakes in plans, without a device",
		Args:  needsPlans,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := flags.validateSettings(cmd); err != nil {
				return err
			}
			loaded, failures := flags.loadPlansAndIDs(args, cmd.InOrStdin())
			for _, p := range loaded {
				checked, err := steps.Check(p, flags.forPlan(p, loaded))
				for _, warning := range checked.Warnings {
					warning.Message = "warning, on some devices: " + warning.Message
				}
				printMistakes(cmd.ErrOrStderr(), checked.Warnings)
				if err != nil {
					failures = append(failures, err)
				} else {
					fmt.Fprintln(cmd.OutOrStdout(), describeChecked(p, checked))
				}
			}
			if failures != nil {
				return failures
			}
			return nil
		},
	}
	flags.addSettingFlags(cmd)
	return cmd
}

func describeChecked(p *plan.Plan, checked steps.Checked) string {
	text := fmt.Sprintf("%s: ok, %d cases", p.File(), checked.Cases)
	if checked.Cases == 1 {
		text = strings.TrimSuffix(text, "s")
	}
	if checked.Checks == 0 {
		text += ", but no data is checked"
	}
	return text
}
