package generate

import (
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/edit"
)

// Of this many plans in a row, two have long objects and one has a large object with windows.
// It is a prime, so that jobs get equal shares of them.
const (
	limitsPeriod = 23
	longTurn     = 7
	longAgain    = 13
	windowsTurn  = 19
)

// smallEdges are where a coordinate, an offset or a size outgrows 14, 15 and 16 bits.
var smallEdges = []int64{1 << 14, 1 << 15, 1 << 16}

// limits is what a plan does at the limits of the device. Most plans do nothing there.
type limits struct {
	// isLong is set if images are thin and long on longAxis, and if sizes and places lean towards smallEdges.
	isLong   bool
	longAxis int
	// windows are the only parts of a large object that the plan looks at.
	windows []stretch
	// windowsAreShut is set on a thread, since no thread owns the large object.
	windowsAreShut bool
}

// approachLimits adds the objects that take some plans to the device's limits.
func (b *builder) approachLimits() {
	switch b.number % limitsPeriod {
	case longTurn, longAgain:
		b.createLongObjects()
	case windowsTurn:
		b.createLargeObject()
	}
}

// createLongObjects makes an image, and a buffer that has room for it.
func (b *builder) createLongObjects() {
	b.isLong = true
	b.wholePercent = max(b.wholePercent, 40)
	b.longAxis = pick(b, 0, 0, 0, 1, 2)
	if !b.hasKernels {
		b.commonKind = b.kindOfAnyPixelSize()
	}
	if !b.hasKernels && b.longAxis == 2 {
		b.commonKind.imageType = pick(b, device.Image3D, device.Image2DArray)
	}
	if b.allows("create-image") {
		b.createImage()
	}
	if b.allows("write") {
		b.write()
	}
	if b.allows("create-buffer") {
		b.createBuffer()
	}
	if b.allows("copy") {
		b.copyBetween(image, buffer)
	}
	b.offer("copy", 16, func(b *builder) { b.copyBetween(image, buffer) })
	b.offer("copy", 24, func(b *builder) { b.copyBetween(buffer, image) })
}

// copyBetween copies an image to a buffer, or back. Drivers do that with kernels of their own, which have their own limits.
func (b *builder) copyBetween(source, target kind) {
	from := b.find(false, func(o *object) bool { return o.kind == source })
	to := b.find(true, func(o *object) bool { return o.kind == target && from != nil && copiable(from, o) })
	if to == nil {
		return
	}
	if args := b.mixedCopy(from.named("from").With("to", edit.Text(to.name)), from, to); !args.IsNull() {
		b.enqueue("copy", args, false, reading(from), writing(to))
	}
}

// kindOfAnyPixelSize gives each size of pixel the same chance, since drivers have a path for each.
func (b *builder) kindOfAnyPixelSize() imageKind {
	kind := b.anyKind(b.Rand)
	if b.chance(40) {
		kind = plainKind
	}
	size := int64(1) << b.IntN(5)
	formats := slices.DeleteFunc(b.formats(kind.imageType), func(f device.Format) bool { return f.PixelSize() != size })
	if len(formats) > 0 {
		kind.format = pick(b, formats...)
	}
	return kind
}

// offer gives this plan one more way to use a verb that enqueues.
func (b *builder) offer(verb string, weight int, add func(*builder)) {
	if b.allows(verb) {
		b.actions = append(b.actions, action{verb: verb, weight: weight, add: add, enqueues: true})
	}
}

// nearEdge is a number at or beside one of smallEdges, if the plan leans that way and the number is at most most.
func (b *builder) nearEdge(most int64) (int64, bool) {
	if !b.isLong || b.chance(50) {
		return 0, false
	}
	near := pick(b, smallEdges...) + b.between(-2, 2)
	return near, near <= most
}

// longLength is the limit, or lies beside an edge, or anywhere in the limit's upper half.
func (b *builder) longLength(limit int64) int64 {
	if near, fits := b.nearEdge(limit); fits {
		return near
	}
	return max(pick(b, limit, limit, limit-1, b.between(limit/2, limit), b.between(limit/2, limit)), 1)
}

// imageLimits names the limit on each axis of each type of image.
var imageLimits = map[device.ImageType][]string{
	device.Image1D:       {"image2d_max_width"},
	device.Image1DBuffer: {"image_max_buffer_size"},
	device.Image1DArray:  {"image2d_max_width", "image_max_array_size"},
	device.Image2D:       {"image2d_max_width", "image2d_max_height"},
	device.Image2DArray:  {"image2d_max_width", "image2d_max_height", "image_max_array_size"},
	device.Image3D:       {"image3d_max_width", "image3d_max_height", "image3d_max_depth"},
}

// thinExtent is long on one axis, and a few pixels on the others.
func (b *builder) thinExtent(t device.ImageType) [3]int64 {
	const longest = 1 << 17 // a 1d-buffer image may be far longer, and then it needs windows
	extent := [3]int64{1, 1, 1}
	for axis := range t.Dimensions() {
		extent[axis] = pick[int64](b, 1, 2, 2, 3)
	}
	axis := min(b.longAxis, t.Dimensions()-1)
	extent[axis] = b.longLength(min(b.Device.Properties.Numbers[imageLimits[t][axis]], longest))
	return extent
}

// longSize mostly has room for all the pixels of one of the plan's images.
func (b *builder) longSize() int64 {
	if o := b.find(false, func(o *object) bool { return o.kind == image }); o != nil && b.chance(80) {
		return o.tight(o.extent).size + b.padding(o.unit())
	}
	return b.longLength(3 << 16)
}
