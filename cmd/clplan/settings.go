package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/clplan/clplan/plan"
)

// settingFlags are the flags that change how plans expand.
type settingFlags struct {
	settings      plan.Settings
	loops, warmup int64
	// picks has the plans that were named by the ids of their cases.
	picks map[*plan.Plan]*pickedCases
}

func (f *settingFlags) addSettingFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.settings.Set, "set", nil, "set a param, as `NAME=VALUE` in YAML; on an axis, its only value")
	flags.StringArrayVar(&f.settings.Sweep, "sweep", nil, "make a param an axis, as `NAME=A,B`")
	flags.Int64Var(&f.loops, "loops", 0, "run `N` timed loops")
	flags.Int64Var(&f.warmup, "warmup", 0, "run `N` loops before them, checked but not timed")
	flags.Uint64Var(&f.settings.Seed, "seed", 1, "derive all data and random choices from `N`")
}

// validateSettings checks the flags once they are parsed.
func (f *settingFlags) validateSettings(cmd *cobra.Command) error {
	if cmd.Flags().Changed("loops") {
		f.settings.Loops = &f.loops
		if f.loops < 1 {
			return errors.New("--loops must be at least 1")
		}
	}
	if cmd.Flags().Changed("warmup") {
		f.settings.Warmup = &f.warmup
		if f.warmup < 0 {
			return errors.New("--warmup may not be negative")
		}
	}
	// This is mostly a variable of the shell that was not set.
	for _, assignment := range f.settings.Set {
		if _, value, assigned := strings.Cut(assignment, "="); assigned && strings.TrimSpace(value) == "" {
			name := plan.Printable(assignedName(assignment))
			fmt.Fprintf(cmd.ErrOrStderr(), "clplan: warning: --set %s= has an empty value, so a key or check that uses $%[1]s is left out; write %[1]s=null to mean that\n", name)
		}
	}
	return nil
}

// forPlan leaves out the assignments that are meant for others among all. One
// that no plan knows stays, so that it is refused.
func (f *settingFlags) forPlan(p *plan.Plan, all []*plan.Plan) plan.Settings {
	forAnother := func(assignment string) bool {
		knows := func(p *plan.Plan) bool { return slices.Contains(p.Names(), assignedName(assignment)) }
		return !knows(p) && slices.ContainsFunc(all, knows)
	}
	settings := f.settings
	settings.Set = slices.DeleteFunc(slices.Clone(settings.Set), forAnother)
	settings.Sweep = slices.DeleteFunc(slices.Clone(settings.Sweep), forAnother)
	if picked := f.picks[p]; picked != nil {
		settings.Sweep = append(settings.Sweep, picked.sweeps...)
	}
	return settings
}

func assignedName(assignment string) string {
	name, _, _ := strings.Cut(assignment, "=")
	return strings.TrimSpace(name)
}
