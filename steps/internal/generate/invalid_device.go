package generate

import (
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/edit"
)

// The checker knows neither the device's limits nor what its compiler sees. So the invalid calls in this file state
// their errors. A reducer cannot change such a step, so each is small and needs no other.

// addBeyondDevice puts one of them before one of the plan's looped steps.
func (b *builder) addBeyondDevice() {
	var choices []edit.Node
	if !b.plan.Head.Has("requires") { // the limits are those of one device
		choices = append(choices, b.tooLargeBuffer(), b.tooLargeImage(), b.tooLargeImage())
	}
	if b.allows("kernel") && b.Device.Properties.Bools["compiler_available"] {
		choices = append(choices, b.wrongLaunch())
	}
	choices = slices.DeleteFunc(choices, edit.Node.IsNull)
	looped := slices.DeleteFunc(slices.Clone(b.plan.Steps), func(s edit.Step) bool { return s.Section != edit.Looped })
	if len(choices) > 0 && len(looped) > 0 {
		wrong := b.plan.NewStep(edit.Looped, pick(b, choices...))
		next := pick(b, looped...)
		b.plan = b.plan.Replace(next.ID, wrong, next)
	}
}

// outOfMemory are errors that a driver may give before it looks at a limit.
var outOfMemory = []string{"MEM_OBJECT_ALLOCATION_FAILURE", "OUT_OF_RESOURCES", "OUT_OF_HOST_MEMORY"}

func (b *builder) tooLargeBuffer() edit.Node {
	if !b.allows("create-buffer") {
		return edit.Node{}
	}
	args := edit.Map("name", b.plan.NewName("refused")).With("size", edit.Int(b.Device.Properties.Numbers["max_mem_alloc_size"]+1))
	return edit.Map("create-buffer", args).With("expect", expecting(append([]string{"INVALID_BUFFER_SIZE"}, outOfMemory...)...))
}

func (b *builder) tooLargeImage() edit.Node {
	limit := pick(b, []struct {
		imageType device.ImageType
		axis      int
		query     string
	}{
		{device.Image1D, 0, "image2d_max_width"},
		{device.Image1DArray, 0, "image2d_max_width"},
		{device.Image1DArray, 1, "image_max_array_size"},
		{device.Image2D, 0, "image2d_max_width"},
		{device.Image2D, 1, "image2d_max_height"},
		{device.Image2DArray, 1, "image2d_max_height"},
		{device.Image2DArray, 2, "image_max_array_size"},
		{device.Image3D, 0, "image3d_max_width"},
		{device.Image3D, 1, "image3d_max_height"},
		{device.Image3D, 2, "image3d_max_depth"},
	}...)
	if !b.allows("create-image") || !slices.Contains(b.formats(limit.imageType), plainKind.format) {
		return edit.Node{}
	}
	o := &object{name: b.plan.NewName("refused").Text, extent: [3]int64{2, 2, 2}, imageKind: imageKind{limit.imageType, plainKind.format}}
	o.extent[limit.axis] = b.Device.Properties.Numbers[limit.query] + 1
	return edit.Map("create-image", o.description().With("flags", flagList(device.ReadOnly))).
		With("expect", expecting(append([]string{"INVALID_IMAGE_SIZE", "INVALID_IMAGE_DESCRIPTOR"}, outOfMemory...)...))
}

// wrongLaunch has a kernel that does nothing, in case the driver accepts it.
func (b *builder) wrongLaunch() edit.Node {
	number := uintArg(1)
	valid := edit.Map("source", edit.Text("kernel void idle(uint n) {}")).With("args", edit.List(number)).With("global", edit.Int(4))
	wrong := func(key string, value edit.Node, errors ...string) edit.Node {
		return edit.Map("kernel", valid.With(key, value)).With("expect", expecting(errors...))
	}
	return pick(b,
		wrong("name", edit.Text("absent"), "INVALID_KERNEL_NAME"),
		wrong("args", edit.Node{}, "INVALID_KERNEL_ARGS"),
		wrong("args", edit.List(number, number), "INVALID_ARG_INDEX"),
		wrong("args", edit.List(number.With("type", edit.Text(pick(b, "ushort", "uint2")))), "INVALID_ARG_SIZE"),
		wrong("local", edit.Int(3), "INVALID_WORK_GROUP_SIZE", "INVALID_WORK_ITEM_SIZE"),
	)
}
