package generate

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/edit"
)

var kernelVerbs = []string{"kernel-write", "kernel-read-verify", "kernel-copy", "kernel"}

// Each type and format of image takes several builds, so this many plans in a row give kernels the same one.
const plansPerKernelKind = 500

func (g *Generator) kernelKind(number int) imageKind {
	if number <= plansPerKernelKind {
		return plainKind
	}
	return g.anyKind(rand.New(rand.NewPCG(^g.Seed, uint64((number-1)/plansPerKernelKind))))
}

// suitsKernel reports whether the device lets a bundled kernel at the object.
func (b *builder) suitsKernel(o *object, writes bool) bool {
	if o.onHost() || writes && o.flags.Any(device.ReadOnly) || !writes && o.flags.Any(device.WriteOnly) {
		return false
	}
	size := o.format.PixelSize()
	switch {
	case !o.hasPixels():
		return o.extent[0] >= 16
	case o.imageKind != b.commonKind || size&(size-1) != 0:
		return false
	case o.format.Order == "DEPTH":
		return b.Device.Has("cl_khr_depth_images") && slices.Contains([]device.ImageType{device.Image2D, device.Image2DArray}, o.imageType)
	}
	return !writes || (o.imageType != device.Image3D || b.Device.Has("cl_khr_3d_image_writes")) &&
		(!strings.HasPrefix(o.format.Order, "s") || b.Device.Has("cl_khr_srgb_image_writes"))
}

// kernelPlace keeps to few alignments in a buffer, since each is a build.
func (b *builder) kernelPlace(o *object, key string) edit.Node {
	at := b.part(o)
	if !o.hasPixels() && (at.origin[0]|at.region[0])%2 == 0 {
		at = b.alignedPart(o, 16)
	}
	args := o.where(key, at)
	// A CPU takes a whole work-group for each row, however narrow. On a simulator, so many would look like a hang.
	isTall := at.region[1]*at.region[2] > 1000 && b.Device.Type() == "cpu"
	if isTall || b.chance(10) { // too few items, so that each goes round again
		args = args.With("global", o.coordinates([3]int64{b.length(300), 1, 1}))
	}
	if b.chance(10) {
		return args.With(pick(b, "passes", "launches"), edit.Int(2))
	}
	return args
}

func (b *builder) kernelWrite() {
	if o := b.find(true, func(o *object) bool { return b.suitsKernel(o, true) }); o != nil {
		b.enqueue("kernel-write", b.kernelPlace(o, "to").With("data", b.data(o)), false, writing(o))
	}
}

func (b *builder) kernelRead() {
	if o := b.find(false, func(o *object) bool { return b.suitsKernel(o, false) }); o != nil {
		b.enqueue("kernel-read-verify", b.kernelPlace(o, "from"), false, reading(o))
	}
}

// rampSource has the items of a group hand their values on through local memory.
const rampSource = `kernel void ramp(global uint *out, uint2 line, local uint *passed) {
    size_t x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
    size_t at = y * get_global_size(0) + x, own = get_local_id(0);
    passed[own ^ 1] = line.x + line.y * (uint)(at ^ 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[at] = passed[own];
}
`

// ownKernel writes a new buffer, and states the result. Later steps can then use that.
func (b *builder) ownKernel() {
	const group, uintSize = 4, 4
	width := group * b.length(20)
	height := b.length(9)
	first := b.between(0, 1000)
	step := b.between(1, 9)
	if b.Device.Properties.Numbers["max_work_group_size"] < group {
		return
	}
	out := b.newObject("buffer", buffer, width*height*uintSize)
	out.flags = b.flagsFrom(hostAccess | hostPointer | device.AllocHostPtr | device.WriteOnly)
	b.create("create-buffer", out, out.named("name").With("size", edit.Int(out.extent[0])), out.extent[0], uintSize)
	line := edit.Map("type", edit.Text("uint2")).With("value", edit.Ints(first, step))
	args := edit.Map("source", edit.Text(rampSource)).
		With("args", edit.List(edit.Text(out.name), line, edit.Map("local", edit.Int(group*uintSize)))).
		With("global", edit.Ints(width, height)).With("local", edit.Ints(group, 1)).
		With("offset", pick(b, edit.Node{}, edit.Ints(b.length(999), b.length(999))))
	b.enqueue("kernel", args, false, writing(out))
	b.verify(out, out.named("object").With("want", edit.Map("ramp", edit.Ints(first, step)).With("type", edit.Text("uint"))))
}
