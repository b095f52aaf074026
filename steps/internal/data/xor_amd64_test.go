package data

import "testing"

// asEachVendor runs a test with the tuning of each, whichever this processor has.
func asEachVendor(t *testing.T, test func(*testing.T)) {
	t.Helper()
	defer func(distance int64, stored int, interleaves bool) {
		prefetchDistance = distance
		storedPerStreamed = stored
		interleavesBlocks = interleaves
	}(prefetchDistance, storedPerStreamed, interleavesBlocks)
	prefetchDistance = 0
	storedPerStreamed = 2
	interleavesBlocks = false
	t.Run("AMD", test)
	tuneForIntel()
	t.Run("Intel", test)
}

func TestLargeFillAsEachVendor(t *testing.T) { asEachVendor(t, TestLargeFillIsLikeSmallOnes) }

func TestLongCheckSeesEveryByte(t *testing.T) {
	asEachVendor(t, func(t *testing.T) {
		pattern := Pattern{Key: 9}
		for _, position := range []int64{0, BlockSize - 77} {
			got := filled(pattern, position, longCheck+BlockSize+99)
			if !pattern.Equal(got, position) {
				t.Fatalf("from %d, the right bytes failed", position)
			}
			// Every byte of the first blocks, since a mismatch there is soon found, and a sample of the rest.
			for at := 0; at < len(got); at++ {
				if at > 9*BlockSize && at%1021 != 0 && at != len(got)-1 {
					continue
				}
				got[at] ^= 1 << (at % 8)
				if pattern.Equal(got, position) {
					t.Fatalf("from %d, a wrong bit in byte %d passed", position, at)
				}
				got[at] ^= 1 << (at % 8)
			}
		}
	})
}
