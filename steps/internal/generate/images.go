package generate

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/edit"
)

type imageKind struct {
	imageType device.ImageType
	format    device.Format
}

var plainKind = imageKind{device.Image2D, device.Format{Order: "RGBA", Type: "UNSIGNED_INT8"}}

// unit is what pitches and addresses are multiples of, whether or not the driver gives an x channel room.
func (k imageKind) unit() int64 {
	size := max(k.format.PixelSize(), 1)
	if k.hasPadding() {
		return size * max(size/k.format.ChannelSize()-1, 1)
	}
	return size
}

func (k imageKind) hasPadding() bool { return strings.HasSuffix(k.format.Channels(), "x") }

// formats lists those that clplan knows, and that kernels can read in a type of image.
func (g *Generator) formats(t device.ImageType) []device.Format {
	return slices.DeleteFunc(slices.Clone(g.Readable[t]), func(f device.Format) bool { return f.PixelSize() == 0 })
}

func (g *Generator) anyKind(random *rand.Rand) imageKind {
	t := device.ImageType(max(random.IntN(len(device.ImageTypeNames())+1)-1, 0))
	if formats := g.formats(t); len(formats) > 0 && random.IntN(4) > 0 {
		return imageKind{t, formats[random.IntN(len(formats))]}
	}
	return imageKind{t, plainKind.format}
}

func (b *builder) imageExtent(t device.ImageType) [3]int64 {
	if b.isLong {
		return b.thinExtent(t)
	}
	extent := [3]int64{1, 1, 1}
	for axis, most := range [][]int64{1: {600}, 2: {70, 34}, 3: {34, 12, 6}}[t.Dimensions()] {
		extent[axis] = pick(b, b.length(most), b.between(2, most))
	}
	return extent
}

func (b *builder) createImage() {
	o := b.newObject("image", image, 1)
	o.imageKind = b.anyKind(b.Rand)
	switch {
	case (b.hasKernels || b.isLong) && b.chance(70):
		o.imageKind = b.commonKind
	case b.hasKernels || b.chance(65):
		o.format = b.commonKind.format
	}
	if !slices.Contains(b.formats(o.imageType), o.format) {
		return
	}
	o.extent = b.imageExtent(o.imageType)
	// Only a format that kernels can also write may be made without READ_ONLY.
	writable := slices.Contains(b.Writable[o.imageType], o.format)
	if writable && b.chance(50) && b.layOverBuffer(o) {
		return
	}
	o.flags = b.flagsFrom(^device.MemFlags(0))
	if !writable {
		o.flags = o.flags&^kernelAccess | device.ReadOnly
	}
	args := o.description()
	layout := o.tight(o.extent)
	if o.flags.Any(hostPointer) && o.imageType != device.Image1DBuffer && b.chance(60) {
		layout = b.padded(o, o.extent)
		if o.imageType == device.Image1DArray && b.chance(30) {
			row := layout.size / o.extent[1]
			layout.pitch = edit.Ints(row, 2*row)
			layout.size *= 2
		}
		args = args.With("pitch", layout.pitch)
	}
	alignment := o.unit()
	if o.imageType == device.Image1DBuffer && o.flags.Any(device.UseHostPtr) {
		alignment = b.baseAlignment(o)
	}
	b.create("create-image", o, args, layout.size, alignment)
}

// baseAlignment is what the address of the host memory under an image's buffer must be a multiple of.
func (b *builder) baseAlignment(o *object) int64 {
	return o.unit() * max(b.Device.Properties.Numbers["image_base_address_alignment"], 1)
}

func (o *object) description() edit.Node {
	return o.named("name").With("type", edit.Text(o.imageType.String())).With("size", o.coordinates(o.extent)).With("format", edit.Text(o.format.String()))
}

// layOverBuffer makes the image a view, if its type can be one and a buffer suits it.
func (b *builder) layOverBuffer(o *object) bool {
	unit := o.unit()
	rows := unit
	base := b.baseAlignment(o)
	if o.imageType == device.Image2D {
		rows = unit * b.Device.Properties.Numbers["image_pitch_alignment"]
	} else if o.imageType != device.Image1DBuffer {
		return false
	}
	parent := b.find(true, func(p *object) bool { return p.kind == buffer && p.extent[0] >= rows && p.misalign%base == 0 })
	if parent == nil || rows == 0 || o.hasPadding() || unit&(unit-1) != 0 || base > 4096 {
		return false
	}
	room := parent.extent[0]
	o.extent[0] = min(o.extent[0], room/rows*rows/unit)
	var pitch edit.Node
	if o.imageType == device.Image2D {
		row := min(roundUp(o.extent[0]*unit, rows)+rows*b.between(0, 1), room/rows*rows)
		o.extent[1] = min(o.extent[1], room/row)
		pitch = edit.Int(row)
	}
	b.createView("create-image", o, parent, o.description().With("pitch", pitch))
	return true
}

// layout is how pixels lie in host memory.
type layout struct {
	pitch edit.Node
	size  int64
}

func (k imageKind) tight(region [3]int64) layout {
	return layout{size: region[0] * region[1] * region[2] * k.format.PixelSize()}
}

// padded gives the layers of a 1D array equal pitches. For transfers, drivers and the specification disagree on which counts.
func (b *builder) padded(o *object, region [3]int64) layout {
	row := roundUp(region[0]*o.format.PixelSize(), o.unit()) + b.padding(o.unit())
	if o.imageType.Dimensions() == 3 && b.chance(70) {
		slice := row * (region[1] + b.between(0, 3))
		return layout{edit.Ints(row, slice), slice * region[2]}
	}
	return layout{edit.Int(row), row * region[1] * region[2]}
}
