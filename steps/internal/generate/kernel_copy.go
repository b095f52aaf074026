package generate

import (
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/copier"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/edit"
)

// copyKernel is all that decides a build for kernel-copy.
type copyKernel struct {
	copier.Kernel
	// group is the work-group's size, or 0 for the default.
	group   int64
	options string
}

// copyMethods are the pairs of a way and a kind of memory that there are.
var copyMethods = func() (methods []copier.Kernel) {
	for _, memory := range copier.Memories {
		for _, via := range copier.Ways {
			if k := (copier.Kernel{Via: via, Memory: memory, Type: copier.DefaultType(via)}); k.Check() == nil {
				methods = append(methods, k)
			}
		}
	}
	return methods
}()

// anyCopyKernel picks one of the few kernels that a run of plans shares, since each is a build.
// A search that asks for kernel-copy by name goes through them faster.
func (b *builder) anyCopyKernel() copyKernel {
	const plansInRun, kernelsInRun, plansInNarrowRun = 500, 3, 10
	if slices.Contains(b.Verbs, "kernel-copy") {
		return b.copyKernel((b.number - 1) / plansInNarrowRun)
	}
	return b.copyKernel((b.number-1)/plansInRun*kernelsInRun + b.IntN(kernelsInRun))
}

// copyKernel is the kernel with a number. The methods take turns, so that a short search meets them all.
func (g *Generator) copyKernel(index int) copyKernel {
	const stream = 1 << 40 // apart from the numbers of plans
	b := &builder{Rand: g.random(stream + index)}
	k := copyKernel{Kernel: copyMethods[index%len(copyMethods)]}
	lanes := pick[int64](b, 1, 2, 3, 3, 4, 8, 16)
	typed := k.Kernel
	typed.Type = pick(b, slices.DeleteFunc(slices.Clone(copier.Types), func(t data.Type) bool { return t.Lanes != lanes })...)
	if typed.Check() == nil {
		k.Kernel = typed
	}
	limits := g.Device.Properties.Numbers
	group := pick[int64](b, 0, 0, 0, 1, 7, 33, 256)
	if group <= limits["max_work_group_size"] && k.LocalMemory(group) <= limits["local_mem_size"] {
		k.group = group
	}
	if b.chance(10) {
		k.options = "-cl-opt-disable"
	}
	return k
}

// stretch is some consecutive bytes of an object, or pixels of a row.
type stretch struct {
	*object
	start, length int64
}

func (o *object) whole() stretch { return stretch{o, 0, o.extent[0]} }

// alignedTo leaves out the bytes before the first offset that is a multiple of alignment.
func (s stretch) alignedTo(alignment int64) stretch {
	skipped := roundUp(s.start, alignment) - s.start
	return stretch{s.object, s.start + skipped, s.length - skipped}
}

// halves cuts a stretch in two, and gives them in either order.
func (b *builder) halves(s stretch) (stretch, stretch) {
	first := stretch{s.object, s.start, s.length / 2}
	second := stretch{s.object, s.start + first.length, s.length - first.length}
	if b.chance(50) {
		return second, first
	}
	return first, second
}

func (k copyKernel) takes(o *object) bool {
	return !o.onHost() && !o.hasPixels() && o.misalign%k.Alignment() == 0
}

func (b *builder) copierReads(k copyKernel, o *object) bool {
	fitsConstant := o.kind == buffer && o.extent[0] <= b.Device.Properties.Numbers["max_constant_buffer_size"]
	return k.takes(o) && !o.flags.Any(device.WriteOnly) && (k.Memory != copier.Constant || fitsConstant)
}

func copierWrites(k copyKernel, o *object) bool {
	return k.takes(o) && !o.flags.Any(device.ReadOnly) && (!k.ReadsTarget() || !o.flags.Any(device.WriteOnly) && o.usm == "")
}

func (b *builder) kernelCopy() {
	k := b.anyCopyKernel()
	from := b.find(false, func(o *object) bool { return b.copierReads(k, o) })
	if from == nil {
		return
	}
	to := b.find(true, func(o *object) bool { return copierWrites(k, o) && o.memory != from.memory })
	if to != nil && b.chance(85) {
		b.kernelCopyBetween(k, from.whole(), to.whole())
	} else if k.Memory != copier.Constant && b.find(true, func(o *object) bool { return o == from && copierWrites(k, o) }) != nil {
		source, target := b.halves(from.whole())
		b.kernelCopyBetween(k, source, target)
	}
}

// kernelCopyBetween copies a part of one stretch to a part of another, if an element fits in both.
func (b *builder) kernelCopyBetween(k copyKernel, from, to stretch) {
	mostElements := int64(600) // a simulator is slow
	if b.chance(3) {
		mostElements = 20000
	}
	from = from.alignedTo(k.Alignment())
	to = to.alignedTo(k.Alignment())
	fitting := min(min(from.length, to.length)/k.ElementSize(), mostElements)
	if fitting < 1 {
		return
	}
	count := b.regionWithin([3]int64{fitting, 1, 1})[0]
	place := func(side stretch) box {
		starts := (side.length-count*k.ElementSize())/k.Alignment() + 1
		return box{origin: [3]int64{side.start + b.start(starts, 1)*k.Alignment()}}
	}
	args := from.named("from").With("to", edit.Text(to.name))
	args = from.withStart(args, "from-", place(from))
	args = to.withStart(args, "to-", place(to))
	args = args.With("count", edit.Int(count)).With("via", edit.Text(k.Via)).With("type", edit.Text(k.Type.Name))
	if k.Memory != copier.Global {
		args = args.With("memory", edit.Text(k.Memory))
	}
	if k.Via == copier.Strided {
		args = args.With("stride", edit.Int(pick(b, 1, 2, 3, b.length(70))))
	}
	if k.group > 0 {
		args = args.With("local", edit.Int(k.group))
	}
	if k.options != "" {
		args = args.With("options", edit.Text(k.options))
	}
	b.enqueue("kernel-copy", args, false, reading(from.object), writing(to.object))
}
