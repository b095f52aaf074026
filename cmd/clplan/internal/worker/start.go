package worker

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

// NoDevice is the error of a worker that found nothing to run on. It says what to install.
type NoDevice struct{ Advice string }

func (n *NoDevice) Error() string { return n.Advice }

// Start starts a worker and waits for it to find the devices. What the driver
// prints goes to driverOutput. The error may be a *NoDevice or a *Death.
func Start(ctx context.Context, driverOutput io.Writer, timeout time.Duration) (*Worker, error) {
	return Launch(driverOutput).Await(ctx, timeout)
}

// Starting is a worker that may not have found the devices yet. Await or Stop must follow.
type Starting struct {
	worker *Worker
	err    error
}

// Launch is the first half of Start, for a caller that has other work while the driver loads.
func Launch(driverOutput io.Writer) Starting {
	w := &Worker{stderr: &stderrFilter{out: driverOutput}, stdout: stdoutReader{out: driverOutput}}
	err := w.spawn()
	if err != nil {
		w.removeFiles()
		return Starting{err: fmt.Errorf("starting a worker: %w", err)}
	}
	return Starting{worker: w}
}

// Stop ends a worker that is not needed after all.
func (s Starting) Stop() {
	if s.err == nil {
		s.worker.Stop()
	}
}

// Await is the second half of Start.
func (s Starting) Await(ctx context.Context, timeout time.Duration) (*Worker, error) {
	if s.err != nil {
		return nil, s.err
	}
	w := s.worker
	w.StartOrEndTimeout = timeout
	found, err := w.await(ctx, timeout, ignoreLoop)
	if err == nil && found.Failure != nil {
		err = &NoDevice{found.Failure.Message}
	}
	if err != nil {
		w.Stop()
		return nil, err
	}
	w.Devices = found.Devices
	return w, nil
}

// spawn starts the process before it makes the folder. The worker then overlaps its own start with that work,
// and is there to tidy up if a signal ends the supervisor half way.
func (w *Worker) spawn() (err error) {
	folder := filepath.Join(os.TempDir(), fmt.Sprint("clplan-", rand.Uint64()))
	w.process, err = startProcess(folder, w.stderr)
	if err != nil {
		return err
	}
	err = w.makeFiles(folder)
	if err != nil {
		w.process.kill()
		return err
	}
	// If the worker is dead, the missing reply says so better than this error.
	_, _ = io.WriteString(w.process.requests, filesReady)
	return nil
}

func (w *Worker) makeFiles(folder string) error {
	err := os.Mkdir(folder, 0o700)
	if err != nil {
		return err
	}
	w.folder = folder
	err = createState(w.folder)
	if err != nil {
		return err
	}
	w.state, w.mapped, err = mapState(w.folder)
	if err != nil {
		return err
	}
	w.stdout.file, err = openStdoutFile(w.folder)
	return err
}
