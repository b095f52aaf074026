package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
)

var formatsByExtension = map[string]string{
	".txt": "table", ".md": "markdown", ".jira": "jira", ".json": "json", ".xml": "junit", ".csv": "csv", ".bench": "bench", ".html": "html",
	".baseline": "baseline",
}

func formats() []string { return append(report.Formats(), "baseline") }

func extensions() string { return strings.Join(slices.Sorted(maps.Keys(formatsByExtension)), ", ") }

// output is --format, --out, --log and --quiet.
type output struct {
	format string
	paths  []string
	log    bool
	quiet  bool
	// files is set by validate.
	files []outputFile
}

// outputFile is one --out.
type outputFile struct {
	// name is as the user wrote it, and target is where its links lead.
	name   string
	target string
	format string
}

func (f outputFile) journalPath() string { return f.target + journalSuffix }

func (f outputFile) hasSameTarget(other outputFile) bool {
	return filepath.Base(f.target) == filepath.Base(other.target) && isSameFile(filepath.Dir(f.target), filepath.Dir(other.target))
}

func (o *output) addOutputFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&o.format, "format", "table", "print as `FORMAT`: "+strings.Join(formats(), ", "))
	flags.StringArrayVar(&o.paths, "out", nil, "also write `FILE`: "+extensions())
	flags.BoolVar(&o.log, "log", false, "show every case and every sample")
	flags.BoolVar(&o.quiet, "quiet", false, "print only the summary of the table")
	completeFlag(cmd, "format", formats()...)
}

// options are for stdout.
func (o *output) options(cmd *cobra.Command) report.Options {
	return report.Options{Color: isTerminal(cmd.OutOrStdout()) && os.Getenv("NO_COLOR") == "", Log: o.log, Quiet: o.quiet}
}

func formatOf(path string) string { return formatsByExtension[strings.ToLower(filepath.Ext(path))] }

// validate refuses before the run what could not be written after it.
func (o *output) validate() error {
	if !slices.Contains(formats(), o.format) {
		return errors.New("--format: " + plan.Unknown("format", o.format, formats()))
	}
	for _, path := range o.paths {
		file, err := newOutputFile(path)
		if err != nil {
			return err
		}
		earlier := slices.IndexFunc(o.files, file.hasSameTarget)
		if earlier < 0 {
			o.files = append(o.files, file)
		} else if o.files[earlier].format != file.format {
			return fmt.Errorf("--out %s and --out %s are one file, which cannot hold both formats", o.files[earlier].name, path)
		}
	}
	return nil
}

func newOutputFile(path string) (outputFile, error) {
	if formatOf(path) == "" {
		return outputFile{}, fmt.Errorf("--out %s: the name must end in one of %s", path, extensions())
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return outputFile{}, fmt.Errorf("--out %s: not an ordinary file", path)
	}
	target, err := followLinks(path)
	if err != nil {
		return outputFile{}, cannotWrite(path, err)
	}
	probe, err := createBeside(target)
	if err != nil {
		return outputFile{}, cannotWrite(path, err)
	}
	return outputFile{name: path, target: target, format: formatOf(path)}, errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// cannotWrite names the user's file, and not the temporary one.
func cannotWrite(path string, err error) error {
	if cause, found := errors.AsType[*os.PathError](err); found {
		err = cause.Err
	}
	return fmt.Errorf("--out %s cannot be written: %w", path, err)
}

// save writes every file that it can. The results are safe if all were written, or one in JSON.
func (o *output) save(results *report.Results) (safe bool, err error) {
	listPrivateNames(results)
	var failures []error
	// JSON goes first, since every other format can be made from it again.
	for _, isJSON := range []bool{true, false} {
		for _, file := range o.files {
			if (file.format == "json") != isJSON {
				continue
			}
			err := replaceFile(file.target, func(w io.Writer) error {
				return report.Render(w, results, file.format, report.Options{Log: o.log})
			})
			if err != nil {
				failures = append(failures, cannotWrite(file.name, err))
			} else if isJSON {
				safe = true
			}
		}
	}
	return safe || failures == nil, errors.Join(failures...)
}

// print comes after save, since a reader of stdout may hold it up for ever.
func (o *output) print(cmd *cobra.Command, results *report.Results) error {
	o.warnOfUnmatchedLines(cmd, results)
	onlyMistakes := len(results.Cases) > 0 && !slices.ContainsFunc(results.Cases, func(c report.Case) bool { return !isRefusedPlan(c) })
	if onlyMistakes || o.format != "table" {
		printRefusals(cmd.ErrOrStderr(), results.Cases)
	}
	if onlyMistakes && o.format == "table" {
		return nil // a table of nothing but the plan's mistakes would only hide them
	}
	err := writeBuffered(cmd.OutOrStdout(), func(w io.Writer) error { return report.Render(w, results, o.format, o.options(cmd)) })
	if errors.Is(err, syscall.EPIPE) {
		return nil // the reader, such as head, has seen enough
	}
	return err
}

// isRefusedPlan reports whether a case was refused before anything of it ran.
func isRefusedPlan(c report.Case) bool {
	if c.Status != report.Error || len(c.Rows) > 0 || len(c.Findings) == 0 {
		return false
	}
	first := c.Findings[0]
	return first.Kind == report.KindMistake && first.Position != "" && first.Label == ""
}

func printRefusals(stderr io.Writer, cases []report.Case) {
	seen := map[string]bool{}
	for _, c := range cases {
		for _, f := range c.Findings {
			if isRefusedPlan(c) && !seen[f.Position] {
				seen[f.Position] = true
				fmt.Fprintln(stderr, strings.TrimSpace(plan.Printable(f.Summary())+"\n"+f.Log))
			}
		}
	}
}
