package worker

import (
	"bytes"
	"io"
	"strings"
	"sync"

	"github.com/clplan/clplan/internal/lazy"
)

// The Go runtime ends a faulting process with a dump, on the stderr that the driver uses too.
var (
	// faultStart begins the dump for a fault, perhaps in the middle of a line of the driver's.
	faultStart = lazy.NewRegexp(`SIG[A-Z]+: [a-zA-Z /-]+\n|unexpected fault address 0x`)
	// otherStart may begin any other dump. A compiler's "fatal error: " looks the same.
	otherStart = lazy.NewRegexp(`^(fatal error|panic|runtime|runtime/cgo): |^signal \d+ received |^Exception 0x`)
	// dumpProof follows within a few lines, and comes from Go alone.
	dumpProof = lazy.NewRegexp(`^(PC=0x[0-9a-f]+( m=|\n)|\[signal |goroutine \d+ .*\[|runtime stack:)`)
)

const (
	maxLinesBeforeProof = 8
	maxLogBytes         = 2000
	maxLineBytes        = 4096
)

// stderrFilter passes on what the driver prints and keeps the end of it. Go's dump it only keeps.
type stderrFilter struct {
	out  io.Writer
	lock sync.Mutex
	// line has not ended yet, and held are lines that may be the start of the dump.
	line []byte
	held [][]byte
	// printed is the end of what was passed on, and dump the start of the dump.
	printed, dump []byte
}

func (f *stderrFilter) Write(p []byte) (int, error) {
	f.lock.Lock()
	defer f.lock.Unlock()
	for piece := range bytes.Lines(p) {
		f.line = append(f.line, piece...)
		if bytes.HasSuffix(piece, []byte("\n")) || len(f.line) > maxLineBytes {
			f.takeLine(f.line)
			f.line = nil
		}
	}
	return len(p), nil
}

func (f *stderrFilter) takeLine(line []byte) {
	switch {
	case f.dump != nil:
		if len(f.dump) < maxLogBytes {
			f.dump = append(f.dump, line...)
		}
	case dumpProof.Match(line):
		f.dump = append(bytes.Join(f.held, nil), line...)
		f.held = nil
	case f.held == nil && !faultStart.Match(line) && !otherStart.Match(line):
		f.pass(line)
	default:
		f.hold(line)
	}
}

func (f *stderrFilter) hold(line []byte) {
	// What comes before a fault is the driver's, whatever it looks like.
	start := faultStart.FindIndex(line)
	if start != nil && !f.holdsRuntimeMessage() {
		f.passHeld()
		f.pass(line[:start[0]])
		line = line[start[0]:]
	}
	f.held = append(f.held, line)
	if len(f.held) > maxLinesBeforeProof {
		f.passHeld()
	}
}

// holdsRuntimeMessage reports whether Go has said why it is about to abort.
func (f *stderrFilter) holdsRuntimeMessage() bool {
	return f.held != nil && bytes.HasPrefix(f.held[0], []byte("runtime"))
}

func (f *stderrFilter) pass(text []byte) {
	_, _ = f.out.Write(text) // a closed stderr must not stop the worker
	f.printed = append(f.printed, text...)
	f.printed = f.printed[max(len(f.printed)-maxLogBytes, 0):]
}

func (f *stderrFilter) passHeld() {
	for _, line := range f.held {
		f.pass(line)
	}
	f.held = nil
}

// startCase forgets what earlier cases printed.
func (f *stderrFilter) startCase() {
	f.lock.Lock()
	defer f.lock.Unlock()
	f.passHeld()
	f.printed = nil
}

// finish passes on what was held back. It returns the end of what the driver printed, and the start of Go's dump.
func (f *stderrFilter) finish() (printed, dump string) {
	f.lock.Lock()
	defer f.lock.Unlock()
	f.passHeld()
	if f.dump == nil && f.line != nil {
		f.pass(f.line)
	}
	f.line = nil
	return printedText(f.printed), printedText(f.dump)
}

func printedText(text []byte) string {
	return strings.TrimSpace(strings.ToValidUTF8(string(text), "?"))
}
