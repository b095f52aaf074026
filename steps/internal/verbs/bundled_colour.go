package verbs

import (
	"fmt"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/pixel"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// imageDefines tells kernels/colour.cl and kernels/image.cl about an image, or skips what no kernel can do with it.
func imageDefines(s *lower.Step, image *command.Object, writes bool) string {
	format := image.Format
	var lines strings.Builder
	needs := func(extension string) bool {
		for _, d := range s.Devices {
			if !d.Has(extension) {
				return false
			}
		}
		fmt.Fprintf(&lines, "#pragma OPENCL EXTENSION %s : enable\n", extension)
		return true
	}
	if format.IsDepth() && !needs("cl_khr_depth_images") {
		s.SkipCase("kernels need cl_khr_depth_images for a DEPTH image")
	}
	if format.Size&(format.Size-1) != 0 {
		s.SkipCase(fmt.Sprintf("the bundled kernels take no pixels of %d bytes", format.Size))
	}
	if format.IsDepth() && image.Type != device.Image2D && image.Type != device.Image2DArray {
		s.SkipCase(fmt.Sprintf("OpenCL C has no %s images of type %s", format, image.Type))
	}
	if image.Type == device.Image3D && !needs("cl_khr_3d_image_writes") {
		lines.WriteString("#define NO_WRITES\n")
		if writes {
			s.SkipCase("kernels need cl_khr_3d_image_writes to write a 3d image")
		}
	}
	if format.IsSRGB() && writes && !needs("cl_khr_srgb_image_writes") {
		s.SkipCase("kernels need cl_khr_srgb_image_writes to write an sRGB image")
	}
	fmt.Fprintf(&lines, "#define IMAGE %s\n#define DIMENSIONS %d\n#define %s\n", image.KernelType(), image.Type.Dimensions(), format.Class())
	if format.IsSRGB() {
		lines.WriteString("#define SRGB\n")
	}
	if format.IsDepth() {
		lines.WriteString("#define DEPTH\n")
	}
	return lines.String() + channelDefines(format)
}

// flushDefine tells kernels/colour.cl if a half image's denormals may be read as zeros.
// Reading a half loses nothing, so they must have been flushed as they were written.
func flushDefine(s *lower.Step, image *command.Object, wanted shadow.Content) string {
	if image.Format.Class() != pixel.Half || s.Failed() {
		return ""
	}
	if pixel.Allows(wanted, pixel.FlushedDenormal) || lower.IsEmbedded(s.Device()) {
		return "#define FLUSHED\n"
	}
	return ""
}

func channelDefines(format pixel.Format) string {
	widest := format.Fields()[0]
	one := map[pixel.Class]uint32{pixel.Unsigned: 1, pixel.Signed: 1, pixel.Half: 0x3C00, pixel.Float: 0x3F800000}[format.Class()]
	if one == 0 {
		one = format.Largest(widest)
	}
	var codes, largest []string
	for index := range 4 {
		field, stored := format.Component(index)
		code := fmt.Sprintf("(bits).%c >> %d & %#xu", "xyzw"[field.Shift/32], field.Shift%32, uint64(1)<<field.Bits-1)
		if !stored {
			field = widest
			code = fmt.Sprintf("%#xu", one*uint32(index/3))
		}
		codes = append(codes, code)
		largest = append(largest, fmt.Sprintf("%d.0f", format.Largest(field)))
	}
	return fmt.Sprintf("#define CODES(bits) (uint4)(%s)\n#define WIDTH %d\n#define LARGEST (float4)(%s)\n",
		strings.Join(codes, ", "), widest.Bits, strings.Join(largest, ", "))
}
