package main

import (
	"context"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/clplan/clplan/cmd/clplan/internal/worker"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps"
)

// job is one case on one device.
type job struct {
	batch    *worker.Batch
	index    int
	testCase *plan.Case
}

// discoveryTimeout follows --timeout, but leaves a healthy driver time to load.
func discoveryTimeout(flag time.Duration) time.Duration {
	if flag == 0 {
		return time.Minute
	}
	return max(flag, 5*time.Second)
}

func (j job) timeout() time.Duration {
	if instance, err := j.testCase.Instantiate(); err == nil {
		return instance.Timeout
	}
	return time.Minute // the worker only has to say what is wrong
}

func (j job) tolerates(status report.Status) bool {
	instance, err := j.testCase.Instantiate()
	return err == nil && instance.Tolerates(string(status))
}

// supervisor hands jobs to workers, and replaces those that die.
type supervisor struct {
	jobs     []job
	parallel int
	failFast bool
	stderr   io.Writer

	results  []report.Case
	next     atomic.Int64
	stopped  atomic.Bool
	progress *progress
}

// run returns the results in the jobs' order, less those that were never started.
func (s *supervisor) run(ctx context.Context, first *worker.Worker) []report.Case {
	s.results, s.progress = make([]report.Case, len(s.jobs)), newProgress(s.stderr, len(s.jobs))
	defer s.progress.clear()
	s.parallel = min(s.parallel, len(s.jobs))
	var lanes sync.WaitGroup
	for range s.parallel - 1 {
		lanes.Go(func() { s.lane(ctx, nil) })
	}
	s.lane(ctx, first)
	lanes.Wait()
	return slices.DeleteFunc(s.results, func(c report.Case) bool { return c.Status == "" })
}

// lane runs one job after another on one worker at a time.
func (s *supervisor) lane(ctx context.Context, w *worker.Worker) {
	last := -1
	retire := func() {
		if w != nil && last >= 0 {
			w.Release(ctx, s.jobs[last].timeout(), &s.results[last])
			s.results[last].Judge(s.jobs[last].tolerates)
		}
		if w != nil {
			w.Stop()
		}
		w, last = nil, -1
	}
	defer retire()
	for ctx.Err() == nil && !s.stopped.Load() {
		i := int(s.next.Add(1)) - 1
		if i >= len(s.jobs) {
			return
		}
		// A driver that has failed may have damaged its process, and the next case would get the blame.
		if last >= 0 && (!w.Alive() || s.results[last].Status == report.Fail || s.jobs[last].batch.Device.Index != s.jobs[i].batch.Device.Index) {
			retire()
		}
		if w = s.runJob(ctx, w, i); w != nil {
			last = i
		}
	}
}

// runJob starts a worker if w is nil, and returns the one that it used.
func (s *supervisor) runJob(ctx context.Context, w *worker.Worker, i int) *worker.Worker {
	j, result := s.jobs[i], &s.results[i]
	*result = steps.Describe(j.testCase, j.batch.Device)
	var err error
	if w == nil {
		w, err = worker.Start(ctx, s.stderr, discoveryTimeout(j.batch.Settings.Timeout))
	}
	if err != nil {
		worker.Blame(result, err, j.batch.File)
	} else {
		loops := float64(max(result.Warmup+result.Loops, 1))
		w.Run(ctx, j.batch, j.index, j.timeout(), result, func(loop int64) { s.progress.show(i, j.testCase.ID, float64(loop)/loops) })
	}
	s.progress.show(i, j.testCase.ID, 1)
	result.Judge(j.tolerates)
	result.Disturbed = s.parallel > 1
	if s.failFast && result.Alarming() {
		s.stopped.Store(true)
	}
	return w
}
