// Package trial runs the plans of clplan fuzz and clplan reduce, one after another, in a worker.
package trial

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/clplan/clplan/cmd/clplan/internal/against"
	"github.com/clplan/clplan/cmd/clplan/internal/worker"
	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
)

// Runner is a fuzz.Runner. It keeps a worker, and replaces it when it dies.
type Runner struct {
	Device device.Info
	Seed   uint64
	// Timeout is for any one driver call.
	Timeout time.Duration
	// StartOrEndTimeout is the least time for a call in which the driver starts or ends.
	StartOrEndTimeout time.Duration
	// PlansMayTakeLonger lets a plan's own timeout lengthen Timeout, for the plan that moves gigabytes in one call.
	PlansMayTakeLonger bool
	// Oracle, unless nil, runs each plan on a reference device first.
	Oracle *against.Oracle
	// Printed is what the driver printed during the last Run or Release.
	Printed string
	// Broken is why no worker would start, once that has happened.
	Broken error

	worker *worker.Worker
	output output
}

// Run runs a plan in the worker that has run the last ones. The result has no rows.
func (r *Runner) Run(ctx context.Context, text string, timeout time.Duration) (report.Case, error) {
	worker.CollectLessOften()
	if r.worker == nil && r.Broken == nil {
		var err error
		r.worker, err = worker.Start(ctx, &r.output, max(r.Timeout, time.Minute))
		if err != nil && ctx.Err() == nil {
			r.Broken = fmt.Errorf("the device can no longer be reached: %w", err)
		}
	}
	var result report.Case
	if r.worker == nil {
		return result, r.Broken
	}
	r.worker.StartOrEndTimeout = r.StartOrEndTimeout
	timeout = r.limitFor(text, timeout)
	batch := &worker.Batch{File: "plan", Text: text, Settings: plan.Settings{Seed: r.Seed}, Device: r.Device, KeepContext: true, FindingsOnly: true}
	if !strings.Contains("\n"+text, "\ntimeout:") { // the wait for a callback goes by the plan's timeout
		batch.Settings.Timeout = timeout
	}
	r.Oracle.Run(ctx, r.worker, batch, 0, timeout, &result, func(int64) {})
	if !r.worker.Alive() {
		r.Stop()
	}
	r.Printed = r.output.take()
	return result, nil
}

var ownTimeout = lazy.NewRegexp(`(?m)^timeout: (\w+)$`)

// limitFor is how long a driver call may take in a plan. A shorter limit than Timeout is kept, and 0 is none.
func (r *Runner) limitFor(text string, shorter time.Duration) time.Duration {
	if shorter > 0 {
		return min(shorter, r.Timeout)
	}
	found := ownTimeout.FindStringSubmatch(text)
	if found == nil || !r.PlansMayTakeLonger {
		return r.Timeout
	}
	own, _ := time.ParseDuration(found[1]) // the worker refuses one that is wrong
	return max(own, r.Timeout)
}

// Release has the worker release its context and exit, where damage from any of its plans may show.
func (r *Runner) Release(ctx context.Context) report.Case {
	result := report.Case{Status: report.Pass}
	if r.worker != nil {
		r.worker.Release(ctx, r.Timeout, &result)
	}
	r.Stop()
	r.Printed = r.output.take()
	return result
}

// Stop ends the worker, if there is one.
func (r *Runner) Stop() {
	if r.worker != nil {
		r.worker.Stop()
		r.worker = nil
	}
}

// output gathers what the driver prints.
type output struct {
	lock sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	const most = 1 << 16
	o.lock.Lock()
	defer o.lock.Unlock()
	o.text.Write(p[:min(len(p), most-o.text.Len())])
	return len(p), nil
}

func (o *output) take() string {
	o.lock.Lock()
	defer o.lock.Unlock()
	defer o.text.Reset()
	return strings.TrimSpace(o.text.String())
}
