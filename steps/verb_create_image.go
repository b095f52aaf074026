package steps

import (
	"fmt"

	"github.com/clplan/clplan/steps/internal/command"
)

var imageTypes = []string{"2d"}

var createImage = verb{
	name:    "create-image",
	summary: "Creates a 2D image.",
	args: []arg{
		nameArg,
		{name: "size", doc: "`[width, height]` in pixels.", required: true},
		{name: "format", doc: "`ORDER/TYPE`, such as `RGBA/UNSIGNED_INT8`.", required: true},
		flagsArg,
		{name: "type", doc: "The kind of image.", choices: imageTypes},
		initialData,
		hostArg,
	},
	lower: func(s *step) {
		for _, d := range s.devices {
			if !d.Properties.Bools["image_support"] {
				s.skip("the device has no images")
				return
			}
		}
		const maxSide = 1 << 22
		format, err := parseFormat(s.arg("format"))
		s.ok(err)
		s.choice(s.arg("type"), "image type", imageTypes)
		image := &command.Object{Name: s.newName(objectName, s.arg("name")), Kind: command.Image, Format: format}
		if size := s.arg("size").Items(); len(size) == 2 {
			image.Extent = [3]int64{s.count(size[0], 0, 1, maxSide), s.count(size[1], 0, 1, maxSide), 1}
		}
		if min(image.Extent[0], image.Extent[1]) == 0 {
			s.refuse(s.arg("size"), "expected [width, height], found %s", s.arg("size"))
		}
		for _, d := range s.devices {
			width, height := d.Properties.Numbers["image2d_max_width"], d.Properties.Numbers["image2d_max_height"]
			if image.Extent[0] > width || image.Extent[1] > height {
				s.skip(fmt.Sprintf("%s has %s, and the device's largest image has %d x %d", image.Name, extentOf(image), width, height))
			}
		}
		s.createMemory(image, "clCreateImage")
	},
}
