package data

import "unsafe"

// streamXOR stores from XOR k past the cache. from is a multiple of 64 bytes, and to is aligned to 16.
//
//go:noescape
func streamXOR(to, from []byte, k uint64)

// endStream makes the stores visible to other processors and to devices.
func endStream()

// streamedSize is where a fill outgrows a core's own cache.
const streamedSize = 8 << 20

// stream writes whole blocks of a large fill, and returns how many bytes that
// was. Ordinary stores would first read each line, which halves the rate.
func (p Pattern) stream(to []byte, position int64) (done int) {
	if len(to) < streamedSize || position%BlockSize != 0 || uintptr(unsafe.Pointer(&to[0]))%16 != 0 {
		return 0
	}
	for ; len(to)-done >= BlockSize; done += BlockSize {
		from, k := p.piece(position+int64(done), BlockSize)
		streamXOR(to[done:], from, k)
	}
	endStream()
	return done
}
