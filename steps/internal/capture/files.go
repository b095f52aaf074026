package capture

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// files reads what the layer has saved. Its methods return nothing after an error, and keep the first in err.
type files struct {
	folder string
	err    error
	// sources are in the order of their first use.
	sources  []*sourceFile
	bySource map[blob]*sourceFile
	// shortened has what shorten found for each file.
	shortened map[blob]blob
}

func newFiles(folder string) *files {
	return &files{folder: folder, bySource: map[blob]*sourceFile{}, shortened: map[blob]blob{}}
}

func (f *files) fail(err error) { f.err = cmp.Or(f.err, err) }

func (f *files) bytes(b blob) []byte {
	name, inFile := b.file()
	if !inFile {
		return b.inline()
	}
	content, err := os.ReadFile(filepath.Join(f.folder, name))
	f.fail(err)
	return content
}

func (f *files) text(b blob) string { return string(f.bytes(b)) }

func (f *files) size(b blob) int64 {
	name, inFile := b.file()
	if !inFile {
		return int64(len(b) / 2)
	}
	info, err := os.Stat(filepath.Join(f.folder, name))
	if err != nil {
		f.fail(err)
		return 0
	}
	return info.Size()
}

// keep saves bytes beside the layer's.
func (f *files) keep(content []byte) blob {
	sum := sha256.Sum256(content)
	name := hex.EncodeToString(sum[:])
	f.fail(os.WriteFile(filepath.Join(f.folder, name), content, 0o666))
	return blob("@" + name)
}

// sourceKind is that of the things whose name in the plan is a path.
const sourceKind = "source"

func (f *files) sourceFile(content blob, extension string) *sourceFile {
	if f.bySource[content] == nil {
		f.bySource[content] = &sourceFile{thing{kind: sourceKind}, extension, content}
		f.sources = append(f.sources, f.bySource[content])
	}
	return f.bySource[content]
}

// shorten returns the first 16 bytes of a file that only repeats them. It returns any other blob as it is.
func (f *files) shorten(b blob) blob {
	name, inFile := b.file()
	if !inFile {
		return b
	}
	if f.shortened[b] == "" {
		unit, err := repeatedUnit(filepath.Join(f.folder, name))
		f.fail(err)
		f.shortened[b] = b
		if unit != nil {
			f.shortened[b] = blobOf(unit)
		}
	}
	return f.shortened[b]
}

func repeatedUnit(path string) ([]byte, error) {
	const unitSize, firstBlock, laterBlocks = 16, 256, 1 << 16
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var unit []byte
	for block := make([]byte, firstBlock); ; {
		n, err := io.ReadFull(file, block)
		if unit == nil {
			unit = bytes.Clone(block[:unitSize])
		}
		overlap := max(n-unitSize, 0)
		if !bytes.HasPrefix(unit, block[:n-overlap]) || !bytes.Equal(block[:overlap], block[n-overlap:n]) {
			return nil, nil
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return unit, nil
		}
		if err != nil {
			return nil, err
		}
		if len(block) < laterBlocks {
			block = make([]byte, laterBlocks)
		}
	}
}

// place puts bytes at a path, unless they are there already.
func (f *files) place(b blob, path string) {
	f.fail(os.MkdirAll(filepath.Dir(path), 0o777))
	name, inFile := b.file()
	// A source gets a file of its own, since people edit it.
	if !inFile || filepath.Ext(path) == ".cl" {
		f.fail(os.WriteFile(path, f.bytes(b), 0o666))
		return
	}
	err := os.Link(filepath.Join(f.folder, name), path)
	if err != nil && !errors.Is(err, fs.ErrExist) { // some file systems have no links
		f.fail(os.WriteFile(path, f.bytes(b), 0o666))
	}
}
