package worker

import (
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"

	"github.com/clplan/clplan/internal/lazy"
)

// maxThreads is the most that a plan may start at once.
const maxThreads = 64

// threadMarker is the marker of one of a plan's threads.
type threadMarker struct {
	marker
	// osThread is 0 unless the thread is one of those that are running.
	osThread atomic.Uintptr
	// goroutine is what Go's dump calls the thread.
	goroutine text
}

var goroutineName = lazy.NewRegexp(`(?m)^goroutine \d+ `)

// enterThread gives the marker for a step's thread, or for the main one. It must be called on that thread.
func (s *sharedState) enterThread(number int) *marker {
	if number == 0 {
		// The main thread takes a step only while no other runs.
		if s.threaded.Swap(false) {
			for i := range s.threads {
				s.threads[i].osThread.Store(0)
			}
		}
		return &s.marker
	}
	t := &s.threads[number-1]
	if t.osThread.Load() == 0 {
		var header [64]byte
		t.goroutine.set(string(goroutineName.Find(header[:runtime.Stack(header[:], false)])))
		t.osThread.Store(currentThread())
		s.threaded.Store(true)
	}
	return &t.marker
}

// callersMarker is that of the calling thread.
func (s *sharedState) callersMarker() *marker {
	if !s.threaded.Load() {
		return &s.marker
	}
	caller := currentThread()
	for i := range s.threads {
		if s.threads[i].osThread.Load() == caller {
			return &s.threads[i].marker
		}
	}
	return &s.marker
}

// faultingThread is the marker of the plan's thread with which Go's dump starts, or else of the only one that was in a call.
// It is nil if there is neither: a driver's signal handler can prevent the dump, and its own threads can fault too.
func (s *sharedState) faultingThread(dump string) *marker {
	name := goroutineName.FindString(dump)
	var inCalls []*marker
	for i := range s.threads {
		t := &s.threads[i]
		if t.osThread.Load() != 0 && t.goroutine.String() == name {
			return &t.marker
		}
		if t.inCall() {
			inCalls = append(inCalls, &t.marker)
		}
	}
	if len(inCalls) == 1 {
		return inCalls[0]
	}
	return nil
}

// describeThreads says which calls the plan's threads were in, apart from one. It is empty if none was in any.
func (s *sharedState) describeThreads(except *marker) string {
	const mostListed = 8
	var calls []string
	for i := range s.threads {
		if t := &s.threads[i].marker; t != except && t.inCall() && len(calls) < mostListed {
			calls = append(calls, fmt.Sprintf("thread %d was in %s (line %d)", i+1, t.call.String(), t.line))
		}
	}
	if calls == nil {
		return ""
	}
	return "; meanwhile " + strings.Join(calls, ", ")
}
