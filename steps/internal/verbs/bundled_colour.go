package verbs

import (
	"fmt"
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/kernels"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/pixel"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// describeImage tells kernels/colour.cl and kernels/image.cl about an image, or skips what no kernel can do with it.
func describeImage(s *lower.Step, program *kernels.Program, image *command.Object, options string, writes bool) {
	format := image.Format
	needs := func(extension string) bool {
		for _, d := range s.Devices {
			if !d.Has(extension) {
				return false
			}
		}
		program.Enable(extension)
		return true
	}
	if slices.Contains([]string{"1.0", "1.1"}, language(options)) {
		s.SkipCase("the bundled kernels read images without a sampler, which needs OpenCL C 1.2")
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
		program.Define("NO_WRITES")
		if writes {
			s.SkipCase("kernels need cl_khr_3d_image_writes to write a 3d image")
		}
	}
	if format.IsSRGB() && writes && !needs("cl_khr_srgb_image_writes") {
		s.SkipCase("kernels need cl_khr_srgb_image_writes to write an sRGB image")
	}
	program.SetImage(image.KernelType(), image.Type.Dimensions(), format)
}

// mayReadFlushedHalves reports whether a half image's denormals may be read as zeros.
// Reading a half loses nothing, so they must have been flushed as they were written.
func mayReadFlushedHalves(s *lower.Step, image *command.Object, wanted shadow.Content) bool {
	if image.Format.Class() != pixel.Half || s.Failed() {
		return false
	}
	return pixel.Allows(wanted, pixel.FlushedDenormal) || lower.IsEmbedded(s.Device())
}
