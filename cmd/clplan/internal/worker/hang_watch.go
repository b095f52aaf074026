package worker

import "time"

// hangWatch follows each of a worker's threads, since one may hang while the others go on.
type hangWatch []watchedThread

type watchedThread struct {
	*marker
	seenEdges uint64
	stuck     time.Duration
}

func newHangWatch(state *sharedState) hangWatch {
	watch := hangWatch{{marker: &state.marker}}
	for i := range state.threads {
		watch = append(watch, watchedThread{marker: &state.threads[i].marker})
	}
	return watch
}

// poll is called once in each pollInterval. It returns the marker of a thread that has stayed in one call for timeout, or nil.
func (w hangWatch) poll(timeout time.Duration, isStopped func() bool) *marker {
	for i := range w {
		t := &w[i]
		edges := t.callStartsAndEnds.Load()
		if edges != t.seenEdges || !t.inCall() {
			t.seenEdges = edges
			t.stuck = 0
		} else if !isStopped() {
			t.stuck += pollInterval
		}
		if t.stuck > 0 && t.stuck >= timeout {
			return t.marker
		}
	}
	return nil
}
