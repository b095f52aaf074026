package data

import (
	"bytes"
	"encoding/binary"
)

// Repeated is a run of bytes, over and over.
type Repeated struct {
	period int64
	tile   []byte // whole periods
	// file takes the place of tile for a source that stays on the disk.
	file *diskFile
}

// Repeat makes a source of unit, which must not be empty.
func Repeat(unit []byte) *Repeated { return RepeatOver(unit, longestTile) }

// longestTile is long enough for copy to run at full speed, and short enough to stay in cache.
const longestTile = 16 << 10

// RepeatOver is Repeat for a place of a known size. For a small one it takes less memory.
func RepeatOver(unit []byte, size int64) *Repeated {
	const shortestTile = 64
	tileSize := int(min(max(size, shortestTile), longestTile))
	r := &Repeated{period: int64(len(unit)), tile: unit}
	if len(unit) < tileSize/2 {
		r.tile = bytes.Repeat(unit, tileSize/len(unit))
	}
	return r
}

// Period is the length of the repeated unit.
func (r *Repeated) Period() int64 { return r.period }

// Fill implements Source.
func (r *Repeated) Fill(to []byte, position int64) {
	if r.file != nil {
		r.file.fill(to, position)
		return
	}
	if r.period == 1 && r.tile[0] == 0 {
		clear(to)
		return
	}
	if 8%r.period == 0 && len(to) >= BlockSize {
		to = to[fillWords(to, binary.LittleEndian.Uint64(r.tile[position%r.period:])):]
	}
	for from := r.tile[position%r.period:]; len(to) > 0; from = r.tile {
		to = to[copy(to, from):]
	}
}

// Equal implements Source.
func (r *Repeated) Equal(got []byte, position int64) bool {
	if r.file != nil {
		return r.file.equal(got, position)
	}
	for want := r.tile[position%r.period:]; len(got) > 0; want = r.tile {
		n := min(len(got), len(want))
		if !bytes.Equal(got[:n], want[:n]) {
			return false
		}
		got = got[n:]
	}
	return true
}
