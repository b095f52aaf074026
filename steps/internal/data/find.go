package data

import "encoding/binary"

// The inverses of mix's multipliers.
const (
	firstInverse  = 0x0E8B2F51
	secondInverse = 0xB6C92F47
)

func unmix(x uint32) uint32 {
	x = (x ^ x>>16) * secondInverse
	return (x ^ x>>15 ^ x>>30) * firstInverse
}

// Find lists the positions below size at which the pattern holds got, which
// must cover one of its words. Four bytes alone often match by chance.
func (p Pattern) Find(got []byte, size int64) []int64 {
	var found []int64
	for skip := 0; skip < 4 && skip+4 <= len(got); skip++ {
		word := binary.LittleEndian.Uint32(got[skip:])
		// The bits in the SpecialValueMask were overwritten, so every value that they may have had is tried.
		var lost uint32
		for done := false; !done; done = lost == 0 {
			for at := 0; at < BlockSize; at += 4 {
				block := unmix(word^lost^binary.LittleEndian.Uint32(tables[0][at:])) - p.Key
				position := int64(block)*BlockSize + int64(at-skip)
				if position >= 0 && position < size && p.Equal(got, position) {
					found = append(found, position)
				}
			}
			lost = (lost - uint32(p.SpecialValueMask)) & uint32(p.SpecialValueMask)
		}
	}
	return found
}
