package pixel

import (
	"encoding/binary"
	"math"
	"strings"
	"testing"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/shadow"
)

func named(name string) Format {
	order, channel, _ := strings.Cut(name, "/")
	f := device.Format{Order: order, Type: channel}
	return Format{f, f.PixelSize()}
}

func bytesOf(bits uint64, size int64) []byte {
	return binary.LittleEndian.AppendUint64(nil, bits)[:size]
}

func TestWhatAnImageMayChange(t *testing.T) {
	for _, c := range []struct {
		format             string
		want, got          uint64
		converted, allowed bool
	}{
		{"RGB/UNORM_SHORT_555", 0x1234, 0x9234, false, true},
		{"RGB/UNORM_SHORT_555", 0x1234, 0x5234, false, false},
		{"RGB/UNORM_SHORT_565", 0x1234, 0x9234, false, false},
		{"RGBx/UNORM_INT_101010", 1, 0xC0000001, false, true},
		{"RGBA/UNORM_INT_101010_2", 1, 0xC0000001, false, false},
		{"R/UNORM_INT10X6_EXT", 0x0040, 0x007F, false, true},
		{"R/UNORM_INT10X6_EXT", 0x0040, 0x003F, false, false},
		{"Rx/UNSIGNED_INT8", 0x0102, 0xFF02, false, true},
		{"Rx/UNSIGNED_INT8", 0x0102, 0x0103, false, false},
		{"R/SNORM_INT8", 0x80, 0x81, true, true},
		{"R/SNORM_INT8", 0x80, 0x81, false, true},
		{"R/SNORM_INT16", 0x8001, 0x8000, false, true},
		{"R/SNORM_INT8", 0x81, 0x82, false, false},
		{"R/FLOAT", 0x7FC00000, 0xFFC00000, false, false},
		{"R/SNORM_INT8", 0x80, 0x82, true, false},
		{"R/SIGNED_INT8", 0x80, 0x81, true, false},
		{"R/HALF_FLOAT", 0x7C01, 0xFE00, true, true},
		{"R/HALF_FLOAT", 0x7C00, 0x7E00, true, false},
		{"R/HALF_FLOAT", 0x83FF, 0, true, true},
		{"R/HALF_FLOAT", 0x0400, 0, true, false},
		{"RG/FLOAT", 0x3F800000_00000001, 0x3F800000_80000000, true, true},
		{"RG/FLOAT", 0x3F800000_00000001, 0x3F800001_00000000, true, false},
		{"R/FLOAT", 1, 2, true, false},
	} {
		f := named(c.format)
		content := f.AllowChanges(shadow.Of(data.Repeat(bytesOf(c.want, f.Size)), 3*f.Size), c.converted)
		if got := content.Equal(bytesOf(c.got, f.Size), f.Size); got != c.allowed {
			t.Errorf("%s: %#x in place of %#x is allowed: %v", c.format, c.got, c.want, got)
		}
	}
}

func TestTamedPatternsSurviveConversion(t *testing.T) {
	for _, name := range []string{"R/FLOAT", "R/HALF_FLOAT", "R/SNORM_INT16", "R/SNORM_INT8"} {
		const size = 4 << 20
		f := named(name)
		wild, masked := TolerantSource{Source: data.Pattern{Key: 1}, Rule: f.Rule(true)}, TolerantSource{Source: data.Pattern{Key: 1, SpecialValueMask: f.SpecialValueMask()}, Rule: f.Rule(true)}
		if !wild.mayChangeIn(0, size) || masked.mayChangeIn(0, size) {
			t.Errorf("%s: fragile codes unmasked: %v, masked: %v", name, wild.mayChangeIn(0, size), masked.mayChangeIn(0, size))
		}
	}
}

func TestFillColours(t *testing.T) {
	for _, c := range []struct {
		format string
		stored uint64
		want   [4]float32
	}{
		{"BGRA/UNORM_INT8", 0x00FF3300, [4]float32{1, 0.2, 0, 0}},
		{"ARGB/SNORM_INT8", 0x007F8180, [4]float32{-1, 1, 0, -1}},
		{"RGB/UNORM_SHORT_565", 0xF81F, [4]float32{1, 0, 1, 0}},
		{"RGBA/UNORM_INT_101010_2", 0x003FF003, [4]float32{0, 1, 0, 1}},
		{"ABGR/UNORM_INT_2_101010_EXT", 0xC00003FF, [4]float32{1, 0, 0, 1}},
		{"sRGBA/UNORM_INT8", 0x33FF0080, [4]float32{0.2158605, 0, 1, 0.2}},
		{"LUMINANCE/HALF_FLOAT", 0x3800, [4]float32{0.5, 0.5, 0.5, 0}},
		{"DEPTH/UNORM_INT16", 0xFFFF, [4]float32{1}},
	} {
		var p Pixel
		copy(p[:], bytesOf(c.stored, 8))
		colour := named(c.format).Colour(&p)
		for i, want := range c.want {
			if got := math.Float32frombits(binary.LittleEndian.Uint32(colour[4*i:])); math.Abs(float64(got-want)) > 1e-7 {
				t.Errorf("%s: component %d is %v, want %v", c.format, i, got, want)
			}
		}
	}
}
