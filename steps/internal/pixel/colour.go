package pixel

import (
	"encoding/binary"
	"math"
)

// Colour is what clEnqueueFillImage must be given to store a pixel.
func (f Format) Colour(p *Pixel) []byte {
	var colour []byte
	for index := range 4 {
		var bits uint32
		if field, stored := f.Component(index); stored {
			bits = f.number(field, field.Get(p))
		}
		colour = binary.LittleEndian.AppendUint32(colour, bits)
	}
	return colour
}

// number is the bits of the int, uint or float that converts to a code and to no other.
func (f Format) number(field Field, code uint32) uint32 {
	var value float64
	switch f.Class() {
	case Unsigned, Float:
		return code
	case Signed:
		return uint32(field.signed(code))
	case Half:
		value = f.Scalar().ToFloat(uint64(code))
	case Snorm:
		value = max(float64(field.signed(code))/float64(f.Largest(field)), -1)
	case Unorm:
		value = float64(code) / float64(f.Largest(field))
		if f.IsSRGB() && field.Name != 'A' {
			value = linear(value)
		}
	}
	return math.Float32bits(float32(value))
}

// linear undoes the sRGB curve.
func linear(encoded float64) float64 {
	if encoded <= 0.04045 {
		return encoded / 12.92
	}
	return math.Pow((encoded+0.055)/1.055, 2.4)
}
