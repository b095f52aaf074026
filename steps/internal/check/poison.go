package check

import (
	"bytes"
	"crypto/subtle"
	"slices"

	"github.com/clplan/clplan/steps/internal/shadow"
)

// Poison fills memory that is about to be read into with the opposite of what
// should arrive, so that no byte can pass without having been written.
func Poison(to []byte, want shadow.Content, offset int64) {
	for chunk := range slices.Chunk(to, len(ones)) {
		if want == nil {
			clear(chunk)
		}
		want.Fill(chunk, offset)
		subtle.XORBytes(chunk, chunk, ones)
		offset += int64(len(ones))
	}
}

// ones is short enough for a chunk of its length to stay in the cache.
var ones = bytes.Repeat([]byte{0xFF}, 16<<10)
