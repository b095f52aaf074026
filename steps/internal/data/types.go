package data

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/x448/float16"
)

// Class says how a type's bits are read.
type Class int

// The classes of types.
const (
	Unsigned Class = iota
	Signed
	Float
)

// Type is an OpenCL C scalar or vector type.
type Type struct {
	Name       string
	Class      Class
	ScalarSize int64
	Lanes      int64
}

// Byte is the type of data that has no other.
var Byte = Type{"uchar", Unsigned, 1, 1}

// Types lists every scalar type, then every vector type.
var Types = func() []Type {
	scalars := []Type{
		{"char", Signed, 1, 1}, Byte, {"short", Signed, 2, 1}, {"ushort", Unsigned, 2, 1},
		{"int", Signed, 4, 1}, {"uint", Unsigned, 4, 1}, {"long", Signed, 8, 1}, {"ulong", Unsigned, 8, 1},
		{"half", Float, 2, 1}, {"float", Float, 4, 1}, {"double", Float, 8, 1},
	}
	all := scalars
	for _, lanes := range []int64{2, 3, 4, 8, 16} {
		for _, t := range scalars {
			all = append(all, Type{t.Name + strconv.FormatInt(lanes, 10), t.Class, t.ScalarSize, lanes})
		}
	}
	return all
}()

// Size is the type's size in bytes. A vector of three takes the room of four.
func (t Type) Size() int64 {
	if t.Lanes == 3 {
		return 4 * t.ScalarSize
	}
	return t.Lanes * t.ScalarSize
}

// IsPadding reports whether a scalar, counted over consecutive elements, is the unused fourth of a vector of three.
func (t Type) IsPadding(lane int64) bool { return t.Lanes == 3 && lane%4 == 3 }

// FromFloat rounds a number to a float type and returns its bits.
func (t Type) FromFloat(f float64) uint64 {
	switch t.ScalarSize {
	case 2:
		return uint64(float16.Fromfloat32(float32(f)).Bits())
	case 4:
		return uint64(math.Float32bits(float32(f)))
	}
	return math.Float64bits(f)
}

// ToFloat is the number that a float type's bits stand for.
func (t Type) ToFloat(bits uint64) float64 {
	switch t.ScalarSize {
	case 2:
		return float64(float16.Frombits(uint16(bits)).Float32())
	case 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// Encode lays scalars out in memory, padding vectors of three with zeros.
func (t Type) Encode(scalars []uint64) []byte {
	var encoded []byte
	for i, bits := range scalars {
		encoded = append(encoded, binary.LittleEndian.AppendUint64(nil, bits)[:t.ScalarSize]...)
		if t.Lanes == 3 && i%3 == 2 {
			encoded = append(encoded, make([]byte, t.ScalarSize)...)
		}
	}
	return encoded
}

// Lane reads one scalar out of an element.
func (t Type) Lane(element []byte, lane int64) uint64 {
	var wide [8]byte
	copy(wide[:t.ScalarSize], element[lane*t.ScalarSize:])
	return binary.LittleEndian.Uint64(wide[:])
}

// Show writes a scalar as a plan would.
func (t Type) Show(bits uint64) string {
	switch t.Class {
	case Signed:
		unused := 64 - 8*t.ScalarSize
		return strconv.FormatInt(int64(bits<<unused)>>unused, 10)
	case Float:
		return strconv.FormatFloat(t.ToFloat(bits), 'g', -1, max(32, 8*int(t.ScalarSize)))
	default:
		return strconv.FormatUint(bits, 10)
	}
}
