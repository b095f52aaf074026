// Package trial runs one draft after another on a device, and says how each failed.
package trial

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/clplan/clplan/cmd/clplan/internal/draft"
	"github.com/clplan/clplan/cmd/clplan/internal/worker"
	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
)

// Bench keeps a worker, and replaces it when it dies.
type Bench struct {
	Device device.Info
	Seed   uint64
	// Timeout is for any one driver call.
	Timeout time.Duration
	// ExpectHang makes Run give up on a call early. RunAlone, which has the last word, never does.
	ExpectHang bool
	// FirstFinding takes wrong data, if there was any, over the crash or hang that followed it.
	FirstFinding bool
	// Broken is why no worker would start, once that has happened. All plans are then skipped.
	Broken error

	worker  *worker.Worker
	chatter chatter
}

// Run runs a plan in the worker that has run the last ones.
func (b *Bench) Run(ctx context.Context, p draft.Plan) Outcome {
	const shortTimeout = 3 * time.Second
	if b.ExpectHang {
		return b.outcome(p, b.run(ctx, p, min(b.Timeout, shortTimeout)))
	}
	return b.outcome(p, b.run(ctx, p, b.Timeout))
}

// RunAlone runs a plan as clplan run would: in a new process, up to the exit of that process.
func (b *Bench) RunAlone(ctx context.Context, p draft.Plan) Outcome {
	b.Stop()
	o := b.outcome(p, b.run(ctx, p, b.Timeout))
	late := b.Release(ctx)
	if late.Failed() && !o.Failed() {
		return late
	}
	return o
}

// Release has the worker release its context and exit, where damage from any of its plans may show.
func (b *Bench) Release(ctx context.Context) Outcome {
	result := report.Case{Status: report.Pass}
	if b.worker != nil {
		b.worker.Release(ctx, b.Timeout, &result)
	}
	b.Stop()
	o := b.outcome(draft.Plan{}, result)
	o.Late = true
	return o
}

// Stop ends the worker, if there is one.
func (b *Bench) Stop() {
	if b.worker != nil {
		b.worker.Stop()
		b.worker = nil
	}
}

func (b *Bench) run(ctx context.Context, p draft.Plan, timeout time.Duration) (result report.Case) {
	if b.worker == nil && b.Broken == nil {
		var err error
		b.worker, err = worker.Start(ctx, &b.chatter, max(b.Timeout, time.Minute))
		if err != nil && ctx.Err() == nil {
			b.Broken = fmt.Errorf("the device can no longer be reached: %w", err)
		}
	}
	if b.worker == nil {
		return report.Case{Status: report.Skip}
	}
	batch := &worker.Batch{File: "plan", Text: p.Text(), Settings: plan.Settings{Seed: b.Seed}, Device: b.Device, KeepContext: true}
	b.worker.Run(ctx, batch, 0, timeout, &result, func(int64) {})
	if !b.worker.Alive() {
		b.Stop()
	}
	return result
}

func (b *Bench) outcome(p draft.Plan, result report.Case) Outcome {
	if result.Status == "" {
		return Outcome{Symptom: Symptom{Status: report.Skip}, Reason: "interrupted"}
	}
	if b.FirstFinding && len(result.Findings) > 1 && result.Findings[0].Kind == report.KindWrongData && result.Status != report.Error {
		result.Status = report.Fail
	}
	o := describe(p, result)
	o.Chatter = b.chatter.take()
	return o
}

// chatter gathers what the driver prints.
type chatter struct {
	lock sync.Mutex
	text bytes.Buffer
}

func (c *chatter) Write(p []byte) (int, error) {
	const most = 1 << 16
	c.lock.Lock()
	defer c.lock.Unlock()
	c.text.Write(p[:min(len(p), most-c.text.Len())])
	return len(p), nil
}

func (c *chatter) take() string {
	c.lock.Lock()
	defer c.lock.Unlock()
	defer c.text.Reset()
	return strings.TrimSpace(c.text.String())
}
