// Package data generates the bytes that steps write and expect.
package data

import (
	"encoding/binary"
	"math/bits"
)

// Source is an endless stream of bytes that can be read from any position.
type Source interface {
	Fill(to []byte, position int64)
	Equal(got []byte, position int64) bool
}

// Tolerant is a source that allows more than one value in places.
type Tolerant interface {
	// AcceptAllowed changes want, which Fill made, to got wherever that is allowed too.
	AcceptAllowed(want, got []byte, position int64)
}

// BlockSize is the number of pattern bytes that share one constant.
const BlockSize = 4096

// Pattern is the default data. Its 32-bit word w of block b is
// mix(w) ^ mix(Key + b), then masked, which kernels/common.cl computes too. Since
// mix is one-to-one, unmasked patterns with different keys differ in every word,
// and a block repeats only after 2^44 bytes.
type Pattern struct {
	Key              uint32
	SpecialValueMask SpecialValueMask
}

// SpecialValueMask keeps special values out of a pattern. Each bit in the mask is set to the
// opposite of the bit above it. Doing that to the third-highest bit of a lane rules out NaNs,
// infinities, denormals and the lowest SNORM code, all of which a kernel may change.
type SpecialValueMask uint32

// SpecialValueMaskFor returns the mask for lanes of 1, 2 or 4 bytes. The mask for narrow lanes also suits wider ones.
func SpecialValueMaskFor(laneSize int64) SpecialValueMask {
	return [...]SpecialValueMask{1: 0x20202020, 2: 0x20002000, 4: 0x20000000}[laneSize]
}

// copyBitAbove copies into each bit of the mask the bit above it. This distributes over XOR,
// so it can be applied to the table and to the constant separately.
func (t SpecialValueMask) copyBitAbove(x uint32) uint32 { return x&^uint32(t) | x>>1&uint32(t) }

// NthKey spaces the keys of one seed far apart, so that one pattern is not another shifted.
func NthKey(seed uint64, n int64) uint32 { return uint32(seed) + uint32(n)*0x9E3779B9 }

// KeyNumber is the inverse of NthKey.
func KeyNumber(seed uint64, key uint32) int64 { return int64((key - uint32(seed)) * 0x144CBC89) }

func mix(x uint32) uint32 {
	x *= 0x9E3779B1
	x = (x ^ x>>15) * 0x85EBCA77
	return x ^ x>>16
}

// tables holds a block for each mask, by the number of its bits.
var tables = func() (all [5][BlockSize]byte) {
	for _, t := range []SpecialValueMask{0, SpecialValueMaskFor(1), SpecialValueMaskFor(2), SpecialValueMaskFor(4)} {
		for w := range uint32(BlockSize / 4) {
			binary.LittleEndian.PutUint32(all[bits.OnesCount32(uint32(t))][4*w:], t.copyBitAbove(mix(w))^uint32(t))
		}
	}
	return all
}()

// piece returns the table from position to the end of its block, at most limit
// bytes of it, and the block's constant lined up with its first byte.
func (p Pattern) piece(position int64, limit int) ([]byte, uint64) {
	start := int(position % BlockSize)
	constant := p.SpecialValueMask.copyBitAbove(mix(p.Key + uint32(position/BlockSize)))
	constant = bits.RotateLeft32(constant, -8*(start%4))
	return tables[bits.OnesCount32(uint32(p.SpecialValueMask))][start:min(BlockSize, start+limit)], uint64(constant)<<32 | uint64(constant)
}

// LongFill is the size from which a fill no longer fits a core's own cache, and may bypass it.
const LongFill = 8 << 20

// longCheck is the size from which a check is taken not to find its bytes in a core's own cache.
const longCheck = 1 << 20

// toNextBlock counts the bytes from a position to the nearest start of a block, which may be none.
func toNextBlock(position int64) int { return int(-position & (BlockSize - 1)) }

// Fill implements Source.
func (p Pattern) Fill(to []byte, position int64) {
	if len(to) < LongFill {
		p.fill(to, position)
		return
	}
	head := toNextBlock(position)
	p.fill(to[:head], position)
	done := head + p.fillBlocks(to[head:], position+int64(head))
	p.fill(to[done:], position+int64(done))
}

func (p Pattern) fill(to []byte, position int64) {
	for len(to) > 0 {
		from, k := p.piece(position, len(to))
		xor(to, from, k)
		to = to[len(from):]
		position += int64(len(from))
	}
}

// Equal implements Source.
func (p Pattern) Equal(got []byte, position int64) bool {
	if len(got) < longCheck {
		return p.equal(got, position)
	}
	head := toNextBlock(position)
	right := head + p.matchBlocks(got[head:], position+int64(head))
	return p.equal(got[:head], position) && p.equal(got[right:], position+int64(right))
}

func (p Pattern) equal(got []byte, position int64) bool {
	for len(got) > 0 {
		want, k := p.piece(position, len(got))
		if !matches(got, want, k) {
			return false
		}
		got = got[len(want):]
		position += int64(len(want))
	}
	return true
}
