package data

import (
	"encoding/binary"
	"math/bits"
)

// Sequence is a stream of numbers, each computed from its index.
type Sequence struct {
	element Type
	number  func(index uint64) uint64
}

// IntRamp counts from start by step, wrapping around at the type's size.
func IntRamp(t Type, start, step uint64) *Sequence {
	return &Sequence{t, func(i uint64) uint64 { return start + i*step }}
}

// FloatRamp counts from start by step.
func FloatRamp(t Type, start, step float64) *Sequence {
	// The conversion forbids a fused multiply-add, which would round differently on some hosts.
	return &Sequence{t, func(i uint64) uint64 { return t.FromFloat(start + float64(float64(i)*step)) }}
}

// IntRandom draws from low to high inclusive, both in two's complement.
func IntRandom(t Type, key, low, high uint64) *Sequence {
	return &Sequence{t, func(i uint64) uint64 {
		if high-low+1 == 0 {
			return hash(key, i)
		}
		scaled, _ := bits.Mul64(hash(key, i), high-low+1)
		return low + scaled
	}}
}

// FloatRandom draws from low to high.
func FloatRandom(t Type, key uint64, low, high float64) *Sequence {
	return &Sequence{t, func(i uint64) uint64 {
		share := float64(hash(key, i)>>11) / (1 << 53)
		return t.FromFloat(float64(low*(1-share)) + float64(high*share))
	}}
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
	size := s.element.ScalarSize
	var encoded [8]byte
	for slot, skip := uint64(position/size), position%size; len(to) > 0; slot, skip = slot+1, 0 {
		var number uint64
		if s.element.Lanes != 3 {
			number = s.number(slot)
		} else if slot%4 != 3 {
			number = s.number(slot - slot/4)
		}
		binary.LittleEndian.PutUint64(encoded[:], number)
		to = to[copy(to, encoded[skip:size]):]
	}
}

// Equal implements Source.
func (s *Sequence) Equal(got []byte, position int64) bool { return equalByFilling(s, got, position) }
