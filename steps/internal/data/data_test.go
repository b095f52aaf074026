package data

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func named(name string) Type {
	return Types[slices.IndexFunc(Types, func(t Type) bool { return t.Name == name })]
}

func filled(s Source, position, size int64) []byte {
	b := make([]byte, size)
	s.Fill(b, position)
	return b
}

func TestSourcesReadAlikeFromAnyPosition(t *testing.T) {
	sources := []Source{
		Pattern{Key: 7}, Pattern{7, SpecialValueMaskFor(2)}, Repeat([]byte{0}), Repeat([]byte{1, 2, 3}), Repeat([]byte{1, 2, 3, 4}), Repeat(filled(Pattern{}, 0, 9001)),
		IntRamp(named("int3"), 1, 2), FloatRandom(named("half"), 3, -1, 1), IntRandom(named("ulong"), 4, 0, math.MaxUint64),
	}
	rapid.Check(t, func(t *rapid.T) {
		s := sources[rapid.IntRange(0, len(sources)-1).Draw(t, "source")]
		start, size := rapid.Int64Range(0, 20000).Draw(t, "start"), rapid.Int64Range(1, 40000).Draw(t, "size")
		part := filled(s, start, size)
		if !bytes.Equal(part, filled(s, 0, start+size)[start:]) || !s.Equal(part, start) {
			t.Fatal("a part differs from the whole")
		}
		if part[rapid.Int64Range(0, size-1).Draw(t, "byte")] ^= 1 << rapid.IntRange(0, 7).Draw(t, "bit"); s.Equal(part, start) {
			t.Fatal("a wrong bit passed")
		}
	})
}

func TestVectorLoopsAgreeWithPortableOnes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size, skew, k := rapid.IntRange(1, BlockSize).Draw(t, "size"), rapid.IntRange(0, 64).Draw(t, "skew"), rapid.Uint64().Draw(t, "k")
		want, got := make([]byte, size+1), make([]byte, skew+size+1)[skew:]
		xorPortably(want, tables[0][:size], k)
		xor(got, tables[0][:size], k)
		if !bytes.Equal(got, want) || !matches(got, tables[0][:size], k) || !matchesPortably(got, tables[0][:size], k) {
			t.Fatal("they differ")
		}
		if got[rapid.IntRange(0, size-1).Draw(t, "byte")] ^= 1 << rapid.IntRange(0, 7).Draw(t, "bit"); matches(got, tables[0][:size], k) || matchesPortably(got, tables[0][:size], k) {
			t.Fatal("a wrong bit passed")
		}
	})
}

// Large fills take another path on some processors.
func TestLargeFillIsLikeSmallOnes(t *testing.T) {
	const size = 9<<20 + 77
	for _, c := range [][2]int64{{0, 0}, {16, 3 * BlockSize}, {1, 0}, {0, 5}, {5, 5}, {64, BlockSize + 192}} {
		memory, position := make([]byte, c[0]+size+1), c[1]
		Pattern{Key: 5}.Fill(memory[c[0]:][:size], position)
		for part := range slices.Chunk(memory[c[0]:][:size], 1<<20) {
			if !bytes.Equal(part, filled(Pattern{Key: 5}, position, int64(len(part)))) {
				t.Fatalf("%v: wrong from %d", c, position)
			}
			position += int64(len(part))
		}
		if memory[len(memory)-1] != 0 {
			t.Errorf("%v: it wrote past the end", c)
		}
	}
}

func TestPatternFollowsItsDefinition(t *testing.T) {
	for _, position := range []int64{0, 4092, 4096, 1 << 32, 5<<32 + 8} {
		want := mix(uint32(position%BlockSize/4)) ^ mix(9+uint32(position/BlockSize))
		if got := binary.LittleEndian.Uint32(filled(Pattern{Key: 9}, position, 4)); got != want {
			t.Errorf("the word at %d is %08x, want %08x", position, got, want)
		}
	}
}

// If a bit rarely changed between nearby words, a shift in a narrow channel could pass.
func TestEveryBitOfThePatternVaries(t *testing.T) {
	block := filled(Pattern{Key: 1}, 0, BlockSize)
	for distance := 4; distance <= 256; distance += 4 {
		for bit := range 32 {
			changes, pairs := 0, (BlockSize-distance)/4
			for at := 0; at < 4*pairs; at += 4 {
				changes += int((block[at+bit/8] ^ block[at+distance+bit/8]) >> (bit % 8) & 1)
			}
			if share := float64(changes) / float64(pairs); share < 0.4 || share > 0.6 {
				t.Errorf("bit %d changes in %.0f%% of words %d bytes apart", bit, 100*share, distance)
			}
		}
	}
}

func TestFindTracesBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, position := Pattern{rapid.Uint32().Draw(t, "key"), rapid.SampledFrom([]SpecialValueMask{0, SpecialValueMaskFor(1), SpecialValueMaskFor(2), SpecialValueMaskFor(4)}).Draw(t, "specialValueMask")}, rapid.Int64Range(0, 5<<30).Draw(t, "position")
		if found := slices.Compact(p.Find(filled(p, position, 16), 6<<30)); !slices.Contains(found, position) || p.SpecialValueMask == 0 && len(found) > 1 {
			t.Fatalf("found at %v", found)
		}
	})
}

func TestSequences(t *testing.T) {
	for name, c := range map[string]struct {
		source Source
		want   []byte
	}{
		"wraps":  {IntRamp(Byte, 254, 1), []byte{254, 255, 0, 1}},
		"pads":   {IntRamp(named("char3"), 1, 1), []byte{1, 2, 3, 0, 4, 5, 6, 0}},
		"floats": {FloatRamp(named("float"), 1, -3), []byte{0, 0, 0x80, 0x3F, 0, 0, 0, 0xC0}},
	} {
		if got := filled(c.source, 0, int64(len(c.want))); !bytes.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
	drawn := filled(IntRandom(named("char"), 1, math.MaxUint64, 1), 0, 200) // from -1 to 1
	if slices.Sort(drawn); !bytes.Equal(slices.Compact(drawn), []byte{0, 1, 0xFF}) {
		t.Errorf("drew %v", drawn)
	}
}

func BenchmarkHost(b *testing.B) {
	for _, size := range []int{1 << 20, 16 << 20, 256 << 20} {
		memory, ones := make([]byte, size), Repeat([]byte{1})
		for _, c := range []struct {
			name string
			work func()
		}{
			{"clear", func() { clear(memory) }},
			{"constant", func() { ones.Fill(memory, 0) }},
			{"write", func() { Pattern{Key: 1}.Fill(memory, 0) }},
			{"check", func() { Pattern{Key: 1}.Equal(memory, 0) }},
		} {
			b.Run(fmt.Sprintf("%s/%dMiB", c.name, size>>20), func(b *testing.B) {
				Pattern{Key: 1}.Fill(memory, 0)
				b.SetBytes(int64(size))
				for b.Loop() {
					c.work()
				}
			})
		}
	}
}
