package kernels

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/steps/internal/pixel"
)

// Program collects what the .cl files want defined before them.
type Program struct {
	// FlushedHalves lets a half image's denormals be read as zeros. Set it before SetImage.
	FlushedHalves bool

	heading  string
	settings []setting
}

// setting is a uint, or a uint4 if it has four values.
type setting struct {
	name   string
	values []uint32
}

// settingsSize is that of the kernels' argument `settings`, a uint16.
const settingsSize = 64

// Define adds a macro, with a number or with no value. Programs that differ in a macro are built apart.
func (p *Program) Define(name string, value ...int64) {
	for _, v := range value {
		name += fmt.Sprint(" ", v)
	}
	p.heading += "#define " + name + "\n"
}

// Enable turns on an extension.
func (p *Program) Enable(extension string) {
	p.heading += "#pragma OPENCL EXTENSION " + extension + " : enable\n"
}

// Set adds a setting of one value or four. Programs that differ only in settings can be shared.
func (p *Program) Set(name string, values ...uint32) {
	p.settings = append(p.settings, setting{name, values})
}

// classes are in the order of their enumeration in colour.cl.
var classes = []pixel.Class{pixel.Unsigned, pixel.Signed, pixel.Unorm, pixel.Snorm, pixel.Half, pixel.Float}

// SetImage describes an image, whose type in OpenCL C takes so many coordinates.
func (p *Program) SetImage(kernelType string, dimensions int, format pixel.Format) {
	p.Define("IMAGE " + kernelType)
	p.Define("DIMENSIONS", int64(dimensions))
	switch format.Class() {
	case pixel.Unsigned:
		p.Define("READS_UINT")
	case pixel.Signed:
		p.Define("READS_INT")
	default:
		p.Define("READS_FLOAT")
	}
	if format.IsSRGB() {
		p.Define("SRGB")
	}
	if format.IsDepth() {
		p.Define("DEPTH")
	}
	p.Set("UNIT", uint32(format.Size))
	p.Set("CLASS", uint32(slices.Index(classes, format.Class())))
	p.setChannels(format)
	leastNormal := uint32(0x00800000)
	if p.FlushedHalves {
		leastNormal = 0x38800000
	}
	p.Set("LEAST_NORMAL", leastNormal)
}

func (p *Program) setChannels(format pixel.Format) {
	var shifts, masks [4]uint32
	for index := range 4 {
		field, _ := format.Component(index) // an absent one has no bits
		shifts[index] = uint32(field.Shift)
		masks[index] = uint32(uint64(1)<<field.Bits - 1)
	}
	first := format.Fields()[0]
	one := uint32(1)
	switch format.Class() {
	case pixel.Half:
		one = 0x3C00
	case pixel.Float:
		one = 0x3F800000
	case pixel.Unorm, pixel.Snorm:
		one = format.Largest(first)
	}
	p.Set("SHIFTS", shifts[:]...)
	p.Set("MASKS", masks[:]...)
	p.Set("WIDTH", uint32(first.Bits))
	p.Set("ONE", one)
}

// Source has the kernels write_data and check_data, for images or for buffers.
// If it is shared, they take the settings from their argument, and else have them built in.
func (p *Program) Source(images, shared bool) string {
	var source strings.Builder
	source.WriteString(p.heading)
	next := 0
	for _, s := range p.settings {
		var parts []string
		for _, value := range s.values {
			if shared {
				parts = append(parts, fmt.Sprintf("settings.s%x", next))
			} else {
				parts = append(parts, fmt.Sprintf("%#xu", value))
			}
			next++
		}
		text := strings.Join(parts, ", ")
		if len(parts) > 1 {
			text = "((uint4)(" + text + "))"
		}
		fmt.Fprintf(&source, "#define %s %s\n", s.name, text)
	}
	source.WriteString(ResultLayout())
	if images {
		source.WriteString(imageSource)
	} else {
		source.WriteString(bufferSource)
	}
	return source.String()
}

// Settings is the value of the kernels' argument `settings`.
func (p *Program) Settings() []byte {
	encoded := make([]byte, 0, settingsSize)
	for _, s := range p.settings {
		for _, value := range s.values {
			encoded = binary.LittleEndian.AppendUint32(encoded, value)
		}
	}
	return encoded[:settingsSize]
}
