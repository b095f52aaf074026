package data

import (
	"encoding/binary"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// The vector loops take a multiple of stride bytes, and at least that.
const stride = 128

// Going through memory that a core's own cache lacks, a Xeon needs help to keep enough lines on their way, and an EPYC is
// slowed down by it. docs/performance.md has the figures.
var (
	// prefetchDistance is how many bytes ahead the vector loops fetch.
	prefetchDistance int64
	// storedPerStreamed is how many lines a long fill stores for each that it streams: 2, 4 or 8.
	storedPerStreamed = 2
	// interleavesBlocks has a long check read several blocks at once.
	interleavesBlocks bool
)

func init() {
	if vendorStart() == binary.LittleEndian.Uint32([]byte("GenuineIntel")) {
		tuneForIntel()
	}
}

func tuneForIntel() {
	prefetchDistance = 2048
	storedPerStreamed = 8
	interleavesBlocks = true
}

// vendorStart is the first four letters of the processor's vendor.
func vendorStart() uint32

//go:noescape
func xorAVX2(to, from []byte, k uint64)

// xorBothAVX2 is xorAVX2 for two places at once. It stores to the second past the cache.
// That one has whole cache lines, and the first has storedPerStreamed times as many.
//
//go:noescape
func xorBothAVX2(to, from []byte, k uint64, streamTo, streamFrom []byte, streamK uint64)

//go:noescape
func matchesAVX2(got, want []byte, k uint64) bool

// blocksMatchAVX2 is matchesAVX2 for one whole block of got with each constant. It takes a line from each in turn.
//
//go:noescape
func blocksMatchAVX2(got, table []byte, constants []uint64) bool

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
// kinds wait for different things, so a mix is fast on both: the end is streamed while the rest is stored.
func (p Pattern) fillBlocks(to []byte, position int64) int {
	const cacheLine = 64
	if !cpu.X86.HasAVX2 || uintptr(unsafe.Pointer(&to[0]))%cacheLine != 0 {
		return 0
	}
	streamed := len(to) / ((storedPerStreamed + 1) * BlockSize) * BlockSize
	stored := storedPerStreamed * streamed
	streamStep := BlockSize / storedPerStreamed
	streamAt := stored
	for at := 0; at < stored; at += BlockSize {
		from, k := p.piece(position+int64(at), BlockSize)
		streamFrom, streamK := p.piece(position+int64(streamAt), streamStep)
		xorBothAVX2(to[at:][:BlockSize], from, k, to[streamAt:][:streamStep], streamFrom, streamK)
		streamAt += streamStep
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

// matchBlocks returns how much of got it has quickly found to be right, from the start of a block.
func (p Pattern) matchBlocks(got []byte, position int64) (right int) {
	var constants [8]uint64
	const size = len(constants) * BlockSize
	for cpu.X86.HasAVX2 && interleavesBlocks && right+size <= len(got) {
		var table []byte
		for i := range constants {
			table, constants[i] = p.piece(position+int64(right+i*BlockSize), BlockSize)
		}
		if !blocksMatchAVX2(got[right:][:size], table, constants[:]) {
			break
		}
		right += size
	}
	return right
}

// fillWords fills as much of to as it can quickly, and returns how much that was.
func fillWords(to []byte, k uint64) int {
	storeWords(to, k)
	return len(to) &^ 7
}
