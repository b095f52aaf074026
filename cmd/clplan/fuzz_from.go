package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/fuzz"
)

// fromFlags choose the cases whose variants fuzz runs in the place of generated plans.
type fromFlags struct {
	from     string
	patterns []string
}

func (f *fromFlags) addFromFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.from, "from", "", "vary `PLAN` or a recording, and show which values a failure of it needs")
	cmd.Flags().StringArrayVar(&f.patterns, "case", nil, "with --from, vary only the cases whose id matches `REGEXP`; repeatable")
}

func (f *fuzzFlags) loadFrom(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	switch {
	case !given("from") && given("case"):
		return errors.New("--case needs --from")
	case !given("from"):
		return nil
	case given("verbs") || given("invalid"):
		return errors.New("--from takes its steps from the plan, so it goes with neither --verbs nor --invalid")
	}
	cases, err := f.loadCases([]string{f.from}, cmd.InOrStdin())
	if err != nil {
		return err
	}
	var patterns []*regexp.Regexp
	for _, text := range f.patterns {
		pattern, err := regexp.Compile(text)
		if err != nil {
			return fmt.Errorf("--case: %w", err)
		}
		patterns = append(patterns, pattern)
	}
	for _, c := range cases {
		if patterns == nil || slices.ContainsFunc(patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(c.ID) }) {
			f.From = append(f.From, c)
		}
	}
	if len(f.From) == 0 {
		return fmt.Errorf("--from %s has no case that --case matches", f.from)
	}
	return nil
}

// showEdges prints first the values that matter to a fault, and then the names of those that do not.
func showEdges(out io.Writer, edges *fuzz.Edges) {
	if edges == nil {
		fmt.Fprint(out, "No case failed as it was given, so there are no edges to show.\n\n")
		return
	}
	fmt.Fprintf(out, "%s: %s: %s\n", plan.Printable(edges.Case), edges.Status, plan.Printable(edges.Reason))
	if edges.WasReduced {
		fmt.Fprintf(out, "\nIt was reduced to this plan, whose values were then changed:\n\n%s", edges.Plan)
	}
	var steps []string
	indifferent := map[string][]string{}
	for _, e := range edges.Values {
		step := plan.Printable(e.Step)
		if e.Passes == "" && len(e.Otherwise) == 0 {
			if indifferent[step] == nil {
				steps = append(steps, step)
			}
			indifferent[step] = append(indifferent[step], e.Name)
			continue
		}
		fmt.Fprintf(out, "\nstep %s, %s: %s\n  fails   %s\n", step, e.Name, e.Now, e.Fails)
		if e.Passes != "" {
			fmt.Fprintf(out, "  passes  %s\n", e.Passes)
		}
		for _, symptom := range slices.Sorted(maps.Keys(e.Otherwise)) {
			fmt.Fprintf(out, "  other   %s: %s\n", e.Otherwise[symptom], plan.Printable(symptom))
		}
	}
	if steps != nil {
		fmt.Fprintln(out, "\nIt failed with every value that was tried for:")
	}
	for _, step := range steps {
		fmt.Fprintf(out, "  step %s: %s\n", step, strings.Join(indifferent[step], ", "))
	}
	switch {
	case !edges.Complete:
		fmt.Fprintln(out, "\nThe search for edges was cut short, so some values are missing. Raise --for or --jobs.")
	case len(edges.Values) == 0:
		fmt.Fprintln(out, "\nNo value can be changed without making a want, an expect or a kernel wrong.")
	default:
		fmt.Fprintln(out, "\nOne value was changed at a time. Of a range, the ends were run, and some values between them.")
	}
	fmt.Fprintln(out)
}
