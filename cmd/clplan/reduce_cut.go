package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/clplan/clplan/cmd/clplan/internal/against"
	"github.com/clplan/clplan/cmd/clplan/internal/worker"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps"
	"github.com/clplan/clplan/steps/fuzz"
)

// cutOut is a failing step that has been taken out of its case, as a case of its own.
type cutOut struct {
	job
	// executions counts the steps of the whole case, with its loops and repeats.
	executions int
}

// cutFirstFailure runs the jobs in turn. If the first to fail has kernels of its own, it tries to cut out the failing step,
// with data files in folder. It returns nil if the plan is to be reduced whole.
func (f *reduceFlags) cutFirstFailure(ctx context.Context, jobs []job, folder string) (*cutOut, error) {
	if !slices.ContainsFunc(jobs, func(j job) bool { return fuzz.HasOwnKernel(j.testCase, j.batch.Device) }) {
		return nil, nil
	}
	oracle := against.New(f.reference, io.Discard)
	defer oracle.Stop()
	started := time.Now()
	for _, j := range jobs {
		f.status.show("looking for a failure")
		w, err := worker.Start(ctx, io.Discard, discoveryTimeout(f.settings.Timeout))
		if ctx.Err() != nil {
			return nil, exitInterrupted
		} else if err != nil {
			return nil, err
		}
		var result report.Case
		oracle.Run(ctx, w, j.batch, j.index, j.timeout(), &result, func(int64) {})
		w.Stop()
		if result.Status == report.Error || time.Since(started) > f.limit && len(result.Findings) == 0 {
			break
		}
		if len(result.Findings) > 0 {
			return f.cut(ctx, j, result.Findings[0], w.Against, folder)
		}
	}
	return nil, nil
}

func (f *reduceFlags) cut(ctx context.Context, j job, finding report.Finding, reference *steps.Reference, folder string) (*cutOut, error) {
	f.status.show("cutting out the failing step")
	oracle := against.New(f.reference, io.Discard)
	defer oracle.Stop()
	runner := f.newRunner(j.batch.Device, j.timeout())
	defer runner.Stop()
	run := func(text string, oracle *against.Oracle) report.Case {
		runner.Oracle = oracle
		result, _ := runner.Run(ctx, text, 0) // the runner keeps its error
		return result
	}
	cutter := fuzz.Cutter{
		Case: j.testCase, Device: j.batch.Device, Seed: runner.Seed, Finding: finding, Reference: reference, Folder: folder,
		Run: func(text string) report.Case { return run(text, nil) },
		RunAgainst: func(text string) (report.Case, *steps.Reference) {
			result := run(text, oracle)
			return result, oracle.Last
		},
	}
	searching, stop := context.WithTimeout(ctx, f.limit)
	defer stop()
	text, executions, err := cutter.Cut(searching)
	if err != nil || text == "" {
		return nil, cmp.Or(err, runner.Broken)
	}
	j.testCase, err = f.caseOf(text, j)
	return &cutOut{j, executions}, err
}

// caseOf loads a plan that was made from a job.
func (f *reduceFlags) caseOf(text string, j job) (*plan.Case, error) {
	loaded, err := plan.Load("plan", strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	cases, err := steps.Cases(loaded, plan.Settings{Seed: f.settings.Seed}, j.batch.Device)
	if err != nil {
		return nil, err
	}
	return cases[0], nil
}

// referenceNotes says how a reduced plan ends on the reference, if there is one.
func (f *reduceFlags) referenceNotes(ctx context.Context, text string, j job) []string {
	if f.reference == nil {
		return nil
	}
	runner := f.newRunner(f.reference.Device, j.timeout())
	defer runner.Stop()
	result, _ := runner.Run(ctx, text, 0) // with no run, there is no status
	switch result.Status {
	case "":
		return nil
	case report.Pass:
		return []string{fmt.Sprintf("It passes on %s. Two drivers that differ do not show which is wrong.", f.reference.Name())}
	}
	return []string{fmt.Sprintf("On %s, the reference, it ends in %s: %s", f.reference.Name(), result.Status, result.Reason)}
}
