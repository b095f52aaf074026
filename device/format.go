package device

import (
	"cmp"
	"fmt"
	"slices"
)

// Format is an image format, by the names in cl.h without CL_: RGBA and UNSIGNED_INT8.
type Format struct{ Order, Type string }

type channelOrder struct {
	name     string
	code     uint32
	channels string
}

type channelType struct {
	name string
	code uint32
	size int64
	// A packed type holds all channels in one word.
	packed bool
}

var (
	channelOrders = []channelOrder{
		{"R", 0x10B0, "R"}, {"A", 0x10B1, "A"}, {"RG", 0x10B2, "RG"}, {"RA", 0x10B3, "RA"}, {"RGB", 0x10B4, "RGB"},
		{"RGBA", 0x10B5, "RGBA"}, {"BGRA", 0x10B6, "BGRA"}, {"ARGB", 0x10B7, "ARGB"}, {"ABGR", 0x10C3, "ABGR"},
		{"INTENSITY", 0x10B8, "I"}, {"LUMINANCE", 0x10B9, "L"}, {"DEPTH", 0x10BD, "D"},
		{"Rx", 0x10BA, "Rx"}, {"RGx", 0x10BB, "RGx"}, {"RGBx", 0x10BC, "RGBx"},
		{"sRGB", 0x10BF, "RGB"}, {"sRGBx", 0x10C0, "RGBx"}, {"sRGBA", 0x10C1, "RGBA"}, {"sBGRA", 0x10C2, "BGRA"},
	}
	channelTypes = []channelType{
		{"SNORM_INT8", 0x10D0, 1, false}, {"SNORM_INT16", 0x10D1, 2, false},
		{"UNORM_INT8", 0x10D2, 1, false}, {"UNORM_INT16", 0x10D3, 2, false},
		{"SIGNED_INT8", 0x10D7, 1, false}, {"SIGNED_INT16", 0x10D8, 2, false}, {"SIGNED_INT32", 0x10D9, 4, false},
		{"UNSIGNED_INT8", 0x10DA, 1, false}, {"UNSIGNED_INT16", 0x10DB, 2, false}, {"UNSIGNED_INT32", 0x10DC, 4, false},
		{"HALF_FLOAT", 0x10DD, 2, false}, {"FLOAT", 0x10DE, 4, false},
		{"UNORM_SHORT_565", 0x10D4, 2, true}, {"UNORM_SHORT_555", 0x10D5, 2, true}, {"UNORM_INT_101010", 0x10D6, 4, true},
		{"UNORM_INT_101010_2", 0x10E0, 4, true}, {"UNORM_INT_2_101010_EXT", 0x10E5, 4, true},
		{"UNORM_INT10X6_EXT", 0x10E1, 2, false}, {"UNORM_INT12X4_EXT", 0x10E9, 2, false}, {"UNORM_INT14X2_EXT", 0x10EA, 2, false},
		{"UNSIGNED_INT10X6_EXT", 0x10E6, 2, false}, {"UNSIGNED_INT12X4_EXT", 0x10E7, 2, false}, {"UNSIGNED_INT14X2_EXT", 0x10E8, 2, false},
	}
)

// FormatNames lists the channel orders and data types that a Format may hold.
func FormatNames() (orders, types []string) {
	for _, o := range channelOrders {
		orders = append(orders, o.name)
	}
	for _, t := range channelTypes {
		types = append(types, t.name)
	}
	return orders, types
}

func (f Format) String() string { return f.Order + "/" + f.Type }

// Channels has a letter for each stored channel: R, G, B, A, I, L, D, or x for one that is ignored.
func (f Format) Channels() string { return f.order().channels }

// ChannelSize is the size in bytes of one channel, or of a packed type's word. It is 0 for an unknown type.
func (f Format) ChannelSize() int64 { return f.dataType().size }

// PixelSize is the size of one pixel in bytes, or 0 for an unknown format.
// Drivers disagree on whether an x channel takes room; this counts it.
func (f Format) PixelSize() int64 {
	if f.dataType().packed && f.Channels() != "" {
		return f.ChannelSize()
	}
	return int64(len(f.Channels())) * f.ChannelSize()
}

// Codes is the format as a cl_image_format.
func (f Format) Codes() [2]uint32 { return [2]uint32{f.order().code, f.dataType().code} }

// formatOf names a cl_image_format. A code with no name here, such as a vendor's own, is written as a number.
func formatOf(codes [2]uint32) Format {
	order := find(channelOrders, func(o channelOrder) bool { return o.code == codes[0] })
	dataType := find(channelTypes, func(t channelType) bool { return t.code == codes[1] })
	return Format{cmp.Or(order.name, fmt.Sprintf("%#x", codes[0])), cmp.Or(dataType.name, fmt.Sprintf("%#x", codes[1]))}
}

func (f Format) order() channelOrder {
	return find(channelOrders, func(o channelOrder) bool { return o.name == f.Order })
}

func (f Format) dataType() channelType {
	return find(channelTypes, func(t channelType) bool { return t.name == f.Type })
}

// find returns the first item that matches, or else the zero value.
func find[T any](items []T, matches func(T) bool) (found T) {
	if at := slices.IndexFunc(items, matches); at >= 0 {
		found = items[at]
	}
	return found
}
