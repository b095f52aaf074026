package check

import (
	"math/rand/v2"
	"slices"
)

// Layout is Rows rows of Columns elements of Unit bytes: pixels, values or bytes. Each SliceRows of them are a slice.
type Layout struct{ Unit, Columns, Rows, SliceRows int64 }

// The errors' map has at most this many cells.
const (
	mapColumns = 48
	mapRows    = 12
)

const (
	// FirstKept wrong elements are sampled in order, and the other samples at random.
	FirstKept  = 8
	sampleSize = 256
	// windowSize is the bytes sampled around an element that is too short to be traced.
	windowSize = 16
)

// Sample is some bytes that hold a wrong element.
type Sample struct {
	// Element is the wrong element's offset, and Offset that of Want and Got.
	Element, Offset int64
	Want, Got       []byte
}

// Errors sums up wrong elements in bounded memory.
type Errors struct {
	Layout
	Wrong int64
	// Low and High are the corners of the box around them, inclusive.
	Low, High [3]int64
	Samples   []Sample
	cells     []int64
	random    *rand.Rand
	// nextSample counts the wrong elements before the next that is kept.
	nextSample int64
}

// note counts adjacent elements, from index at to end of a chunk that starts at offset.
func (e *Errors) note(offset, at, end int64, wanted, seen []byte) {
	columns, rows := e.mapSize()
	for at < end {
		index := (offset + at) / e.Unit
		x := index % e.Columns
		y := min(index/e.Columns, e.Rows-1)
		cell := x * columns / e.Columns
		// Those in one cell of one row are counted together, since gigabytes may be wrong.
		count := min((end-at+e.Unit-1)/e.Unit, ((cell+1)*e.Columns+columns-1)/columns-x)
		first := [3]int64{x, y % e.SliceRows, y / e.SliceRows}
		last := [3]int64{x + count - 1, first[1], first[2]}
		if e.Wrong == 0 {
			e.Low = first
			e.High = last
			e.cells = make([]int64, columns*rows)
			e.random = rand.New(rand.NewPCG(1, 1))
		}
		for axis := range first {
			e.Low[axis] = min(e.Low[axis], first[axis])
			e.High[axis] = max(e.High[axis], last[axis])
		}
		e.cells[y*rows/e.Rows*columns+cell] += count
		for e.nextSample < e.Wrong+count {
			e.sample(offset, at+(e.nextSample-e.Wrong)*e.Unit, wanted, seen)
		}
		e.Wrong += count
		at += count * e.Unit
	}
}

// sample keeps an element, and draws the next so that all are about equally likely to stay.
func (e *Errors) sample(offset, at int64, wanted, seen []byte) {
	const reservoir = sampleSize - FirstKept
	slot := len(e.Samples)
	if slot < sampleSize {
		e.Samples = append(e.Samples, Sample{})
	} else {
		slot = FirstKept + e.random.IntN(reservoir)
	}
	e.nextSample++
	if len(e.Samples) == sampleSize {
		e.nextSample += int64(e.random.ExpFloat64() * float64(e.nextSample) / reservoir)
	}
	start := at
	size := e.Unit
	if size < 4 {
		start = at &^ (windowSize - 1)
		size = windowSize
	}
	end := min(start+size, int64(len(seen)))
	e.Samples[slot] = Sample{offset + at, offset + start, slices.Clone(wanted[start:end]), slices.Clone(seen[start:end])}
}

func (e *Errors) mapSize() (columns, rows int64) {
	return min(e.Columns, mapColumns), min(e.Rows, mapRows)
}

// Map draws where the errors lie: # for a cell that is nearly all wrong, + for one that is partly.
func (e *Errors) Map() []string {
	columns, rows := e.mapSize()
	// share is how many of n things fall in cell i of so many.
	share := func(i, cells, n int64) int64 { return ((i+1)*n+cells-1)/cells - (i*n+cells-1)/cells }
	lines := make([]string, rows)
	for y := range rows {
		line := slices.Repeat([]byte{'.'}, int(columns))
		for x := range columns {
			// One wrong byte in 256 is right by chance.
			if wrong := e.cells[y*columns+x]; 10*wrong >= 9*share(x, columns, e.Columns)*share(y, rows, e.Rows) {
				line[x] = '#'
			} else if wrong > 0 {
				line[x] = '+'
			}
		}
		lines[y] = string(line)
	}
	return lines
}
