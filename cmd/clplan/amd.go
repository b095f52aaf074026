package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
)

// newAMDCommand makes a command that takes an AMD sample's flags and runs a
// bundled plan. define declares the flags, and returns their translation.
func newAMDCommand(name, short string, define func(*flag.FlagSet) func() []string) *cobra.Command {
	// The samples spell long flags with one dash, which only the standard package allows.
	flags := flag.NewFlagSet(name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	translate := define(flags)
	cmd := &cobra.Command{Use: name + " [flags]", Short: short, DisableFlagParsing: true}
	cmd.SetHelpFunc(func(cmd *cobra.Command, _ []string) {
		fmt.Fprintf(cmd.OutOrStdout(), "%s\n\nUsage:\n  %s\n\nFlags:\n", short, cmd.UseLine())
		flags.SetOutput(cmd.OutOrStdout())
		flags.PrintDefaults()
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := flags.Parse(args)
		switch {
		case errors.Is(err, flag.ErrHelp):
			return cmd.Help()
		case err != nil:
			return err
		case flags.NArg() > 0:
			return fmt.Errorf("%s takes only flags, not %q", name, flags.Arg(0))
		}
		return runTranslated(cmd, translate())
	}
	return cmd
}

func runTranslated(cmd *cobra.Command, args []string) error {
	fmt.Fprintf(cmd.OutOrStdout(), "clplan run %s\n\n", shellescape.QuoteCommand(args))
	run := newRunCommand()
	run.SilenceErrors = true
	run.SilenceUsage = true
	run.SetArgs(args)
	code := exit(exitCode(run.ExecuteContext(cmd.Context()), cmd.ErrOrStderr()))
	if code == exitPassed {
		fmt.Fprintln(cmd.OutOrStdout(), "\nPassed!")
	} else {
		fmt.Fprintln(cmd.OutOrStdout(), "\nFailed!")
	}
	return code
}

// runArgs are the arguments of clplan run.
type runArgs []string

func (a *runArgs) set(name, value string) { *a = append(*a, "--set", name+"="+value) }

func (a *runArgs) setNumber(name string, value int) { a.set(name, strconv.Itoa(value)) }

// loops splits the samples' count, which includes the skipped loops. Like them, it skips none if it would skip all.
func (a *runArgs) loops(all, skip int) {
	if skip >= all {
		skip = 0
	}
	*a = append(*a, "--warmup", strconv.Itoa(skip), "--loops", strconv.Itoa(all-skip))
}

func (a *runArgs) options(device string, log bool) {
	if device != "" {
		*a = append(*a, "--device", device)
	}
	if log {
		*a = append(*a, "--log")
	}
}

// indexFlag is a flag whose values are indexes into choices. Each use adds one.
type indexFlag struct{ choices, chosen []string }

func newIndexFlag(flags *flag.FlagSet, name, usage string, choices ...string) *indexFlag {
	n := &indexFlag{choices: choices}
	for i, choice := range choices {
		usage += fmt.Sprintf("\n  %d  %s", i, choice)
	}
	flags.Var(n, name, usage)
	return n
}

func (n *indexFlag) String() string { return strings.Join(n.chosen, ",") }

func (n *indexFlag) Set(text string) error {
	index, err := strconv.Atoi(text)
	if err != nil || index < 0 || index >= len(n.choices) {
		return fmt.Errorf("expected a number from 0 to %d", len(n.choices)-1)
	}
	n.chosen = append(n.chosen, n.choices[index])
	return nil
}

// last is the last choice, or else the first of the choices.
func (n *indexFlag) last() string {
	if len(n.chosen) == 0 {
		return n.choices[0]
	}
	return n.chosen[len(n.chosen)-1]
}

// setFlags sets a param to the chosen memory flags, with access added if they name none.
func (a *runArgs) setFlags(name string, n *indexFlag, access string) {
	chosen := n.String()
	if chosen == "" {
		return
	}
	if !strings.Contains(chosen, "_ONLY") && !strings.Contains(chosen, "READ_WRITE") {
		chosen = access + "," + chosen
	}
	a.set(name, "["+chosen+"]")
}
