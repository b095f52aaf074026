package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps"
)

// earlierRun is the run that --resume continues.
type earlierRun struct {
	savedRun
	path string
}

// readEarlierRun returns nil if there is no run yet, so that one command line serves for the first try and for each later one.
func (o *output) readEarlierRun() (*earlierRun, error) {
	at := slices.IndexFunc(o.files, func(file outputFile) bool { return file.format == "json" })
	if at < 0 {
		return nil, errors.New("--resume needs the --out FILE.json of the run that it continues")
	}
	path := o.files[at].name
	if !exists(o.files[at].target) && journalBeside(path) == "" {
		return nil, nil
	}
	reader := resultsReader{stderr: io.Discard}
	if _, err := reader.readAll([]string{path}); err != nil {
		return nil, err
	}
	return &earlierRun{reader.runs[0], path}, nil
}

// giveResultsTo attaches to each job the result that it already has. It refuses a run that did anything else than the new one will.
func (e *earlierRun) giveResultsTo(jobs []job, results *report.Results) error {
	if why := e.differenceFrom(results); why != "" {
		return e.refusal(why)
	}
	type key struct {
		id     string
		device report.Device
	}
	waiting := map[key][]int{}
	devices := map[int]report.Device{}
	for index, j := range jobs {
		if _, known := devices[j.batch.Device.Index]; !known {
			devices[j.batch.Device.Index] = steps.Describe(j.testCase, j.batch.Device).Device
		}
		k := key{j.testCase.ID, devices[j.batch.Device.Index]}
		waiting[k] = append(waiting[k], index)
	}
	for i := range e.results.Cases {
		c := &e.results.Cases[i]
		k := key{c.ID, c.Device}
		switch {
		case !hasEnded(c):
		case devices[c.Device.Index] != c.Device:
			return e.refusal(fmt.Sprintf("it ran on another device or driver: device %d was %s, driver %s", c.Device.Index, c.Device.Name, c.Device.Driver))
		case len(waiting[k]) == 0:
			return e.refusal(fmt.Sprintf("it has the case %q, and this run does not", c.ID))
		default:
			jobs[waiting[k][0]].earlier = c
			waiting[k] = waiting[k][1:]
		}
	}
	results.Started = e.results.Started
	return nil
}

// hasEnded is false if the driver did not even load, or if the case's worker was killed along with the run.
func hasEnded(c *report.Case) bool {
	onlyInternal := !slices.ContainsFunc(c.Findings, func(f report.Finding) bool { return f.Kind != report.KindInternal })
	return c.Device.Name != "" && (c.Status != report.Error || !onlyInternal)
}

func (e *earlierRun) refusal(why string) error {
	return fmt.Errorf("--resume cannot continue %s: %s; give another --out, or leave out --resume to start again", e.path, why)
}

func (e *earlierRun) differenceFrom(now *report.Results) string {
	before := e.results
	sameText := func(a, b report.Source) bool { return a.Text == b.Text }
	switch {
	case len(before.Runs) > 0:
		return "it was merged from several runs"
	case before.Version != now.Version:
		return "it is from clplan " + before.Version
	case !slices.EqualFunc(before.Plans, now.Plans, sameText):
		return "it ran other plans, or their text has changed"
	case !slices.Equal(flagsThatShapeResults(before.Command), flagsThatShapeResults(now.Command)):
		return "it ran with other flags: " + shellescape.QuoteCommand(before.Command)
	}
	return ""
}

// savedFlag is a flag of a saved command. A switch has no value.
type savedFlag struct{ name, value string }

// splitCommand undoes repeatCommand.
func splitCommand(command []string) (plans []string, flags []savedFlag) {
	for _, word := range command[min(len(command), len([]string{"clplan", "run"})):] {
		switch name, isFlag := strings.CutPrefix(word, "--"); {
		case isFlag:
			flags = append(flags, savedFlag{name: name})
		case flags == nil:
			plans = append(plans, word)
		default:
			flags[len(flags)-1].value = word
		}
	}
	return plans, flags
}

// flagsThatShapeResults leaves out those that may change between tries. The devices are compared for themselves.
func flagsThatShapeResults(command []string) []savedFlag {
	free := []string{"device", "jobs", "for", "fail-fast", "retries", "baseline", "bisect", "list", "log", "quiet"}
	_, flags := splitCommand(command)
	return slices.DeleteFunc(flags, func(flag savedFlag) bool { return slices.Contains(free, flag.name) })
}

// continueRun makes the journals start with the cases that have ended, and take the place of the earlier run's.
func (j *journal) continueRun(earlier *earlierRun, jobs []job) {
	j.continuedRunID = earlier.journalRunID
	for index, each := range jobs {
		if each.earlier != nil {
			j.carried = append(j.carried, journalEntry{Index: index, Case: each.earlier})
		}
	}
	fmt.Fprintf(j.stderr, "clplan: resuming %s, in which %d of %s ended\n", earlier.path, len(j.carried), count(len(jobs), "case"))
}

// isContinuing reports whether the journal at the path is of the run that this one continues.
func (j *journal) isContinuing(path string) bool {
	reader := resultsReader{stderr: io.Discard}
	return j.continuedRunID != "" && reader.readOne(path) == nil && reader.runs[0].journalRunID == j.continuedRunID
}
