package verbs

import (
	"fmt"
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var createImage = lower.Verb{
	Verb: syntax.Verb{
		Name:    "create-image",
		Summary: "Creates an image.",
		Args: []syntax.Arg{
			nameArg(syntax.Image),
			{Name: "size", Role: syntax.Shape, Doc: "Its extent in pixels: `[width]`, `[width, height]` or `[width, height, depth]`. An array's layers come last.", Required: true},
			{Name: "format", Role: syntax.Format, Doc: "`ORDER/TYPE`, such as `RGBA/UNSIGNED_INT8`.", Required: true},
			flagsArg,
			{Name: "type", Role: syntax.ImageType, Doc: "`1d`, `1d-buffer`, `1d-array`, `2d`, `2d-array` or `3d`. Default: `1d`, `2d` or `3d` if `size` has one, two or three numbers. With `of`, one number means `1d-buffer`.", Choices: device.ImageTypeNames()},
			initialData,
			hostArg,
			{Name: "pitch", Role: syntax.Pitch, Doc: "A row pitch or `[row, slice]` in bytes, of its host memory or its buffer. Default: tightly packed."},
			{Name: "of", Role: syntax.Parent, Doc: "The buffer that holds a `1d-buffer` or `2d` image's pixels. For a `1d-buffer` without it, clplan creates a buffer with the image's flags."},
		},
	},
	Lower: lowerCreateImage,
}

func lowerCreateImage(s *lower.Step) {
	const invalidOperation = -59 // CL_INVALID_OPERATION
	for _, d := range s.Devices {
		if !d.Properties.Bools["image_support"] && !slices.Contains(s.ExpectedCodes, invalidOperation) {
			s.SkipCase("the device has no images")
		}
	}
	image := &command.Object{Name: s.NewName(lower.ObjectName, s.Arg("name")), Kind: command.Image, Format: s.Format(s.Arg("format"))}
	readShape(s, image)
	if s.Failed() {
		readMemFlags(s, s.Arg("flags"), ^svmFlags) // for its own mistakes
		return
	}
	requireImageRoom(s, image)
	image.Pitch = layOutLike(s, image.Whole(), command.Scratch(command.Host, 1), 0, s.Arg("pitch")).Pitch
	judgePitch(s, s.Arg("pitch"), image.Whole().Shaped(command.Scratch(command.Host, 1), 0, image.Pitch), true)
	image.Pitch = command.HostPitch(image.Whole(), image.Pitch)
	if float64(image.Pitch[0]+image.Pitch[1])*float64(image.Extent[1]*image.Extent[2]) > 1<<60 {
		s.Refuse(s.Arg("pitch"), "at this pitch, %s is too large", image.Name)
	}
	if s.Has("of") {
		layOver(s, image)
	} else {
		image.Flags = readMemFlags(s, s.Arg("flags"), ^svmFlags)
		if image.Pitch != [2]int64{} && !image.Flags.Any(hostPointerFlags) {
			s.RefuseUnlessExpected(s.Arg("pitch"), "an image has a pitch only with USE_HOST_PTR, COPY_HOST_PTR or of")
		}
	}
	createObject(s, image)
}

func readShape(s *lower.Step, image *command.Object) {
	size := s.Arg("size")
	image.Type = [...]device.ImageType{device.Image1D, device.Image1D, device.Image2D, device.Image3D}[min(len(size.Items()), 3)]
	if s.Has("type") {
		image.Type = device.ImageType(s.Choice(s.Arg("type"), "image type", device.ImageTypeNames(), "CL_MEM_OBJECT_IMAGE", "IMAGE"))
	} else if image.Type == device.Image1D && s.Has("of") {
		image.Type = device.Image1DBuffer
	}
	image.Extent = s.CheckedExtent(size, s.Vector(size, [3]int64{1, 1, 1}, s.LeastExtent()))
	used := image.Type.Dimensions()
	if !s.Failed() && (len(size.Items()) < used || slices.ContainsFunc(image.Extent[used:], func(n int64) bool { return n != 1 })) {
		s.Refuse(size, "a %s image takes %s, not %s", image.Type, sizeForms[image.Type], size)
	}
}

var (
	sizeForms = [...]string{"[width, height]", "[width, height, depth]", "[width, height, layers]", "[width]", "[width, layers]", "[width]"}
	// sizeLimits name the queries that bound each dimension, by device.ImageType.
	sizeLimits = [...][]string{
		{"image2d_max_width", "image2d_max_height"},
		{"image3d_max_width", "image3d_max_height", "image3d_max_depth"},
		{"image2d_max_width", "image2d_max_height", "image_max_array_size"},
		{"image2d_max_width"},
		{"image2d_max_width", "image_max_array_size"},
		{"image_max_buffer_size"},
	}
)

func requireImageRoom(s *lower.Step, image *command.Object) {
	for _, d := range s.Devices {
		largest := [3]int64{1, 1, 1}
		for axis, query := range sizeLimits[image.Type] {
			largest[axis] = d.Properties.Numbers[query]
		}
		if image.Extent[0] > largest[0] || image.Extent[1] > largest[1] || image.Extent[2] > largest[2] {
			s.SkipUnlessExpected(fmt.Sprintf("%s has %s, and the device's largest image of type %s has %s", image.Name, lower.DescribeSize(image), image.Type, lower.DescribeExtent(image, largest)))
		}
	}
}

// layOver makes an image a view of a buffer.
func layOver(s *lower.Step, image *command.Object) {
	v := s.Arg("of")
	buffer := s.Object(v, command.Buffer)
	if s.Failed() {
		return
	}
	makeViewOf(s, buffer, image)
	switch {
	case image.Type != device.Image1DBuffer && image.Type != device.Image2D:
		s.RefuseUnlessExpected(v, "only a 1d-buffer or a 2d image can lie over a buffer")
	case image.Footprint() > buffer.Size():
		s.RefuseUnlessExpected(v, "%s has %d bytes, but %s needs %d", buffer.Name, buffer.Size(), image.Name, image.Footprint())
	case image.Type == device.Image1DBuffer && image.Pitch != [2]int64{}:
		s.RefuseUnlessExpected(s.Arg("pitch"), "a 1d-buffer image has no pitch")
	case !buffer.Whole().AlignedTo(image.Unit()):
		s.Refuse(v, "the host memory of %s must start at a multiple of the pixel size, %d bytes", buffer.Name, image.Unit())
	}
	if image.Type != device.Image2D {
		return
	}
	rows := largestOnAnyDevice(s, "image_pitch_alignment") * image.Unit()
	base := largestOnAnyDevice(s, "image_base_address_alignment") * image.Unit()
	pitch := image.Whole().Span().Pitch
	switch {
	case slices.ContainsFunc(s.Devices, func(d device.Info) bool { return d.Properties.Numbers["image_pitch_alignment"] == 0 }):
		s.SkipUnlessExpected("the device has no 2d images over buffers")
	case pitch%rows != 0:
		s.SkipUnlessExpected(fmt.Sprintf("an image over a buffer needs a row pitch that is a multiple of %d bytes on this device, and %s has %d", rows, image.Name, pitch))
	case base > 0 && !buffer.Whole().AlignedTo(base):
		s.SkipUnlessExpected(fmt.Sprintf("an image's buffer must start at a multiple of %d bytes on this device, and %s may not", base, buffer.Name))
	}
}
