package data

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
)

// Sequence is a stream of numbers, each computed from its index.
type Sequence struct {
	Element Type
	// Ints or Floats holds the start and the step of a ramp, or with Random the inclusive bounds.
	Random bool
	Key    uint64
	Ints   [2]uint64 // in two's complement
	Floats [2]float64
}

// IntRamp counts from start by step, wrapping around at the type's size.
func IntRamp(t Type, start, step uint64) *Sequence {
	return &Sequence{Element: t, Ints: [2]uint64{start, step}}
}

// FloatRamp counts from start by step.
func FloatRamp(t Type, start, step float64) *Sequence {
	return &Sequence{Element: t, Floats: [2]float64{start, step}}
}

// IntRandom draws from low to high.
func IntRandom(t Type, key, low, high uint64) *Sequence {
	return &Sequence{Element: t, Random: true, Key: key, Ints: [2]uint64{low, high}}
}

// FloatRandom draws from low to high.
func FloatRandom(t Type, key uint64, low, high float64) *Sequence {
	return &Sequence{Element: t, Random: true, Key: key, Floats: [2]float64{low, high}}
}

// number returns the bits of the i-th number. The conversions to float64 forbid
// a fused multiply-add, which would round differently on some hosts.
func (s *Sequence) number(i uint64) uint64 {
	isFloat := s.Element.Class == Float
	count := s.Ints[1] - s.Ints[0] + 1
	switch {
	case isFloat && s.Random:
		share := float64(hash(s.Key, i)>>11) / (1 << 53)
		return s.Element.FromFloat(float64(s.Floats[0]*(1-share)) + float64(s.Floats[1]*share))
	case isFloat:
		return s.Element.FromFloat(s.Floats[0] + float64(float64(i)*s.Floats[1]))
	case !s.Random:
		return s.Ints[0] + i*s.Ints[1]
	case count == 0:
		return hash(s.Key, i)
	default:
		scaled, _ := bits.Mul64(hash(s.Key, i), count)
		return s.Ints[0] + scaled
	}
}

// hash is the i-th output of SplitMix64.
func hash(key, i uint64) uint64 {
	x := key + (i+1)*0x9E3779B97F4A7C15
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}

// Fill implements Source.
func (s *Sequence) Fill(to []byte, position int64) {
	size := s.Element.ScalarSize
	var encoded [8]byte
	skip := position % size
	for slot := uint64(position / size); len(to) > 0; slot++ {
		var number uint64
		if s.Element.Lanes != 3 {
			number = s.number(slot)
		} else if slot%4 != 3 {
			number = s.number(slot - slot/4)
		}
		binary.LittleEndian.PutUint64(encoded[:], number)
		to = to[copy(to, encoded[skip:size]):]
		skip = 0
	}
}

// Equal implements Source.
func (s *Sequence) Equal(got []byte, position int64) bool {
	want := make([]byte, min(len(got), BlockSize))
	for block := range slices.Chunk(got, BlockSize) {
		s.Fill(want[:len(block)], position)
		if !bytes.Equal(want[:len(block)], block) {
			return false
		}
		position += BlockSize
	}
	return true
}
