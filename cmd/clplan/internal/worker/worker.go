package worker

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"strings"
	"time"

	"github.com/edsrzf/mmap-go"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps"
)

const (
	pollInterval = 50 * time.Millisecond
	// signalDelay is how much later than its worker the supervisor may get a signal that is sent to both.
	signalDelay  = 250 * time.Millisecond
	releaseLabel = "Releasing the context"
)

// Worker is the supervisor's side of one worker process.
type Worker struct {
	// Devices are what the worker found.
	Devices []device.Info
	// CasesRun counts the cases that the worker has run and not skipped.
	CasesRun int
	// Against, unless nil, is the reference for the next Run or Export.
	Against *steps.Reference
	// StartOrEndTimeout is the least time for a call in which the driver starts or ends. At first, it is what the driver had to load.
	StartOrEndTimeout time.Duration

	process *process
	stderr  *stderrFilter
	stdout  stdoutReader
	folder  string
	state   *sharedState
	mapped  mmap.MMap
	// batch is the one that the worker has.
	batch *Batch
	dead  bool
}

func ignoreLoop(int64) {}

// await waits for a reply, or for the exit that was asked for. It kills a worker that stays in one driver
// call for longer than timeout. It counts polls and not time, so that a suspended machine is no hang.
func (w *Worker) await(ctx context.Context, timeout time.Duration, onLoop func(int64)) (reply, error) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	replies := w.process.replies
	// The exit is looked at only after the last reply.
	var exited chan struct{}
	watch := newHangWatch(w.state)
	limits := callLimits{usual: timeout, startOrEnd: w.StartOrEndTimeout}
	for {
		select {
		case r, open := <-replies:
			if open {
				return r, nil
			}
			replies = nil
			exited = w.process.exited
		case <-exited:
			return reply{}, w.judgeExit(ctx)
		case <-ctx.Done():
			w.kill()
			return reply{}, interruption()
		case <-ticker.C:
			onLoop(w.state.loop.Load())
			w.stdout.passOn()
			if hung := watch.poll(limits, w.process.isStopped); hung != nil {
				evidence := w.kill()
				evidence.thread = hung
				return reply{}, evidence.hang(limits.of(hung))
			}
		}
	}
}

// judgeExit says what it means that the worker has ended. It returns nil for a clean exit on request.
func (w *Worker) judgeExit(ctx context.Context) error {
	evidence := w.kill()
	if w.state.call.String() == exitCall && w.process.command.ProcessState.Success() {
		return nil
	}
	death := evidence.crash()
	if death.finding.Kind != report.KindInternal {
		return death
	}
	select {
	case <-ctx.Done():
		return interruption()
	case <-time.After(signalDelay):
		return death
	}
}

func (w *Worker) ask(ctx context.Context, r request, timeout time.Duration, onLoop func(int64)) (reply, error) {
	// If the worker is dead, the missing reply says so better than this error.
	_ = json.NewEncoder(w.process.requests).Encode(r)
	return w.await(ctx, timeout, onLoop)
}

// Run runs a case of the batch, and fills in result, which describes it. If the worker dies, result keeps
// what had been measured and found. A case that ctx cuts short before any finding is left with no status.
func (w *Worker) Run(ctx context.Context, batch *Batch, index int, timeout time.Duration, result *report.Case, onLoop func(int64)) {
	w.run(ctx, batch, request{Case: index, Against: w.Against}, timeout, result, onLoop)
}

// RunReference is Run on the reference's device. It fills in the reference's snapshots.
func (w *Worker) RunReference(ctx context.Context, batch *Batch, index int, timeout time.Duration, result *report.Case, reference *steps.Reference) {
	w.run(ctx, batch, request{Case: index, Against: reference, AsReference: true}, timeout, result, ignoreLoop)
}

func (w *Worker) run(ctx context.Context, batch *Batch, r request, timeout time.Duration, result *report.Case, onLoop func(int64)) {
	w.stderr.startCase()
	w.stdout.take() // which belongs to no case
	w.state.rows.clear()
	err := emptyJournal(w.folder)
	if err != nil {
		Blame(result, err, batch.File)
		return
	}
	if w.batch != batch {
		r.Batch = new(*batch)
		r.SameDevice = w.batch != nil && reflect.DeepEqual(w.batch.Device, batch.Device)
		if r.SameDevice {
			r.Batch.Device = device.Info{}
		}
		w.batch = batch
	}
	answer, err := w.ask(ctx, r, timeout, onLoop)
	switch {
	case err != nil:
		replayJournal(w.folder, result)
		w.state.rows.replay(result)
		Blame(result, err, batch.File)
	case answer.Failure != nil:
		w.batch = nil
		Blame(result, &Death{finding: *answer.Failure}, batch.File)
	default:
		*result = *answer.Result
		if r.AsReference {
			*r.Against = *answer.Reference
		}
	}
	result.Printed = w.stdout.take()
	if result.Status != report.Skip {
		w.CasesRun++
	}
}

// Export has the worker write a case of the batch as C, under a heading that is not empty.
func (w *Worker) Export(ctx context.Context, batch *Batch, index int, timeout time.Duration, heading string) (*Exported, error) {
	w.batch = nil
	answer, err := w.query(ctx, request{Batch: batch, Case: index, Export: heading, Against: w.Against}, timeout)
	return answer.Exported, err
}

// Formats lists a device's image formats.
func (w *Worker) Formats(ctx context.Context, on device.Info, timeout time.Duration) ([]FormatList, error) {
	answer, err := w.query(ctx, request{Formats: &on}, timeout)
	return answer.Formats, err
}

func (w *Worker) query(ctx context.Context, r request, timeout time.Duration) (reply, error) {
	answer, err := w.ask(ctx, r, timeout, ignoreLoop)
	if err == nil && answer.Failure != nil {
		err = errors.New(answer.Failure.Message)
	}
	return answer, err
}

// Alive reports whether the worker can run another case.
func (w *Worker) Alive() bool { return !w.dead }

// Release has the worker release its context and exit, which runs the driver's destructors.
// Trouble with either counts against last, its last case.
func (w *Worker) Release(ctx context.Context, timeout time.Duration, last *report.Case) {
	w.requestShutdown(ctx, request{Close: true}, timeout, last)
	w.requestShutdown(ctx, request{Exit: true}, timeout, last)
}

func (w *Worker) requestShutdown(ctx context.Context, r request, timeout time.Duration, last *report.Case) {
	if w.dead || ctx.Err() != nil {
		return
	}
	answer, err := w.ask(ctx, r, timeout, ignoreLoop)
	if answer.Failure != nil {
		finding := *answer.Failure
		finding.Label = releaseLabel
		finding.When = "teardown"
		// After one error in clean-up, the others rarely say anything new.
		finding.Message, _, _ = strings.Cut(finding.Message, "\n")
		err = &Death{finding: finding}
	}
	death, died := errors.AsType[*Death](err)
	if died && !death.interrupted {
		// A worker that died while idle still names a line of the last case.
		Blame(last, &Death{finding: death.finding}, "")
	}
}

// Stop ends the worker and removes its files.
func (w *Worker) Stop() {
	if !w.dead {
		w.kill()
	}
	w.removeFiles()
}

func (w *Worker) removeFiles() {
	// Nothing is lost if these fail.
	_ = w.mapped.Unmap()
	_ = w.stdout.file.Close()
	_ = os.RemoveAll(w.folder)
}

// kill ends the worker, unless it has ended, and returns what it leaves.
func (w *Worker) kill() postMortem {
	w.dead = true
	evidence := postMortem{state: w.state, exitStatus: "it could not be killed"}
	ended := w.process.kill()
	if ended != nil {
		evidence.exitStatus = ended.String()
		evidence.signal = fatalSignal(ended)
	}
	w.stdout.passOn()
	evidence.printed, evidence.dump = w.stderr.finish()
	return evidence
}
