// Package recording turns a run of any OpenCL program into plans. It is clplan record.
//
// The caller starts a [Session], runs the program with the session's environment, and then finishes the session.
// The package touches no driver itself.
package recording

import (
	"context"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/capture"
)

// Options say what to record, and where.
type Options struct {
	// Folder must be empty or absent.
	Folder string
	// Layer is a prebuilt recording layer. Without one, the layer is compiled with cc and cached.
	Layer string
	// Snapshots also keeps what each kernel wrote.
	Snapshots bool
	// MaxData ends the recording once it holds this many bytes of data. 0 means no limit.
	MaxData int64
}

// Plan is what was written for one process.
type Plan struct {
	Path                 string
	Calls, Steps, Checks int
	// Replayed is set if the plan has passed on the driver that it was recorded on.
	Replayed bool
	// Notes tell how the plan differs from what the program did.
	Notes []string
}

// Session is one run of a program.
type Session struct{ inner *capture.Session }

// Start prepares the folder and the layer. It works only on Linux. The session must be closed.
func Start(ctx context.Context, options Options) (*Session, error) {
	inner, err := capture.Start(ctx, capture.Options(options))
	if err != nil {
		return nil, err
	}
	return &Session{inner}, nil
}

// Environment is the variables that the program must get, on top of this process's own.
func (s *Session) Environment() []string { return s.inner.Environment }

// Finish writes the plans once the program has ended. command goes in their first comment. The process with
// processID gets the folder itself, and any others a folder each.
//
// replay, unless nil, runs a plan on the device that has this name, platform and driver version. Checks that fail
// there are taken out. If the disk was full, the error comes along with the plans that could be written.
func (s *Session) Finish(command string, processID int, replay func(path string, on report.Device) (report.Case, error)) ([]Plan, error) {
	written, err := s.inner.Finish(command, processID, replay)
	var plans []Plan
	for _, p := range written {
		plans = append(plans, Plan(p))
	}
	return plans, err
}

// Close removes the logs, and the folder too if Start made it and it is still empty.
func (s *Session) Close() { s.inner.Close() }
