package worker

import (
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"github.com/clplan/clplan/steps"
)

// sharedState says what a worker is doing. It lies in a file that the worker and its supervisor
// both map, because writing to a pipe around each call would show in the timings.
type sharedState struct {
	// callStartsAndEnds is odd during a driver call.
	callStartsAndEnds atomic.Uint64
	loop              atomic.Int64
	// The rest is read only once the worker is dead.
	line, column int
	// ownKernel is set once the case has launched a kernel of the plan's, and gated while a user event is unset.
	ownKernel, gated                        bool
	call, section, label, hostWork, unclear text
	rows                                    rowLog
}

// text is a string that holds no pointer.
type text struct {
	length int
	bytes  [504]byte
}

func (t *text) set(s string) { t.length = copy(t.bytes[:], s) }

// String trusts nothing, since a driver may have scribbled on the worker's memory.
func (t *text) String() string { return string(t.bytes[:min(max(t.length, 0), len(t.bytes))]) }

// createState makes the file, of real bytes and not a hole, so that a full disk fails here and not as a fault later.
func createState(folder string) error {
	return os.WriteFile(filepath.Join(folder, stateFile), make([]byte, unsafe.Sizeof(sharedState{})), 0o600)
}

func mapState(folder string) (*sharedState, mmap.MMap, error) {
	file, err := os.OpenFile(filepath.Join(folder, stateFile), os.O_RDWR, 0)
	if err != nil {
		return nil, nil, err
	}
	mapped, err := mmap.Map(file, mmap.RDWR, 0)
	err = errors.Join(err, file.Close())
	if err != nil {
		return nil, nil, err
	}
	return (*sharedState)(unsafe.Pointer(&mapped[0])), mapped, nil
}

func (s *sharedState) inCall() bool { return s.callStartsAndEnds.Load()%2 == 1 }

// onCall hears a call's name as it starts, and "" as it returns.
func (s *sharedState) onCall(call string) {
	if call != "" {
		s.call.set(call)
		s.hostWork.set("")
	}
	s.callStartsAndEnds.Add(1)
}

func (s *sharedState) onStep(a steps.Activity) {
	s.line = a.Pos.Line
	s.column = a.Pos.Column
	s.ownKernel = s.ownKernel || a.Verb == "kernel"
	s.gated = a.Gated
	s.hostWork.set(a.HostWork)
	s.section.set(a.Section)
	s.label.set(a.Label)
	s.unclear.set(a.Unclear)
	if a.Section == "steps" {
		s.loop.Store(a.Loop)
	}
}
