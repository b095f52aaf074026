package device

import "slices"

// Format is an image format, by the names in cl.h without CL_: RGBA and UNSIGNED_INT8.
type Format struct{ Order, Type string }

type channelOrder struct {
	name     string
	code     uint32
	channels int64
}

type channelType struct {
	name string
	code uint32
	size int64
}

// Orders and types in which every stored bit carries data.
var (
	channelOrders = []channelOrder{
		{"R", 0x10B0, 1}, {"A", 0x10B1, 1}, {"RG", 0x10B2, 2}, {"RA", 0x10B3, 2},
		{"RGBA", 0x10B5, 4}, {"BGRA", 0x10B6, 4}, {"ARGB", 0x10B7, 4}, {"ABGR", 0x10C3, 4},
	}
	channelTypes = []channelType{
		{"SNORM_INT8", 0x10D0, 1}, {"SNORM_INT16", 0x10D1, 2},
		{"UNORM_INT8", 0x10D2, 1}, {"UNORM_INT16", 0x10D3, 2},
		{"SIGNED_INT8", 0x10D7, 1}, {"SIGNED_INT16", 0x10D8, 2}, {"SIGNED_INT32", 0x10D9, 4},
		{"UNSIGNED_INT8", 0x10DA, 1}, {"UNSIGNED_INT16", 0x10DB, 2}, {"UNSIGNED_INT32", 0x10DC, 4},
		{"HALF_FLOAT", 0x10DD, 2}, {"FLOAT", 0x10DE, 4},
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

// ChannelSize is the size of one channel in bytes, or 0 for an unknown type.
func (f Format) ChannelSize() int64 { return f.dataType().size }

// PixelSize is the size of one pixel in bytes, or 0 for an unknown format.
func (f Format) PixelSize() int64 { return f.order().channels * f.dataType().size }

// codes is the format as a cl_image_format.
func (f Format) codes() [2]uint32 { return [2]uint32{f.order().code, f.dataType().code} }

func (f Format) order() channelOrder {
	if at := slices.IndexFunc(channelOrders, func(o channelOrder) bool { return o.name == f.Order }); at >= 0 {
		return channelOrders[at]
	}
	return channelOrder{}
}

func (f Format) dataType() channelType {
	if at := slices.IndexFunc(channelTypes, func(t channelType) bool { return t.name == f.Type }); at >= 0 {
		return channelTypes[at]
	}
	return channelType{}
}
