package call

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/clplan/clplan/device"
)

// mask joins flags as C does with |.
func mask(flags []Constant) Constant {
	if len(flags) == 0 {
		return Constant{Name: "0"}
	}
	joined := flags[0]
	for _, flag := range flags[1:] {
		joined.Name += " | " + flag.Name
		joined.Value |= flag.Value
	}
	return joined
}

// numbered is a constant that some headers lack, so its name is only a comment.
func numbered(name string, value uint64) Constant {
	return Constant{fmt.Sprintf("%#x /* %s */", value, name), value}
}

func memFlags(flags device.MemFlags) Constant {
	var set []Constant
	for ; flags != 0; flags &= flags - 1 {
		flag := device.MemFlags(1) << bits.TrailingZeros64(uint64(flags))
		switch {
		case flag == device.ImmutableEXT:
			set = append(set, numbered("CL_MEM_IMMUTABLE_EXT, or AMD's CL_MEM_USE_PERSISTENT_MEM_AMD", uint64(flag)))
		case flag > device.SVMAtomics:
			set = append(set, Constant{flag.String(), uint64(flag)})
		default:
			set = append(set, Constant{"CL_MEM_" + flag.String(), uint64(flag)})
		}
	}
	return mask(set)
}

var mapFlagNames = map[device.MapFlags]string{
	device.MapRead:                   "CL_MAP_READ",
	device.MapWrite:                  "CL_MAP_WRITE",
	device.MapRead | device.MapWrite: "CL_MAP_READ | CL_MAP_WRITE",
	device.MapWriteInvalidate:        "CL_MAP_WRITE_INVALIDATE_REGION",
}

func imageTypeConstant(t device.ImageType) Constant {
	const image2D = 0x10F1
	name := "CL_MEM_OBJECT_IMAGE" + strings.ToUpper(strings.ReplaceAll(t.String(), "-", "_"))
	return Constant{name, image2D + uint64(t)}
}

// FormatConstants are the two halves of a cl_image_format.
func FormatConstants(f device.Format) (order, channelType Constant) {
	// The headers of OpenCL 1.2 name nothing past these.
	const lastOrder, lastType = 0x10BC, 0x10DE
	constant := func(name string, code, last uint32) Constant {
		if code > last {
			return numbered("CL_"+name, uint64(code))
		}
		return Constant{"CL_" + name, uint64(code)}
	}
	codes := f.Codes()
	return constant(f.Order, codes[0], lastOrder), constant(f.Type, codes[1], lastType)
}
