package generate

import "github.com/clplan/clplan/steps/internal/edit"

// box is part of an object, in pixels or bytes as the object counts.
type box struct{ origin, region [3]int64 }

func (o *object) coordinates(point [3]int64) edit.Node {
	if !o.hasPixels() {
		return edit.Int(point[0])
	}
	return edit.Ints(point[:o.imageType.Dimensions()]...)
}

func (b *builder) regionWithin(extent [3]int64) (region [3]int64) {
	if b.chance(b.wholePercent) {
		return extent
	}
	for axis, most := range extent {
		region[axis] = pick(b, most, max(most-1, 1), b.length(most), b.between(1, most), b.between(1, most))
	}
	return region
}

func (b *builder) place(extent, region [3]int64) box {
	at := box{region: region}
	for axis := range extent {
		at.origin[axis] = b.start(extent[axis], region[axis])
	}
	return at
}

func (b *builder) part(o *object) box { return b.place(o.extent, b.regionWithin(o.extent)) }

// alignedPart is a part of a buffer that starts and ends at multiples of unit, which must fit.
func (b *builder) alignedPart(o *object, unit int64) box {
	units := [3]int64{o.extent[0] / unit, 1, 1}
	at := b.place(units, b.regionWithin(units))
	at.origin[0] *= unit
	at.region[0] *= unit
	return at
}

// withStart adds where a box starts to a step's arguments. prefix is "", "from-" or "to-".
func (o *object) withStart(args edit.Node, prefix string, at box) edit.Node {
	switch {
	case at.origin == [3]int64{}:
		return args
	case o.hasPixels():
		return args.With(prefix+"origin", o.coordinates(at.origin))
	}
	return args.With(prefix+"offset", o.coordinates(at.origin))
}

// where names the object under a key, and a box in it.
func (o *object) where(key string, at box) edit.Node {
	args := o.withStart(o.named(key), "", at)
	switch {
	case at.region == o.extent:
		return args
	case o.hasPixels():
		return args.With("region", o.coordinates(at.region))
	}
	return args.With("size", o.coordinates(at.region))
}

// rectangle is one side of a *Rect call.
type rectangle struct {
	origin [3]int64
	pitch  [2]int64
}

// end includes the padding after the last row and slice, since it is unclear whether a driver may ask for room for that.
func (r rectangle) end(region [3]int64) int64 {
	return (r.origin[2]+region[2])*r.pitch[1] + r.origin[1]*r.pitch[0] + r.origin[0]
}

func (b *builder) rectangleOf(region [3]int64) rectangle {
	row := region[0] + pick(b, b.padding(1), region[0]+b.padding(1))
	r := rectangle{pitch: [2]int64{row, row * (region[1] + b.between(0, 3))}}
	if b.chance(70) {
		r.origin = [3]int64{pick(b, 0, row-region[0], b.between(0, 2*row)), b.between(0, 3), b.between(0, 2)}
	}
	return r
}

// rectangles finds a region with a side in each object, unless they are too small.
func (b *builder) rectangles(first, second *object) (region [3]int64, one, other rectangle, found bool) {
	for most := int64(64); most > 0; most /= 2 {
		region = [3]int64{b.length(most), b.between(1, min(most, 9)), pick(b, 1, b.between(1, min(most, 4)))}
		one = b.rectangleOf(region)
		other = b.rectangleOf(region)
		if first == second {
			other.pitch = one.pitch
			other.origin[0] = one.origin[0] + region[0]
		}
		if one.end(region) <= first.extent[0] && other.end(region) <= second.extent[0] {
			return region, one, other, true
		}
	}
	return region, one, other, false
}
