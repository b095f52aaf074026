package worker

import (
	"io"
	"regexp"
	"strings"
	"sync"
)

// goStacks starts the dump with which Go ends a faulting process. It would bury what the driver said.
var goStacks = regexp.MustCompile(`(?m)^(goroutine |runtime stack:)`)

// tail passes a worker's stderr on, and keeps the end of it.
type tail struct {
	also  io.Writer
	lock  sync.Mutex
	kept  []byte
	muted bool
}

func (t *tail) Write(p []byte) (int, error) {
	const most = 2000
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.muted {
		return len(p), nil
	}
	// Go writes a line in pieces, so the search takes in what came before.
	before := len(t.kept)
	t.kept = append(t.kept, p...)
	if dump := goStacks.FindIndex(t.kept); dump != nil {
		t.kept, t.muted = t.kept[:dump[0]], true
	}
	_, _ = t.also.Write(t.kept[min(before, len(t.kept)):]) // a closed stderr must not stop the worker
	t.kept = t.kept[max(len(t.kept)-most, 0):]
	return len(p), nil
}

func (t *tail) reset() {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.kept = nil
}

func (t *tail) String() string {
	t.lock.Lock()
	defer t.lock.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(string(t.kept), "?"))
}
