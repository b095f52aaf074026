package generate

import (
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/copier"
	"github.com/clplan/clplan/steps/internal/edit"
)

// A large object is cheap as long as little of it is touched. So it is not among the builder's objects, and only the
// steps in this file name it. They keep to its windows: its start, its end, and both sides of each edge.
// A window at the start shows where an offset has wrapped around.

// largeEdges are where an offset or a size outgrows a signed and an unsigned 32-bit number.
var largeEdges = []int64{1 << 31, 1 << 32}

// windowReach is how far a window goes on each side of an edge.
const windowReach = 4096

// A step over 2 GiB takes seconds, so only one in this many of the plans with windows has one.
const (
	sweepPeriod = 75
	sweepTurn   = 24
)

func (b *builder) sweeps() bool { return b.number/limitsPeriod%sweepPeriod == sweepTurn }

func (b *builder) createLargeObject() {
	if !b.allows("write") && !b.allows("fill") {
		return // nothing could give the windows their first contents
	}
	room := min(b.budget()-LeastMemory/2, b.Device.Properties.Numbers["max_mem_alloc_size"])
	edges := slices.DeleteFunc(slices.Concat(smallEdges, largeEdges), func(edge int64) bool { return edge+4*windowReach > room })
	if len(edges) == 0 {
		return
	}
	sweeps := b.sweeps()
	last := edges[len(edges)-1]
	if !sweeps {
		last = pick(b, last, pick(b, edges...))
	}
	size := last + b.between(2*windowReach+1, 4*windowReach)
	if !sweeps && b.chance(25) {
		size = pick(b, last-1, last, last+1, room)
	}
	o := b.largeObject(size, sweeps)
	if o == nil {
		return
	}
	b.openWindows(o, edges)
	if sweeps {
		b.sweep(o)
	}
	b.offer("write", 16, (*builder).writeWindow)
	b.offer("read", 10, (*builder).readWindow)
	b.offer("fill", 10, (*builder).fillWindow)
	b.offer("copy", 24, (*builder).copyWindow)
	b.offer("kernel-copy", 10, (*builder).kernelCopyWindow)
	if b.allows("map-write") && b.allows("map-read") {
		b.actions = append(b.actions, action{verb: "map-write", weight: 10, add: (*builder).mapWindow})
	}
	if o.kind == buffer && b.chance(40) {
		b.viewOfWindow()
	}
}

// largeObject creates a buffer, SVM or the longest 1d-buffer image that fits in size bytes. It is nil if Verbs allows none.
func (b *builder) largeObject(size int64, onlyBuffer bool) *object {
	kind := imageKind{device.Image1DBuffer, b.kindOfAnyPixelSize().format}
	hasImage := b.allows("create-image") && slices.Contains(b.formats(kind.imageType), kind.format) && slices.Contains(b.Writable[kind.imageType], kind.format)
	switch {
	case !onlyBuffer && hasImage && !kind.hasPadding() && b.chance(15):
		o := b.newObject("large", image, min(size/kind.unit(), b.Device.Properties.Numbers["image_max_buffer_size"]))
		o.imageKind = kind
		b.add(edit.Map("create-image", o.description()))
		return o
	case !onlyBuffer && b.allows("create-svm") && b.Device.SharesMemory(0) && b.chance(15):
		o := b.newObject("large", svm, size)
		b.add(edit.Map("create-svm", o.named("name").With("size", edit.Int(size))))
		return o
	case b.allows("create-buffer"):
		o := b.newObject("large", buffer, size)
		b.add(edit.Map("create-buffer", o.named("name").With("size", edit.Int(size))))
		return o
	}
	return nil
}

// openWindows gives data to the object's start and end, and to both sides of its last two edges.
func (b *builder) openWindows(o *object, edges []int64) {
	end := o.extent[0]
	var centres []int64
	for _, edge := range edges {
		if edge/o.unit() <= end {
			centres = append(centres, edge/o.unit())
		}
	}
	for _, centre := range slices.Concat([]int64{0}, centres[max(len(centres)-2, 0):], []int64{end}) {
		from := max(centre-windowReach, 0)
		to := min(centre+windowReach, end)
		if last := len(b.windows) - 1; last >= 0 && b.windows[last].start+b.windows[last].length >= from {
			b.windows[last].length = to - b.windows[last].start
		} else {
			b.windows = append(b.windows, stretch{o, from, to - from})
		}
	}
	verb := "write"
	if !b.allows(verb) {
		verb = "fill"
	}
	for _, w := range b.windows {
		b.add(edit.Map(verb, o.where("to", w.box())))
	}
}

func (s stretch) box() box {
	return box{origin: [3]int64{s.start}, region: [3]int64{s.length, 1, 1}}
}

// sweep fills or copies more than 2 GiB at once. The windows show whether the step reached both its ends.
func (b *builder) sweep(o *object) {
	const unit = 128
	half := largeEdges[0]
	size := o.extent[0]
	canCopy := b.allows("copy") && size >= 2*half+2*windowReach
	switch {
	case size < half+windowReach:
	case canCopy && (!b.allows("fill") || b.chance(40)):
		// The windows at 0 and 2 GiB go to those at 2 GiB and 4 GiB, but with undefined bytes around them.
		length := half + b.between(0, windowReach/2)
		b.add(edit.Map("copy", o.named("from").With("to", edit.Text(o.name)).With("to-offset", edit.Int(length)).With("size", edit.Int(length))))
		b.windows = []stretch{{o, 0, windowReach}, {o, length, windowReach}, {o, 2*length - windowReach, windowReach}}
	case b.allows("fill") && !b.plan.Head.Has("prove-writes"):
		length := pick(b, half, half+unit*b.between(1, 8), (size-1)/unit*unit)
		b.add(edit.Map("fill", o.named("to").With("size", edit.Int(length)).With("data", b.hex(pick[int64](b, 16, 64, unit)))))
	}
}

// window picks one. Its object is nil on a thread, and while a mapping of a view stands in the way.
func (b *builder) window() stretch {
	w := pick(b, pick(b, b.windows...), b.windows[len(b.windows)-1])
	if b.windowsAreShut || slices.ContainsFunc(b.objects, func(m *object) bool { return m.kind == mapping && m.parent.memory == w.memory }) {
		return stretch{}
	}
	return w
}

// within is a part of a stretch, which often starts or ends right beside an edge.
func (b *builder) within(s stretch, length int64) stretch {
	start := s.start + b.start(s.length, length)
	near := s.start + windowReach + b.between(-1, 1) - pick(b, 0, length)
	if b.chance(40) && near >= s.start && near+length <= s.start+s.length {
		start = near
	}
	return stretch{s.object, start, length}
}

func (b *builder) partOfWindow(w stretch) box { return b.within(w, b.length(w.length)).box() }

// enqueueOnWindow keeps other steps from checking the whole of the large object.
func (b *builder) enqueueOnWindow(verb string, args edit.Node, canBlock bool, accesses ...access) {
	b.enqueue(verb, args, canBlock, accesses...)
	b.windows[0].unchecked = nil
}

// placeInWindows is a part of a window, or in a buffer perhaps a rectangle.
func (b *builder) placeInWindows(w stretch, key string) edit.Node {
	if w.kind != buffer || b.chance(65) {
		return w.where(key, b.partOfWindow(w))
	}
	origin, region, pitch := b.rectangleInWindows(w)
	return w.named(key).With("origin", origin).With("region", region).With(key+"-pitch", pitch)
}

// rectangleInWindows gets to a window by a great many short rows, or has a row in the first window and the next in this one.
func (b *builder) rectangleInWindows(w stretch) (origin, region, pitch edit.Node) {
	width := b.length(64)
	if far := b.within(w, width).start; far >= windowReach && 2*far <= w.extent[0] && b.chance(60) {
		return edit.Ints(0, 0, 0), edit.Ints(width, 2, 1), edit.Int(far)
	}
	row := width + b.padding(1) + 1
	rows := b.between(1, 4)
	start := b.within(w, (rows+1)*row).start
	return edit.Ints(start%row, start/row, 0), edit.Ints(width, rows, 1), edit.Int(row)
}

func (b *builder) writeWindow() {
	if w := b.window(); w.object != nil {
		b.enqueueOnWindow("write", b.placeInWindows(w, "to"), true, writing(w.object))
	}
}

func (b *builder) readWindow() {
	if w := b.window(); w.object != nil {
		b.enqueueOnWindow("read", b.placeInWindows(w, "from"), true, reading(w.object))
	}
}

func (b *builder) mapWindow() {
	w := b.window()
	switch {
	case w.object == nil:
	case b.chance(50):
		b.enqueueOnWindow("map-write", w.where("to", b.partOfWindow(w)), true, writing(w.object))
	default:
		b.enqueueOnWindow("map-read", w.where("from", b.partOfWindow(w)), true, reading(w.object))
	}
}

func (b *builder) fillWindow() {
	w := b.window()
	switch {
	case w.object == nil:
	case w.hasPixels():
		b.enqueueOnWindow("fill", w.where("to", b.partOfWindow(w)), false, writing(w.object))
	default:
		unit := int64(1) << b.IntN(8)
		part := b.within(w, 2*unit+b.length(w.length-2*unit)).alignedTo(unit)
		part.length -= part.length % unit
		b.enqueueOnWindow("fill", w.where("to", part.box()).With("data", b.hex(unit)), false, writing(w.object))
	}
}

// windowAndPartner is a source and a target, of which at least one lies in a window. suits picks the ordinary objects that will do.
func (b *builder) windowAndPartner(suits func(from, to *object) bool) (from, to stretch) {
	w := b.window()
	if w.object == nil {
		return w, w
	}
	isSource := b.chance(50)
	partner := b.find(isSource, func(o *object) bool {
		return !o.onHost() && o.memory != w.memory && (isSource && suits(w.object, o) || !isSource && suits(o, w.object))
	})
	other := b.window()
	switch {
	case partner != nil && b.chance(70):
		other = partner.whole()
	case other == w:
		return b.halves(w)
	}
	if isSource {
		return w, other
	}
	return other, w
}

func (b *builder) copyWindow() {
	isImage := b.windows[0].hasPixels()
	from, to := b.windowAndPartner(func(from, to *object) bool { return copiable(from, to) && (!isImage || from.imageKind == to.imageKind) })
	if from.object == nil {
		return
	}
	args := from.named("from").With("to", edit.Text(to.name))
	switch {
	case from.hasPixels() == to.hasPixels():
		length := b.length(min(from.length, to.length))
		args = from.withStart(args, "from-", b.within(from, length).box())
		args = to.withStart(args, "to-", b.within(to, length).box())
		args = args.With(map[bool]string{true: "region", false: "size"}[isImage], from.coordinates([3]int64{length, 1, 1}))
	case from.hasPixels():
		args = b.pixelsAndWindow(args, from.object, "from-", to, "to-")
	default:
		args = b.pixelsAndWindow(args, to.object, "to-", from, "from-")
	}
	b.enqueueOnWindow("copy", args, false, reading(from.object), writing(to.object))
}

// pixelsAndWindow adds the places of a copy between an image and a window of a buffer.
func (b *builder) pixelsAndWindow(args edit.Node, pixels *object, pixelsPrefix string, w stretch, windowPrefix string) edit.Node {
	region := b.regionWithin(pixels.extent)
	for axis := 0; pixels.tight(region).size > w.length; axis++ {
		region[axis%3] = (region[axis%3] + 1) / 2
	}
	args = pixels.withStart(args, pixelsPrefix, b.place(pixels.extent, region)).With("region", pixels.coordinates(region))
	return w.withStart(args, windowPrefix, b.within(w, pixels.tight(region).size).box())
}

func (b *builder) kernelCopyWindow() {
	k := b.anyCopyKernel()
	suits := func(from, to *object) bool { return b.copierReads(k, from) && copierWrites(k, to) }
	from, to := b.windowAndPartner(suits)
	if from.object != nil && suits(from.object, to.object) && (from.object != to.object || k.Memory != copier.Constant) {
		b.kernelCopyBetween(k, from, to)
		b.windows[0].unchecked = nil
	}
}

// viewOfWindow makes a sub-buffer far into the large buffer. It is an ordinary object, which any step may use.
func (b *builder) viewOfWindow() {
	w := b.window()
	part := b.within(w, b.between(1, w.length)).alignedTo(max(b.Device.Properties.Numbers["mem_base_addr_align"]/8, 1))
	if part.length > 0 {
		o := b.newObject("buffer", buffer, part.length)
		o.misalign = part.start
		b.createView("create-buffer", o, w.object, o.named("name").With("offset", edit.Int(part.start)).With("size", edit.Int(part.length)))
	}
}

// verifyWindows checks every window, once no view of the large object is mapped.
func (b *builder) verifyWindows() {
	if len(b.windows) > 0 && b.sweeps() { // on a busy machine, first touching 2 GiB can take longer than a hang is waited for
		b.plan.Head = b.plan.Head.With("timeout", edit.Text("3m"))
	}
	for _, w := range b.windows {
		for _, m := range slices.Clone(b.objects) {
			if m.kind == mapping && m.parent.memory == w.memory {
				b.unmap(m)
			}
		}
		b.verify(w.object, w.where("object", w.box()))
	}
}
