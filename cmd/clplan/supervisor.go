package main

import (
	"context"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/clplan/clplan/cmd/clplan/internal/against"
	"github.com/clplan/clplan/cmd/clplan/internal/worker"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps"
)

// discoveryTimeout follows --timeout, but leaves a healthy driver time to start and to end.
func discoveryTimeout(flag time.Duration) time.Duration {
	if flag == 0 {
		return time.Minute
	}
	return max(flag, 5*time.Second)
}

// supervisor hands jobs to workers, and replaces those that die.
type supervisor struct {
	jobs     []job
	parallel int
	failFast bool
	stderr   io.Writer
	journal  *journal
	// baseline may be nil, and timeLimit 0.
	baseline  *report.Baseline
	retries   int
	timeLimit time.Duration
	// reference is nil without --against.
	reference *steps.Reference

	results  []report.Case
	next     atomic.Int64
	stopped  atomic.Bool
	progress *progress
	started  time.Time
}

// run returns the results in the jobs' order, less those that were not run to their end.
func (s *supervisor) run(ctx context.Context, first *worker.Worker) []report.Case {
	s.results = make([]report.Case, len(s.jobs))
	s.progress = newProgress(s.stderr, len(s.jobs))
	defer s.progress.clear()
	s.takeEarlierResults()
	s.balanceAndKeepFailures(ctx)
	s.started = time.Now()
	s.parallel = min(s.parallel, len(s.jobs))
	var workers sync.WaitGroup
	for range s.parallel - 1 {
		workers.Go(func() { s.runJobs(ctx, nil) })
	}
	s.runJobs(ctx, first)
	workers.Wait()
	s.retryFailures(ctx)
	return slices.DeleteFunc(s.results, func(c report.Case) bool { return c.Status == "" })
}

// noJob stands for the last job of a worker that has run none.
const noJob = -1

// runJobs runs one job after another on one worker at a time.
func (s *supervisor) runJobs(ctx context.Context, w *worker.Worker) {
	oracle := against.New(s.reference, s.stderr)
	defer oracle.Stop()
	last := noJob
	for s.shouldContinue(ctx) {
		next := int(s.next.Add(1)) - 1
		if next >= len(s.jobs) {
			break
		}
		if s.jobs[next].earlier != nil {
			continue
		}
		if last != noJob && !s.canReuse(w, last, next) {
			s.stopWorker(ctx, w, last)
			w = nil
			last = noJob
		}
		if !s.shouldContinue(ctx) {
			break
		}
		w = s.runJob(ctx, w, oracle, next)
		if w != nil {
			last = next
		}
	}
	if w != nil {
		s.stopWorker(ctx, w, last)
	}
}

func (s *supervisor) shouldContinue(ctx context.Context) bool {
	return ctx.Err() == nil && !s.stopped.Load() && !s.isOutOfTime()
}

// canReuse reports whether the worker that ran one job may run the next. A driver
// that has failed may have damaged its process, and the next case would get the blame.
func (s *supervisor) canReuse(w *worker.Worker, last, next int) bool {
	if s.jobs[last].needsOwnProcess() || s.jobs[next].needsOwnProcess() {
		return false
	}
	sameDevice := s.jobs[last].batch.Device.Index == s.jobs[next].batch.Device.Index
	// A race that the baseline knows can do its damage even in a run that passes.
	mayBeDamaged := s.results[last].Status == report.Fail || s.results[last].Expected == "flaky"
	return w.Alive() && sameDevice && !mayBeDamaged
}

// stopWorker ends a worker. Trouble with that counts against its last job.
func (s *supervisor) stopWorker(ctx context.Context, w *worker.Worker, last int) {
	defer w.Stop()
	if last == noJob {
		return
	}
	w.Release(ctx, s.jobs[last].timeout(), &s.results[last])
	s.judgeAndSave(last)
}

// runJob starts a worker if w is nil, and returns the one that it used.
func (s *supervisor) runJob(ctx context.Context, w *worker.Worker, oracle *against.Oracle, index int) *worker.Worker {
	j := s.jobs[index]
	result := &s.results[index]
	if j.needsOwnProcess() {
		oracle.Stop()
		defer oracle.Stop()
	}
	var err error
	if w == nil {
		w, err = worker.Start(ctx, s.stderr, discoveryTimeout(j.batch.Settings.Timeout))
	}
	if err != nil && ctx.Err() != nil {
		return nil
	}
	*result = steps.Describe(j.testCase, j.batch.Device)
	if err != nil {
		worker.Blame(result, err, j.batch.File)
	} else {
		s.jobs[index].earlierCases = w.CasesRun
		loops := float64(max(result.Warmup+result.Loops, 1))
		oracle.Run(ctx, w, j.batch, j.index, j.timeout(), result, func(loop int64) { s.progress.show(index, j.testCase.ID, float64(loop)/loops) })
		if len(result.Findings) > 0 && ctx.Err() == nil {
			steps.AddArguments(result, j.testCase, w.Devices, w.Against)
		}
	}
	s.progress.show(index, j.testCase.ID, 1)
	result.Balance = j.balance
	excuseTimeout(result, j)
	result.Disturbed = s.parallel > 1
	compact(result)
	s.judgeAndSave(index)
	return w
}

// judgeAndSave judges a job's result as it now stands, and puts it on disk.
func (s *supervisor) judgeAndSave(index int) {
	result := &s.results[index]
	result.Judge(s.jobs[index].tolerates)
	if result.Status == "" {
		return // cut short, so it counts as not run
	}
	if result.Status == report.Crash || result.Status == report.Timeout {
		result.EarlierCases = s.jobs[index].earlierCases
	}
	if s.baseline != nil {
		s.baseline.Judge(result)
	}
	s.journal.add(journalEntry{Index: index, Case: result})
	if s.failFast && result.Alarming() {
		s.stopped.Store(true)
	}
}
