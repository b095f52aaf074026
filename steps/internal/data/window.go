package data

import "bytes"

// Window is a source that is known only as a case runs, and only a part at a time. Elsewhere it holds zeros.
type Window struct {
	// Bytes are those from the position Start on.
	Bytes []byte
	Start int64
}

// Fill implements Source.
func (w *Window) Fill(to []byte, position int64) {
	clear(to)
	skipped := max(w.Start-position, 0)
	from := max(position-w.Start, 0)
	if skipped < int64(len(to)) && from < int64(len(w.Bytes)) {
		copy(to[skipped:], w.Bytes[from:])
	}
}

// Equal implements Source.
func (w *Window) Equal(got []byte, position int64) bool {
	from := position - w.Start
	return from >= 0 && from <= int64(len(w.Bytes)) && bytes.HasPrefix(w.Bytes[from:], got)
}
