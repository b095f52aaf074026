package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// completePlanArguments serves every command whose usage line takes a PLAN.
func completePlanArguments(root *cobra.Command) {
	for _, cmd := range root.Commands() {
		if !strings.Contains(cmd.Use, " PLAN") {
			continue
		}
		cmd.ValidArgsFunction = completePlans
		for _, flag := range []string{"set", "sweep"} {
			if cmd.Flag(flag) != nil {
				cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, completeParams))
			}
		}
	}
}

// completePlans offers the bundled plans. A shell falls back on files if none matches.
func completePlans(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return slices.DeleteFunc(append(bundledNames(), allPlans, "smoke"), func(name string) bool { return !strings.HasPrefix(name, typed) }), cobra.ShellCompDirectiveDefault
}

// completeParams offers the params and axes of the plans that were named.
func completeParams(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	loaded, _ := loadPlans(args, strings.NewReader("")) // a plan with mistakes offers nothing
	for _, p := range loaded {
		for _, name := range p.Names() {
			names = append(names, name+"=")
		}
	}
	slices.Sort(names)
	return slices.Compact(names), cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
}

func completeResults(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return []string{"json"}, cobra.ShellCompDirectiveFilterFileExt
}

func completeFlag(cmd *cobra.Command, flag string, choices ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}
