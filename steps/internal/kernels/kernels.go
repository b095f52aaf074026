// Package kernels puts the bundled kernels together, and reads the results that they leave.
package kernels

import (
	"encoding/binary"
	"fmt"
	"slices"

	sources "github.com/clplan/clplan/kernels"
)

var (
	commonSource = Read("warnings.cl") + "\n" + Read("common.cl")
	bufferSource = commonSource + "\n" + Read("buffer.cl")
	imageSource  = commonSource + "\n" + Read("colour.cl") + "\n" + Read("image.cl")
)

// Read gives one of the bundled files of OpenCL C.
func Read(name string) string {
	text, err := sources.Files.ReadFile(name)
	if err != nil {
		panic(err) // it is embedded
	}
	return string(text)
}

// The result buffer of a check, in 32-bit words. It starts as zeros.
const (
	nonce  = 0 // the launch's nonce, as proof that the rest is fresh
	wrong  = 1
	lowest = 2 // the complement of the first wrong element's index
	logged = 3
	box    = 4 // the complements of the lowest wrong x, y and z, then the highest
	// Work-groups add what they checked to counters that lie a cache line apart.
	counts        = 32
	counters      = 32
	counterStride = 32
	// An entry is the complement of an index, then want and got.
	log        = counts + counters*counterStride
	logEntries = 128
	entryWords = 9
)

// ResultSize is the size in bytes of a check's result buffer.
const ResultSize = 4 * (log + logEntries*entryWords)

// ResultLayout defines the places in the result buffer, as C.
func ResultLayout() string {
	return fmt.Sprintf(`#define NONCE %d
#define WRONG %d
#define LOWEST %d
#define LOGGED %d
#define BOX %d
#define COUNTS %d
#define COUNTERS %d
#define COUNTER_STRIDE %d
#define LOG %d
#define LOG_ENTRIES %d
`, nonce, wrong, lowest, logged, box, counts, counters, counterStride, log, logEntries)
}

// Result is what check_data found. Its counts wrap around at 2^32.
type Result struct {
	Nonce, Checked, Wrong uint32
	// Mismatch is set if any element was wrong, and First is the lowest index of one.
	Mismatch bool
	First    uint32
	// Low and High are the corners of the box around the wrong elements, inclusive.
	Low, High [3]int64
	// Want and Got are that element as the kernel saw it, or nil if the log lost it.
	Want, Got []byte
}

// ReadResult decodes a result buffer of ResultSize bytes.
func ReadResult(raw []byte) Result {
	word := func(i int) uint32 { return binary.LittleEndian.Uint32(raw[4*i:]) }
	r := Result{Nonce: word(nonce), Wrong: word(wrong), Mismatch: word(lowest) != 0 || word(wrong) != 0, First: ^word(lowest)}
	for axis := range r.Low {
		r.Low[axis] = int64(^word(box + axis))
		r.High[axis] = int64(word(box + 3 + axis))
	}
	for i := range counters {
		r.Checked += word(counts + i*counterStride)
	}
	for i := 0; r.Mismatch && i < logEntries; i++ {
		if entry := log + i*entryWords; word(entry) == word(lowest) {
			r.Want = slices.Clone(raw[4*(entry+1):][:16])
			r.Got = slices.Clone(raw[4*(entry+5):][:16])
		}
	}
	return r
}
