package data

import (
	"encoding/binary"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// The vector loops take a multiple of stride bytes, and at least that.
const stride = 128

// prefetchDistance is how many bytes ahead the vector loops fetch. Without that, a Xeon stores to
// memory that is not cached at half the rate. An EPYC is faster with only its own prefetching.
var prefetchDistance = func() int64 {
	if vendorStart() == binary.LittleEndian.Uint32([]byte("GenuineIntel")) {
		return 2048
	}
	return 0
}()

// vendorStart is the first four letters of the processor's vendor.
func vendorStart() uint32

//go:noescape
func xorAVX2(to, from []byte, k uint64)

// xorBothAVX2 is xorAVX2 for two places at once. It stores to the second past the cache.
// That one is a quarter as long, and has whole cache lines.
//
//go:noescape
func xorBothAVX2(to, from []byte, k uint64, streamTo, streamFrom []byte, streamK uint64)

//go:noescape
func matchesAVX2(got, want []byte, k uint64) bool

// storeWords fills whole words with k, as memset does.
//
//go:noescape
func storeWords(to []byte, k uint64)

// endStream makes streamed stores visible to other processors and to devices.
func endStream()

func xor(to, from []byte, k uint64) {
	n := len(from) &^ (stride - 1)
	if n == 0 || !cpu.X86.HasAVX2 {
		xorPortably(to, from, k)
		return
	}
	xorAVX2(to[:n], from[:n], k)
	xorPortably(to[n:], from[n:], k)
}

// fillBlocks fills as much of to as it can quickly, from the start of a block, and returns how much that was.
//
// Ordinary stores are slow on lines that no cache has, and streaming stores on lines that a GPU has just written. The two
// kinds wait for different things, so a mix is fast on both: the last fifth is streamed while the rest is stored.
func (p Pattern) fillBlocks(to []byte, position int64) int {
	const cacheLine = 64
	if !cpu.X86.HasAVX2 || uintptr(unsafe.Pointer(&to[0]))%cacheLine != 0 {
		return 0
	}
	streamed := len(to) / (5 * BlockSize) * BlockSize
	stored := 4 * streamed
	for at := 0; at < stored; at += BlockSize {
		streamAt := stored + at/4
		from, k := p.piece(position+int64(at), BlockSize)
		streamFrom, streamK := p.piece(position+int64(streamAt), BlockSize/4)
		xorBothAVX2(to[at:][:BlockSize], from, k, to[streamAt:][:BlockSize/4], streamFrom, streamK)
	}
	endStream()
	return stored + streamed
}

func matches(got, want []byte, k uint64) bool {
	n := len(want) &^ (stride - 1)
	if n == 0 || !cpu.X86.HasAVX2 {
		return matchesPortably(got, want, k)
	}
	return matchesAVX2(got[:n], want[:n], k) && matchesPortably(got[n:], want[n:], k)
}

// fillWords fills as much of to as it can quickly, and returns how much that was.
func fillWords(to []byte, k uint64) int {
	storeWords(to, k)
	return len(to) &^ 7
}
