package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/clplan/clplan/cmd/clplan/internal/trial"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/fuzz"
)

// findings saves and shows what a campaign finds.
type findings struct {
	*fuzz.Campaign
	runners []*trial.Runner
	dir     string
	files   map[*fuzz.Group]string
	status  statusLine
	started time.Time
	// notes go in the comments of every plan.
	notes []string
}

// newFindings refuses before the search a folder that could not be written after it. It leaves none behind that is empty.
func newFindings(c *fuzz.Campaign, runners []*trial.Runner, dir string, stderr io.Writer) (*findings, error) {
	_, missing := os.Stat(dir)
	f := &findings{c, runners, dir, map[*fuzz.Group]string{}, statusLine{out: stderr}, time.Now(), nil}
	probe, err := f.claim("probe")
	if err != nil {
		return nil, fmt.Errorf("--dir %s cannot be written: %w", dir, err)
	}
	err = os.Remove(probe)
	if err == nil && missing != nil {
		err = os.Remove(dir)
	}
	return f, err
}

// claim makes an empty file under a name that nothing has.
func (f *findings) claim(stem string) (string, error) {
	if err := os.MkdirAll(f.dir, 0o777); err != nil {
		return "", err
	}
	for attempt := 1; ; attempt++ {
		name := stem
		if attempt > 1 {
			name = fmt.Sprint(stem, "-", attempt)
		}
		file, err := os.OpenFile(filepath.Join(f.dir, name+".yaml"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			return file.Name(), file.Close()
		} else if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
}

func (f *findings) Found(g *fuzz.Group) (err error) {
	if f.files[g] == "" {
		f.files[g], err = f.claim(fmt.Sprintf("fuzz-%d-%d", f.Seed, g.Number))
		if err != nil {
			return err
		}
	}
	notes := slices.Clone(f.notes)
	if g.Doubt != "" {
		notes = append(notes, g.Doubt)
	} else {
		f.status.say(fmt.Sprintf("%s: %s: %s", f.files[g], g.Status, g.Suspect))
	}
	return replaceFile(f.files[g], func(w io.Writer) error {
		_, err := io.WriteString(w, commentedPlan(g.Failure, f.Device, notes...))
		return err
	})
}

func (f *findings) Merged(g *fuzz.Group) error { return os.Remove(f.files[g]) }

func (f *findings) Working(sofar *fuzz.Summary, activity string) {
	elapsed := time.Since(f.started).Round(time.Second)
	line := fmt.Sprintf("%s, %s, %s; %s", elapsed, plansRun(*sofar), count(len(sofar.Groups), "group"), activity)
	f.status.show(strings.TrimSuffix(line, "; "))
}

func (f *findings) Passed(number int) {
	runner := f.runners[(number-f.First)%len(f.runners)]
	if runner.Printed != "" {
		f.status.say(fmt.Sprintf("around plan %d, the driver printed:\n%s", number, runner.Printed))
	}
}

func plansRun(s fuzz.Summary) string { return count(s.Passed+s.Skipped+s.Failed, "plan") }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// explainedByKnown is the line about the failures that are not new, if there are any.
func explainedByKnown(faults []fuzz.KnownFault) string {
	total := 0
	var names []string
	for _, known := range faults {
		if known.Explains > 0 {
			total += known.Explains
			names = append(names, plan.Printable(known.Case))
		}
	}
	if total == 0 {
		return ""
	}
	return fmt.Sprintf("Known faults explain %s: %s.", count(total, "failure"), strings.Join(names, ", "))
}

func (f *findings) summarise(out io.Writer, s fuzz.Summary) {
	f.status.clear()
	on := f.Device
	fmt.Fprintf(out, "%s (%s, driver %s), seed %d\n", plan.Printable(on.Name()), plan.Printable(on.Platform), plan.Printable(on.Driver), f.Seed)
	fmt.Fprintf(out, "%s in %s: %d passed, %d skipped, %d failed\n", plansRun(s), time.Since(f.started).Round(100*time.Millisecond), s.Passed, s.Skipped, s.Failed)
	if s.Skipped > s.Passed && s.SkipReason != "" {
		fmt.Fprintf(out, "More plans were skipped than passed. The first reason was: %s\n", plan.Printable(s.SkipReason))
	}
	if s.Stalls {
		fmt.Fprintln(out, "The driver stalls behind unset user events, as it may, so few or no later plans had any.")
	}
	if len(f.Known) > 0 {
		fmt.Fprintf(out, "%d of %s failed.\n", s.KnownFailed, count(len(f.Known), "known plan"))
	}
	if line := explainedByKnown(s.KnownFaults); line != "" {
		fmt.Fprintln(out, line)
	}
	if s.OutOfMemory > 0 {
		fmt.Fprintf(out, "Memory ran out in %s, which is no fault of the driver's. A lower --memory may avoid that.\n", count(s.OutOfMemory, "large plan"))
	}
	if s.Trimmed > 0 {
		fmt.Fprintf(out, "%s ran without steps that were known to fail or stall.\n", count(s.Trimmed, "plan"))
	}
	if len(s.Groups) == 0 && s.Passed+s.Skipped+s.Failed == 0 {
		fmt.Fprintln(out, "The search ended before its first plan. The time of --for includes the known plans.")
		return
	}
	if len(s.Groups) == 0 {
		fmt.Fprintln(out, "No new failure was found.")
		return
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nPLAN\tSTEPS\tSEEN\tSYMPTOM\tSUSPECT")
	var notes []string
	for _, g := range s.Groups {
		file := f.files[g]
		cause := g.Suspect
		if file == "" {
			file = "none"
		}
		if g.Status == report.Error {
			notes = append(notes, fmt.Sprintf("%s: this is a bug in clplan, not in the driver: %s", file, g.Reason))
		} else if g.Doubt != "" {
			cause = "unknown"
			notes = append(notes, fmt.Sprintf("%s: %s\n  %s", file, g.Reason, g.Doubt))
		}
		fmt.Fprintf(table, "%s\t%d\t%d\t%s\t%s\n", file, g.Steps, g.Plans, g.Symptom, cause)
	}
	_ = table.Flush() // nothing can be done about a failed write to the terminal
	for _, note := range notes {
		fmt.Fprintln(out, "\n"+note)
	}
}

// listKnown shows what a search has not tested.
func listKnown(out io.Writer, faults []fuzz.KnownFault) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nKNOWN PLAN\tSTEPS LEFT OUT")
	for _, known := range faults {
		fmt.Fprintf(table, "%s\t%s\n", plan.Printable(known.Case), plan.Printable(known.Suspect))
	}
	_ = table.Flush() // nothing can be done about a failed write to the terminal
}
