// Package against runs a case on a reference device, so that the device under test can be compared with it.
package against

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/clplan/clplan/cmd/clplan/internal/worker"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps"
)

// Oracle runs each case twice on the reference. A nil Oracle stands for no reference, and its methods may be called.
type Oracle struct {
	template     steps.Reference
	driverOutput io.Writer
	// workers has a process for each of the two runs, so that an address in a result does not agree with itself.
	workers [2]*worker.Worker
	// Last is the reference of the last case. Its files last until the next.
	Last *steps.Reference
}

// New returns an oracle for the device and the tolerance of a reference, or nil if that is nil.
func New(reference *steps.Reference, driverOutput io.Writer) *Oracle {
	if reference == nil {
		return nil
	}
	return &Oracle{template: *reference, driverOutput: driverOutput}
}

// Unusable is the error of a reference that cannot say what is right.
type Unusable struct {
	Reason string
	// Result is that of the run which did not pass, if there was one.
	Result report.Case
}

func (u *Unusable) Error() string { return u.Reason }

// Consult runs a case on the reference. The error may be an *Unusable.
func (o *Oracle) Consult(ctx context.Context, batch *worker.Batch, index int, timeout time.Duration) (*steps.Reference, error) {
	if o == nil {
		return nil, nil
	}
	o.removeFiles()
	first := o.template
	var err error
	first.Folder, err = os.MkdirTemp("", "clplan-reference-")
	if err != nil {
		return nil, err
	}
	second := first
	o.Last = &first
	for i, reference := range []*steps.Reference{&first, &second} {
		err := o.runOnce(ctx, i, batch, index, timeout, reference)
		if err != nil {
			return nil, err
		}
	}
	if moment := first.Disagreement(&second); moment != "" {
		return nil, &Unusable{Reason: fmt.Sprintf("the reference, %s, disagrees with itself over two runs, first in %s", first.Name(), moment)}
	}
	return o.Last, nil
}

func (o *Oracle) runOnce(ctx context.Context, run int, batch *worker.Batch, index int, timeout time.Duration, reference *steps.Reference) (err error) {
	if o.workers[run] == nil {
		o.workers[run], err = worker.Start(ctx, o.driverOutput, max(timeout, time.Minute))
		if err != nil {
			return &Unusable{Reason: fmt.Sprintf("the reference, %s, cannot be reached: %v", reference.Name(), err)}
		}
	}
	var result report.Case
	o.workers[run].RunReference(ctx, batch, index, timeout, &result, reference)
	if !o.workers[run].Alive() || result.Status == report.Fail {
		o.stopWorker(run)
	}
	switch result.Status {
	case report.Pass, report.Slow: // a slow reference is still right
		return nil
	case report.Skip:
		return &Unusable{fmt.Sprintf("the reference, %s, skips the case: %s", reference.Name(), result.Reason), result}
	}
	return &Unusable{fmt.Sprintf("the reference, %s, fails the case (%s): %s", reference.Name(), result.Status, result.Reason), result}
}

// Run is worker.Run against the reference. If that is unusable, the case is a skip.
func (o *Oracle) Run(ctx context.Context, w *worker.Worker, batch *worker.Batch, index int, timeout time.Duration, result *report.Case, onLoop func(int64)) {
	reference, err := o.Consult(ctx, batch, index, timeout)
	unusable, isUnusable := errors.AsType[*Unusable](err)
	switch {
	case err == nil:
		w.Against = reference
		w.Run(ctx, batch, index, timeout, result, onLoop)
	case ctx.Err() != nil:
		result.Status = ""
	case !isUnusable:
		worker.Blame(result, err, batch.File)
	case unusable.Result.Status == report.Error: // a mistake in the plan, or trouble on the machine, must not pass for a skip
		result.Findings = unusable.Result.Findings
		result.Status = report.Error
		result.Reason = unusable.Result.Reason
	default:
		result.Status = report.Skip
		result.Reason = unusable.Reason
	}
}

// Stop ends the workers and removes the snapshots.
func (o *Oracle) Stop() {
	if o == nil {
		return
	}
	for run := range o.workers {
		o.stopWorker(run)
	}
	o.removeFiles()
}

func (o *Oracle) stopWorker(run int) {
	if o.workers[run] != nil {
		o.workers[run].Stop()
		o.workers[run] = nil
	}
}

func (o *Oracle) removeFiles() {
	if o.Last != nil {
		_ = os.RemoveAll(o.Last.Folder) // nothing is lost if this fails
		o.Last = nil
	}
}
