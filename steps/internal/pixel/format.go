// Package pixel knows where an image format keeps its channels, and what
// OpenCL may do to their bits without being wrong.
package pixel

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/data"
)

// Format is an image format with the size that the driver gives its pixels.
type Format struct {
	device.Format
	Size int64
}

// Class is how a channel's bits become a number. The names are the kernels' macros.
type Class string

// The classes of channels.
const (
	Unsigned Class = "UNSIGNED"
	Signed   Class = "SIGNED"
	Unorm    Class = "UNORM"
	Snorm    Class = "SNORM"
	Half     Class = "HALF"
	Float    Class = "FLOAT"
)

// Class is that of all the format's channels.
func (f Format) Class() Class {
	family, _, _ := strings.Cut(f.Type, "_")
	return Class(family)
}

// IsSRGB reports whether the colours pass through the sRGB curve.
func (f Format) IsSRGB() bool { return strings.HasPrefix(f.Order, "s") }

// IsDepth reports whether kernels see one float, through an image type of its own.
func (f Format) IsDepth() bool { return f.Order == "DEPTH" }

// Field is a channel: Bits bits, from Shift bits into a little-endian pixel.
type Field struct {
	Name        byte
	Shift, Bits int64
}

var packedFields = map[string][]Field{
	"UNORM_SHORT_565":        {{'R', 11, 5}, {'G', 5, 6}, {'B', 0, 5}},
	"UNORM_SHORT_555":        {{'R', 10, 5}, {'G', 5, 5}, {'B', 0, 5}},
	"UNORM_INT_101010":       {{'R', 20, 10}, {'G', 10, 10}, {'B', 0, 10}},
	"UNORM_INT_101010_2":     {{'R', 22, 10}, {'G', 12, 10}, {'B', 2, 10}, {'A', 0, 2}},
	"UNORM_INT_2_101010_EXT": {{'A', 30, 2}, {'B', 20, 10}, {'G', 10, 10}, {'R', 0, 10}},
}

// IsPacked reports whether the channels share one word.
func (f Format) IsPacked() bool { return packedFields[f.Type] != nil }

// Fields lists the channels that carry something.
func (f Format) Fields() []Field {
	if f.IsPacked() {
		return packedFields[f.Type]
	}
	var fields []Field
	var unused int64 // in 10X6 and the like, the low bits
	if _, after, found := strings.Cut(strings.TrimSuffix(f.Type, "_EXT"), "X"); found {
		unused = int64(after[0] - '0')
	}
	for i, name := range []byte(strings.TrimSuffix(f.Channels(), "x")) {
		fields = append(fields, Field{name, 8*f.ChannelSize()*int64(i) + unused, 8*f.ChannelSize() - unused})
	}
	return fields
}

// HasPadding reports whether some of a pixel's bits carry nothing.
func (f Format) HasPadding() bool {
	if f.Size == 0 {
		return false
	}
	used := int64(0)
	for _, field := range f.Fields() {
		used += field.Bits
	}
	return used < 8*f.Size
}

// Component finds the channel that a kernel sees as red, green, blue or alpha, counted from 0.
func (f Format) Component(index int) (Field, bool) {
	fields := f.Fields()
	at := slices.IndexFunc(fields, func(field Field) bool {
		return strings.IndexByte([...]string{"RILD", "GIL", "BIL", "AI"}[index], field.Name) >= 0
	})
	if at < 0 {
		return Field{}, false
	}
	return fields[at], true
}

// Largest is the code of a normalised channel that stands for 1.
func (f Format) Largest(field Field) uint32 {
	if f.Class() == Snorm {
		return field.mask() >> 1
	}
	return field.mask()
}

func (c Field) mask() uint32 { return math.MaxUint32 >> (32 - c.Bits) }

// Pixel is a pixel's bytes, followed by zeros.
type Pixel [16]byte

// Get is the channel's bits.
func (c Field) Get(p *Pixel) uint32 {
	return binary.LittleEndian.Uint32(p[c.Shift/32*4:]) >> (c.Shift % 32) & c.mask()
}

func (c Field) signed(bits uint32) int32 { return int32(bits<<(32-c.Bits)) >> (32 - c.Bits) }

// WithinOneCode reports whether no channel of two normalised pixels differs by more than one.
func (f Format) WithinOneCode(a, b *Pixel) bool {
	for _, field := range f.Fields() {
		apart := int64(field.Get(a)) - int64(field.Get(b))
		if f.Class() == Snorm {
			apart = int64(field.signed(field.Get(a)) - field.signed(field.Get(b)))
		}
		if apart < -1 || apart > 1 {
			return false
		}
	}
	return true
}

// Scalar is the type of one stored channel, or a packed format's word.
func (f Format) Scalar() data.Type {
	class := map[Class]data.Class{Signed: data.Signed, Snorm: data.Signed, Half: data.Float, Float: data.Float}[f.Class()]
	return data.Types[slices.IndexFunc(data.Types, func(t data.Type) bool { return t.Class == class && t.ScalarSize == f.ChannelSize() })]
}
