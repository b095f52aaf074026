package data

import (
	"bytes"
	"fmt"
	"os"
	"sync"
)

// Disk reads files as their bytes are needed, so that a case may have more data than fits in memory.
type Disk struct {
	lock sync.Mutex
	// window holds the bytes from start in the file at path.
	path   string
	start  int64
	window []byte
}

// Repeat makes a source of a file's first bytes. The file must keep them, or the source panics.
func (d *Disk) Repeat(path string, period int64) *Repeated {
	return &Repeated{period: period, file: &diskFile{d, path, period}}
}

type diskFile struct {
	disk   *Disk
	path   string
	period int64
}

// each calls use with the file's bytes from position on, piece by piece, for as long as that returns true.
func (f *diskFile) each(position, length int64, use func(piece []byte) bool) bool {
	d := f.disk
	d.lock.Lock()
	defer d.lock.Unlock()
	for length > 0 {
		position %= f.period
		if d.path != f.path || position < d.start || position >= d.start+int64(len(d.window)) {
			f.load(position)
		}
		piece := d.window[position-d.start:]
		piece = piece[:min(int64(len(piece)), length, f.period-position)]
		if !use(piece) {
			return false
		}
		position += int64(len(piece))
		length -= int64(len(piece))
	}
	return true
}

func (f *diskFile) load(position int64) {
	const windowSize = 256 << 10
	d := f.disk
	if d.window == nil {
		d.window = make([]byte, windowSize)
	}
	d.path = ""
	d.start = position
	d.window = d.window[:min(windowSize, f.period-position)]
	file, err := os.Open(f.path)
	if err == nil {
		defer func() { _ = file.Close() }()
		_, err = file.ReadAt(d.window, position)
	}
	// Going on with other bytes would blame the driver.
	if err != nil {
		panic(fmt.Sprintf("%s can no longer be read: %v", f.path, err))
	}
	d.path = f.path
}

func (f *diskFile) fill(to []byte, position int64) {
	f.each(position, int64(len(to)), func(piece []byte) bool {
		to = to[copy(to, piece):]
		return true
	})
}

func (f *diskFile) equal(got []byte, position int64) bool {
	return f.each(position, int64(len(got)), func(piece []byte) bool {
		same := bytes.Equal(got[:len(piece)], piece)
		got = got[len(piece):]
		return same
	})
}

// IsOnDisk reports whether the source reads a file each time that it is used.
func (r *Repeated) IsOnDisk() bool { return r.file != nil }
