// Package capture records an OpenCL program as plans. A layer in C logs each process's calls (layer/layer.c, log.go).
// A converter turns a log into steps (convert.go), which are named and folded (lines.go, fold.go). The checker of
// plans then finds what is undefined, and a replay finds the checks that do not hold twice (repair.go).
package capture

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/clplan/clplan/report"
)

// Options are those of recording.Options.
type Options struct {
	Folder, Layer string
	Snapshots     bool
	MaxData       int64
}

// A Session is one run of a program.
type Session struct {
	// Environment is what the program must have, on top of clplan's own.
	Environment []string

	options Options
	// logs is a hidden folder in the recording's, and scratch holds links to the layer.
	logs, scratch string
	madeFolder    bool
}

// The state file has four 64-bit numbers, as layer.c says. pastLimit is a value of the last.
const (
	stateFile = "state"
	pastLimit = math.MaxUint64
)

// Start prepares a folder and the layer. After it succeeds, the session must be closed.
func Start(ctx context.Context, options Options) (*Session, error) {
	if runtime.GOOS != "linux" {
		return nil, errors.New("recording works only on Linux; the plan that it writes replays on any system")
	}
	held, err := os.ReadDir(options.Folder)
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing {
		return nil, err
	}
	if len(held) > 0 {
		return nil, fmt.Errorf("%s is not empty; name a new folder, so that nothing is overwritten", options.Folder)
	}
	s := &Session{options: options, madeFolder: missing}
	if err := s.prepare(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Session) prepare(ctx context.Context) (err error) {
	s.scratch, err = os.MkdirTemp("", "clplan-record-")
	if err != nil {
		return err
	}
	if err := s.prepareLayer(ctx); err != nil {
		return err
	}
	logs, err := filepath.Abs(filepath.Join(s.options.Folder, ".recording"))
	if err := cmp.Or(err, os.MkdirAll(s.options.Folder, 0o777)); err != nil {
		return err
	}
	if err := os.Mkdir(logs, 0o777); err != nil { // which fails if another recording has just begun here
		return err
	}
	s.logs = logs
	s.Environment = append(s.Environment, "CLPLAN_RECORD="+logs)
	state := make([]byte, 32)
	binary.NativeEndian.PutUint64(state, uint64(cmp.Or(s.options.MaxData, math.MaxInt64)))
	if s.options.Snapshots {
		binary.NativeEndian.PutUint64(state[8:], 1)
	}
	return os.WriteFile(filepath.Join(logs, stateFile), state, 0o666)
}

// prepareLayer offers the layer to any loader, and stands in for the system's if that ignores layers.
func (s *Session) prepareLayer(ctx context.Context) (err error) {
	layer := s.options.Layer
	if layer == "" {
		layer, err = findLayer(ctx, s.scratch)
	} else {
		_, err = os.Stat(layer)
	}
	if err != nil {
		return err
	}
	layer, err = filepath.Abs(layer)
	// The layer's own path may have a space or a colon, which lists of libraries cannot hold.
	link := filepath.Join(s.scratch, prebuiltName)
	if err := cmp.Or(err, os.Symlink(layer, link)); err != nil {
		return err
	}
	system, err := findLoader(ctx, link, s.scratch)
	if err != nil {
		return fmt.Errorf("%s %w", layer, err)
	}
	// The last layer in the list is the first to see a call.
	s.Environment = []string{"OPENCL_LAYERS=" + joinPaths(os.Getenv("OPENCL_LAYERS"), link)}
	if system.takesLayers || system.path == "" {
		return nil
	}
	s.Environment = append(s.Environment, "CLPLAN_RECORD_LOADER="+system.path, "LD_LIBRARY_PATH="+joinPaths(s.scratch, os.Getenv("LD_LIBRARY_PATH")))
	return cmp.Or(os.Symlink(layer, filepath.Join(s.scratch, "libOpenCL.so.1")), os.Symlink(layer, filepath.Join(s.scratch, "libOpenCL.so")))
}

func joinPaths(first, second string) string { return strings.Trim(first+":"+second, ":") }

// Close removes the logs, and the folder too if it was made for a recording that came to nothing.
func (s *Session) Close() {
	for _, folder := range []string{s.scratch, s.logs} {
		if folder != "" {
			_ = os.RemoveAll(folder) // what is left does no harm
		}
	}
	if s.madeFolder {
		_ = os.Remove(s.options.Folder) // only an empty one goes
	}
}

// Replay runs a plan on the device that has this name, platform and driver version.
type Replay func(path string, on report.Device) (report.Case, error)

// A Plan is what was written for one process.
type Plan struct {
	Path                 string
	Calls, Steps, Checks int
	// Replayed is set if the plan has passed on the driver that it was recorded on.
	Replayed bool
	Notes    []string
}

// Finish writes a plan for each process that gave a step, once the program has ended. replay may be nil.
// If the disk was full, it returns an error along with what it could write.
func (s *Session) Finish(command string, processID int, replay Replay) ([]Plan, error) {
	// The first reason to stop ends the logs, so that a child which lives on cannot add to them.
	stopped, err := s.stop()
	if err != nil {
		return nil, err
	}
	var broken error
	if stopped != 0 && stopped != pastLimit {
		broken = fmt.Errorf("the recording is incomplete, since it could not write to %s: %w", s.options.Folder, syscall.Errno(stopped))
	}
	drafts, err := s.readLogs()
	if err == nil && len(drafts) == 0 {
		err = nothingSeen(stopped)
	}
	var plans []Plan
	for i := 0; i < len(drafts) && err == nil; i++ {
		d := drafts[i]
		d.heading = "Recorded by clplan from: " + command
		d.path = filepath.Join(s.options.Folder, "plan.yaml")
		d.name = cmp.Or(identifier(d.processName), "recording")
		if len(drafts) > 1 && d.processID != processID {
			d.name = fmt.Sprintf("%d-%s", i+1, cmp.Or(identifier(d.processName), "process"))
			d.path = filepath.Join(s.options.Folder, d.name, "plan.yaml")
		}
		if stopped == pastLimit {
			d.notes.say("The data reached the limit of --max-data, so the plan ends there and the program went on unrecorded.")
		} else if broken != nil {
			d.notes.say("The recording could not be written (%v), so the plan ends early.", syscall.Errno(stopped))
		}
		var written Plan
		written, err = d.complete(replay, stopped != 0)
		if err == nil {
			plans = append(plans, written)
		}
		drafts[i] = nil
	}
	return plans, cmp.Or(broken, err)
}

func nothingSeen(stopped uint64) error {
	if stopped == pastLimit {
		return errors.New("the data reached the limit of --max-data before the first step, so there is no plan")
	}
	return errors.New("no OpenCL call that a plan could make was seen, so there is no plan; the program may not have used OpenCL, " +
		"or it may have its own loader that ignores layers, or have cleared its environment")
}

// stop ends the recording, and returns why the layer had ended it already, if it had.
func (s *Session) stop() (uint64, error) {
	const stoppedAt = 24
	file, err := os.OpenFile(filepath.Join(s.logs, stateFile), os.O_RDWR, 0)
	if err != nil {
		return 0, err
	}
	var reason [8]byte
	_, readErr := file.ReadAt(reason[:], stoppedAt)
	_, writeErr := file.WriteAt(binary.NativeEndian.AppendUint64(nil, pastLimit), stoppedAt)
	return binary.NativeEndian.Uint64(reason[:]), cmp.Or(readErr, writeErr, file.Close())
}

// readLogs converts the logs in the order in which their processes made their first calls.
func (s *Session) readLogs() ([]*draft, error) {
	held, err := os.ReadDir(s.logs)
	if err != nil {
		return nil, err
	}
	var drafts []*draft
	for _, file := range held {
		if filepath.Ext(file.Name()) != ".log" {
			continue
		}
		log, err := os.Open(filepath.Join(s.logs, file.Name()))
		if err != nil {
			return nil, err
		}
		c, err := convert(log, newFiles(s.logs))
		if err := cmp.Or(err, log.Close()); err != nil {
			return nil, err
		}
		if c.hasWork() {
			drafts = append(drafts, &draft{converter: c, placed: map[string]bool{}})
		}
	}
	return drafts, nil
}

// hasWork reports whether any step can be made.
func (c *converter) hasWork() bool {
	for _, s := range c.steps {
		if s.leftOut == "" && s.makes != nil {
			return true
		}
	}
	return false
}

// complete repairs the draft, saves it, and replays it until the recording driver passes it.
func (d *draft) complete(replay Replay, cutShort bool) (Plan, error) {
	const mostReplays = 3
	if err := cmp.Or(d.repair(), d.save()); err != nil {
		return Plan{}, err
	}
	passed := false
	switch {
	case replay == nil || d.unfinished && !cutShort:
		d.notes.say("The plan was not replayed, so a check may rest on a race.")
	default:
		for round := 1; ; round++ {
			result, err := replay(d.path, d.device)
			passed = err == nil && result.Status == report.Pass
			if err != nil {
				d.notes.say("The plan was not replayed, so a check may rest on a race: %v", err)
			}
			if err != nil || passed {
				break
			}
			if round == mostReplays || !d.dropFailedChecks(result) {
				reason := strings.TrimLeft(strings.TrimPrefix(result.Reason, d.path), ":0123456789 ")
				d.notes.say("The plan does not pass on the driver that it was recorded on. It gave %s: %s", result.Status, reason)
				break
			}
			if err := d.save(); err != nil {
				return Plan{}, err
			}
		}
	}
	d.noteContradictions()
	if d.checks() == 0 {
		d.notes.say("The plan checks no data. With --snapshots it would check what each kernel writes.")
	}
	err := d.save()
	written := Plan{Path: d.path, Calls: d.calls, Steps: d.body.count, Checks: d.checks(), Replayed: passed}
	for _, n := range d.notes.list {
		written.Notes = append(written.Notes, n.String())
	}
	return written, err
}
