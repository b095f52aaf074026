package worker

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// A kernel's printf goes to the worker's standard output. That is a file, so that the worker
// can check what a launch has printed, and the supervisor still has it after a crash.
const stdoutFile = "stdout"

// maxPrintedBytes is how much of a case's output its result keeps.
const maxPrintedBytes = 1 << 20

func openStdoutFile(folder string) (*os.File, error) {
	return os.OpenFile(filepath.Join(folder, stdoutFile), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
}

// stdoutReader is the supervisor's side of that file.
type stdoutReader struct {
	file *os.File
	out  io.Writer
}

// passOn copies what is new in the file.
func (r *stdoutReader) passOn() {
	if info, err := r.file.Stat(); err == nil && info.Size() == 0 {
		return // which spares the copy's buffer
	}
	_, _ = io.Copy(r.out, r.file) // a closed stderr must not stop the run
}

// take returns what has been printed, and empties the file. The worker must be idle or dead.
func (r *stdoutReader) take() string {
	r.passOn()
	// The output is an extra, so a case's result stands even if these fail.
	size, _ := r.file.Seek(0, io.SeekCurrent)
	if size == 0 {
		return ""
	}
	start, _ := io.ReadAll(io.NewSectionReader(r.file, 0, maxPrintedBytes))
	_ = os.Truncate(r.file.Name(), 0)
	_, _ = r.file.Seek(0, io.SeekStart)
	text := strings.ToValidUTF8(string(start), "?")
	if size > maxPrintedBytes {
		text += fmt.Sprintf("\n[and %d more bytes]\n", size-maxPrintedBytes)
	}
	return text
}
