package generate

import (
	"math"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/edit"
)

// reachable rules out the CPU's own work while the host must not wait.
func (b *builder) reachable(o *object) bool { return !o.onHost() || !b.mustNotWait }

func (b *builder) write() {
	if o := b.find(true, func(o *object) bool { return o.hostWrites() && b.reachable(o) && !o.empty }); o != nil {
		b.transfer("write", b.throughStaging(o, "to").With("data", b.data(o)), writing(o))
	}
}

func (b *builder) read() {
	if o := b.find(false, func(o *object) bool { return o.hostReads() && b.reachable(o) }); o != nil {
		b.transfer("read", b.throughStaging(o, "from"), reading(o))
	}
}

// throughStaging is the place of a read or a write, perhaps with a pitch for clplan's own memory.
func (b *builder) throughStaging(o *object, key string) edit.Node {
	if o.kind == buffer && b.chance(40) {
		if region, own, staging, found := b.rectangles(o, &object{extent: [3]int64{math.MaxInt32}}); found {
			args := o.named(key).With("origin", edit.Ints(own.origin[:]...)).With("region", edit.Ints(region[:]...)).With(key+"-pitch", edit.Ints(own.pitch[:]...))
			return args.With("pitch", pick(b, edit.Node{}, edit.Ints(staging.pitch[:]...), edit.Int(staging.pitch[0])))
		}
	}
	at := b.part(o)
	if o.kind == image && b.chance(40) {
		return o.where(key, at).With("pitch", b.padded(o, at.region).pitch)
	}
	return o.where(key, at)
}

// transfer adds a read, a write or a copy, in whichever way its objects call for.
func (b *builder) transfer(verb string, args edit.Node, accesses ...access) {
	onDevice := 0
	blocks := true
	for _, a := range accesses {
		if !a.onHost() {
			onDevice++
			blocks = onDevice == 1 || a.kind == svm
		}
	}
	if onDevice == 0 {
		b.onHost(verb, args, accesses...)
	} else {
		b.enqueue(verb, args, blocks, accesses...)
	}
}

func (b *builder) fill() {
	o := b.find(true, func(o *object) bool { return !o.onHost() })
	if o == nil {
		return
	}
	args := o.where("to", b.part(o))
	if unit := int64(1) << b.IntN(8); !o.hasPixels() && unit <= o.extent[0] && b.chance(60) {
		args = o.where("to", b.alignedPart(o, unit)).With("data", b.hex(unit))
	}
	b.enqueue("fill", args, false, writing(o))
}

func (b *builder) verifyPart() {
	if o := b.find(false, func(*object) bool { return true }); o != nil {
		b.verify(o, o.where("object", b.part(o)))
	}
}

// verify checks a place, or with null the whole object.
func (b *builder) verify(o *object, where edit.Node) {
	if where.IsNull() {
		where = o.named("object")
		if o.unchecked == o || o.parent == nil {
			o.unchecked = nil
		}
	}
	b.onHost("verify", where, reading(o))
}

func (o *object) mapsSVM() bool { return o.kind == mapping && o.parent.kind == svm }

func copiable(from, to *object) bool {
	either := func(k kind) bool { return from.kind == k || to.kind == k }
	switch {
	case from.memory == to.memory && from != to, from.hasPixels() && to.hasPixels() && from.format != to.format:
		return false
	case either(svm) && (either(buffer) || from.hasPixels() || to.hasPixels()):
		return false
	case from.kind == to.kind && (from.usm == "") != (to.usm == ""):
		return false
	case from.mapsSVM() && !to.onHost(), to.mapsSVM() && !from.onHost():
		return false
	case to.onHost() && !from.hostReads(), from.onHost() && !to.hostWrites():
		return false
	}
	return true
}

func (b *builder) copy() {
	from := b.find(false, func(*object) bool { return true })
	if from == nil {
		return
	}
	if from.backing != nil && !from.hasPixels() && !b.mustNotWait && from.hostReads() && b.chance(25) {
		b.readIntoItself(from)
		return
	}
	itself := b.chance(15)
	// The specification leaves open whether a write may take its data at once, before a pending read delivers it.
	awaitsData := from.onHost() && len(b.conflicts(reading(from))) > 0
	to := b.find(true, func(to *object) bool {
		return (to == from) == itself && copiable(from, to) && (to.onHost() || !awaitsData) &&
			(b.reachable(from) || b.reachable(to)) && (!to.empty || !from.hasPixels() && from.extent[0] >= to.extent[0])
	})
	if to == nil {
		return
	}
	args := from.named("from").With("to", edit.Text(to.name))
	switch {
	case to.empty:
		to.empty = false
	case from.hasPixels() != to.hasPixels():
		args = b.mixedCopy(args, from, to)
	case !from.hasPixels() && (from.kind == buffer || to.kind == buffer) && b.chance(45):
		args = b.rectangularCopy(args, from, to)
	default:
		args = b.likeCopy(args, from, to)
	}
	if !args.IsNull() {
		b.transfer("copy", args, reading(from), writing(to))
	}
}

// readIntoItself is the one read that makes lent host memory current.
func (b *builder) readIntoItself(o *object) {
	if b.find(true, func(free *object) bool { return free == o }) != nil {
		size := edit.Int(o.extent[0])
		b.enqueue("copy", o.named("from").With("to", edit.Text(o.backing.name)).With("size", size), true, access{o, true})
		b.onHost("read", o.backing.named("from").With("size", size), access{o, true})
	}
}

// likeCopy is between two objects that both count in pixels, or both in bytes.
func (b *builder) likeCopy(args edit.Node, from, to *object) edit.Node {
	var shared [3]int64
	for axis := range shared {
		shared[axis] = min(from.extent[axis], to.extent[axis])
	}
	// The specification does not say that the layers of a 1D array match the rows of another type of image.
	if from.kind == image && to.kind == image && (from.imageType == device.Image1DArray) != (to.imageType == device.Image1DArray) {
		shared[1] = 1
	}
	dimensions := 1
	if from.hasPixels() {
		dimensions = max(from.imageType.Dimensions(), to.imageType.Dimensions())
	}
	split := b.IntN(dimensions)
	if from == to {
		shared[split] /= 2
		if shared[split] == 0 {
			return edit.Node{}
		}
	}
	region := b.regionWithin(shared)
	source := b.place(from.extent, region)
	target := b.place(to.extent, region)
	if from == to {
		source.origin[split], target.origin[split] = b.apart(from.extent[split], region[split])
	}
	args = from.withStart(args, "from-", source)
	args = to.withStart(args, "to-", target)
	if from.hasPixels() {
		return args.With("region", edit.Ints(region[:dimensions]...))
	}
	return args.With("size", edit.Int(region[0]))
}

func (b *builder) rectangularCopy(args edit.Node, from, to *object) edit.Node {
	region, source, target, found := b.rectangles(from, to)
	if !found {
		return edit.Node{}
	}
	return args.With("region", edit.Ints(region[:]...)).
		With("from-origin", edit.Ints(source.origin[:]...)).With("from-pitch", edit.Ints(source.pitch[:]...)).
		With("to-origin", edit.Ints(target.origin[:]...)).With("to-pitch", edit.Ints(target.pitch[:]...))
}

// mixedCopy is between pixels and plain bytes.
func (b *builder) mixedCopy(args edit.Node, from, to *object) edit.Node {
	prefix := map[*object]string{from: "from-", to: "to-"}
	pixels := from
	bytes := to
	if to.hasPixels() {
		pixels, bytes = bytes, pixels
	}
	// Host memory beside an image must be aligned to a pixel.
	unit := int64(1)
	if bytes.onHost() || b.chance(60) {
		unit = pixels.unit()
	}
	skipped := (unit - bytes.misalign%unit) % unit
	region := b.regionWithin(pixels.extent)
	for axis := range 24 {
		rows := pixels.tight(region)
		if bytes.onHost() && pixels.kind == image && b.chance(40) {
			rows = b.padded(pixels, region)
		}
		if room := bytes.extent[0] - skipped - rows.size; room >= 0 {
			args = pixels.withStart(args, prefix[pixels], b.place(pixels.extent, region)).With("region", pixels.coordinates(region))
			return bytes.withStart(args, prefix[bytes], box{origin: [3]int64{skipped + b.start(room/unit+1, 1)*unit}}).With("pitch", rows.pitch)
		}
		region[axis%3] = (region[axis%3] + 1) / 2
	}
	return edit.Node{}
}
