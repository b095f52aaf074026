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
	// marker is the main thread's. threaded is set while the plan's own threads run.
	marker
	threads  [maxThreads]threadMarker
	threaded atomic.Bool
	loop     atomic.Int64
	// ownKernel is set once the case has launched a kernel of the plan's.
	ownKernel atomic.Bool
	rows      rowLog
}

// marker says what one thread is doing.
type marker struct {
	// callStartsAndEnds is odd during a driver call.
	callStartsAndEnds atomic.Uint64
	// The rest is read only once the worker is dead.
	line, column int
	// gated is set while a user event is unset.
	gated                                   bool
	call, section, label, hostWork, unclear text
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
	file, err := os.OpenFile(filepath.Join(folder, stateFile), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	zeros := make([]byte, 64<<10) // a buffer for all of it would take longer to make than to write
	for size := 0; size < int(unsafe.Sizeof(sharedState{})) && err == nil; size += len(zeros) {
		_, err = file.Write(zeros)
	}
	return errors.Join(err, file.Close())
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

func (m *marker) inCall() bool { return m.callStartsAndEnds.Load()%2 == 1 }

// onCall hears a call's name as it starts, and "" as it returns.
func (s *sharedState) onCall(call string) {
	m := s.callersMarker()
	if call != "" {
		m.call.set(call)
		m.hostWork.set("")
	}
	m.callStartsAndEnds.Add(1)
}

func (s *sharedState) onStep(a steps.Activity) {
	m := s.enterThread(a.Thread)
	m.line = a.Pos.Line
	m.column = a.Pos.Column
	m.gated = a.Gated
	m.hostWork.set(a.HostWork)
	m.section.set(a.Section)
	m.label.set(a.Label)
	m.unclear.set(a.Unclear)
	if a.Verb == "kernel" {
		s.ownKernel.Store(true)
	}
	if a.Section == "steps" {
		s.loop.Store(a.Loop)
	}
}
