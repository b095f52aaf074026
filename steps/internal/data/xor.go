package data

import "encoding/binary"

// A pattern is a table XOR a constant, and a short repeated value is zeros XOR a constant.
// Each of these loops has a faster form for some processors, which is tested against it.

func word(b *[64]byte, i int) uint64 { return binary.LittleEndian.Uint64(b[8*i:]) }

func putWord(b *[64]byte, i int, w uint64) { binary.LittleEndian.PutUint64(b[8*i:], w) }

// xorPortably stores from XOR k, with k's low byte for the first.
func xorPortably(to, from []byte, k uint64) {
	for ; len(from) >= 64 && len(to) >= 64; from, to = from[64:], to[64:] {
		f := (*[64]byte)(from)
		t := (*[64]byte)(to)
		putWord(t, 0, word(f, 0)^k)
		putWord(t, 1, word(f, 1)^k)
		putWord(t, 2, word(f, 2)^k)
		putWord(t, 3, word(f, 3)^k)
		putWord(t, 4, word(f, 4)^k)
		putWord(t, 5, word(f, 5)^k)
		putWord(t, 6, word(f, 6)^k)
		putWord(t, 7, word(f, 7)^k)
	}
	for i, b := range from {
		to[i] = b ^ byte(k>>(8*(i%8)))
	}
}

// matchesPortably reports whether got starts with want XOR k.
func matchesPortably(got, want []byte, k uint64) bool {
	var difference uint64
	for ; len(want) >= 64 && len(got) >= 64; want, got = want[64:], got[64:] {
		w := (*[64]byte)(want)
		g := (*[64]byte)(got)
		difference |= (word(g, 0) ^ word(w, 0) ^ k) | (word(g, 1) ^ word(w, 1) ^ k) |
			(word(g, 2) ^ word(w, 2) ^ k) | (word(g, 3) ^ word(w, 3) ^ k) |
			(word(g, 4) ^ word(w, 4) ^ k) | (word(g, 5) ^ word(w, 5) ^ k) |
			(word(g, 6) ^ word(w, 6) ^ k) | (word(g, 7) ^ word(w, 7) ^ k)
	}
	for i, b := range want {
		difference |= uint64(got[i] ^ b ^ byte(k>>(8*(i%8))))
	}
	return difference == 0
}
