package oracle

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"os"
	"path/filepath"

	"github.com/clplan/clplan/steps/internal/data"
)

// Capture is a data source that agrees with whatever a check reads back, and saves it. So a snapshot
// takes the same calls, and as little memory, as any other check.
type Capture struct {
	// Source is only there to poison the memory that is read into.
	data.Source
	Moment string

	folder string
	file   *os.File
	sum    hash.Hash
	err    error
}

// NewCapture starts a snapshot. Its poison differs from process to process, so two runs do not agree on a read that did nothing.
func NewCapture(folder, moment string) *Capture {
	poison := data.Pattern{Key: uint32(os.Getpid())}
	return &Capture{Source: poison, Moment: moment, folder: folder, sum: sha256.New()}
}

// Equal takes the next bytes.
func (c *Capture) Equal(got []byte, _ int64) bool {
	if c.file == nil && c.err == nil {
		c.file, c.err = os.CreateTemp(c.folder, "partial-")
	}
	if c.err == nil {
		c.sum.Write(got)
		_, c.err = c.file.Write(got)
	}
	return true
}

// Finish names the file by its content, so that equal snapshots share one.
func (c *Capture) Finish() (Snapshot, error) {
	s := Snapshot{Moment: c.Moment, Hash: hex.EncodeToString(c.sum.Sum(nil))}
	err := cmp.Or(c.err, c.file.Close())
	if err != nil {
		return s, err
	}
	return s, os.Rename(c.file.Name(), filepath.Join(c.folder, s.Hash))
}
