package oracle

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/clplan/clplan/steps/internal/check"
)

// File is a data source that reads a snapshot as it is needed.
type File struct {
	Path string
	// Struct is set if the bytes are structs whose members differ in type or leave gaps. Tolerance is for their members.
	Struct    *Struct
	Tolerance check.Tolerance
	// Differed is set once it has been compared with other bytes, even if a check then allowed them.
	Differed bool
}

// window is the part of a snapshot that was read last. A check with a tolerance asks for each number that differs on its own.
// All files share one, so that memory does not grow with their number. A path always has the same content.
var window struct {
	sync.Mutex
	path  string
	start int64
	bytes [256 << 10]byte
}

// Fill implements data.Source. Past the file's end it gives zeros.
func (f *File) Fill(to []byte, position int64) {
	const size = int64(len(window.bytes))
	window.Lock()
	defer window.Unlock()
	for len(to) > 0 {
		start := position / size * size
		if window.path != f.Path || window.start != start {
			window.path = ""
			f.read(window.bytes[:], start)
			window.path = f.Path
			window.start = start
		}
		count := copy(to, window.bytes[position-start:])
		to = to[count:]
		position += int64(count)
	}
}

func (f *File) read(to []byte, position int64) {
	file, err := os.Open(f.Path)
	if err != nil {
		panic(err) // which ends the case as clplan's own failure
	}
	defer func() { _ = file.Close() }()
	count, err := file.ReadAt(to, position)
	if err != nil && !errors.Is(err, io.EOF) {
		panic(err)
	}
	clear(to[count:])
}

// Equal implements data.Source.
func (f *File) Equal(got []byte, position int64) bool {
	const chunkSize = 1 << 20
	buffer := make([]byte, min(len(got), chunkSize))
	for chunk := range slices.Chunk(got, chunkSize) {
		want := buffer[:len(chunk)]
		f.Fill(want, position)
		if !bytes.Equal(want, chunk) {
			f.Differed = true
			f.AcceptAllowed(want, chunk, position)
		}
		if !bytes.Equal(want, chunk) {
			return false
		}
		position += int64(len(chunk))
	}
	return true
}

// AcceptAllowed implements data.Tolerant, for structs.
func (f *File) AcceptAllowed(want, got []byte, position int64) {
	if f.Struct == nil {
		return
	}
	for at := int64(0); at < int64(len(got)); {
		t, start, isMember := f.Struct.MemberAt(position + at)
		if !isMember {
			want[at] = got[at]
			at++
			continue
		}
		start -= position
		at = start + t.ScalarSize
		if start >= 0 && at <= int64(len(got)) && f.Tolerance.Accepts(t, want[start:at], got[start:at]) {
			copy(want[start:at], got[start:at])
		}
	}
}
