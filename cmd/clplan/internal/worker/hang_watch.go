package worker

import "time"

// hangWatch follows each of a worker's threads, since one may hang while the others go on.
type hangWatch []watchedThread

type watchedThread struct {
	*marker
	seenEdges uint64
	stuck     time.Duration
}

// callLimits says how long a call may take.
type callLimits struct{ usual, startOrEnd time.Duration }

// of leaves a driver time to start and to end, however quick the plan wants its steps. On a GPU that other
// processes use, a context can take seconds, and a driver may put that work off until the first queue.
func (l callLimits) of(thread *marker) time.Duration {
	switch thread.call.String() {
	case "clCreateContext", "clCreateCommandQueue", "clCreateCommandQueueWithProperties", "clReleaseContext", exitCall:
		return max(l.usual, l.startOrEnd)
	}
	return l.usual
}

func newHangWatch(state *sharedState) hangWatch {
	watch := hangWatch{{marker: &state.marker}}
	for i := range state.threads {
		watch = append(watch, watchedThread{marker: &state.threads[i].marker})
	}
	return watch
}

// poll is called once in each pollInterval. It returns the marker of a thread that has stayed in one call for its limit, or nil.
func (w hangWatch) poll(limits callLimits, isStopped func() bool) *marker {
	for i := range w {
		t := &w[i]
		edges := t.callStartsAndEnds.Load()
		if edges != t.seenEdges || !t.inCall() {
			t.seenEdges = edges
			t.stuck = 0
		} else if !isStopped() {
			t.stuck += pollInterval
		}
		if t.stuck > 0 && t.stuck >= limits.of(t.marker) {
			return t.marker
		}
	}
	return nil
}
