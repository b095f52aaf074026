package verbs

import (
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
)

// shape is how a bundled kernel is spread over a device: a work-group, and
// how many elements each of its items takes.
type shape struct {
	local [3]int64
	batch int64
}

// The shapes that measured best; docs/performance.md has the figures.
var (
	gpuImageShape  = shape{[3]int64{8, 16, 1}, 4}
	gpuNarrowShape = shape{[3]int64{8, 16, 1}, 8}
	gpuBufferShape = shape{[3]int64{256, 1, 1}, 4}
	rowShape       = shape{[3]int64{256, 1, 1}, 1}
	cpuShape       = shape{[3]int64{256, 1, 1}, 8}
	smallCPUShape  = shape{[3]int64{32, 1, 1}, 1}
)

// leastSpecialised is the size from which a kernel is built for its range and its rows.
const leastSpecialised = 1 << 20

// sharesProgram reports whether a launch takes a program that serves many formats and kinds of data. That spares
// builds but may take three times as long, so it is for small launches in plans that are not out to measure them.
func sharesProgram(s *lower.Step, b *bundledLaunch, mode dataMode) bool {
	const leastLoopsToMeasure = 5
	const mostElements = 4096
	const mostUploadedElements = 32768
	if s.Warmup > 0 || s.Loops >= leastLoopsToMeasure || s.Origin.Budget != (command.Budget{}) {
		return false
	}
	elements := b.at.Size() / b.unit * b.passes
	return elements <= mostElements || mode == uploaded && elements <= mostUploadedElements
}

func shapeFor(s *lower.Step, b *bundledLaunch) shape {
	object := b.at.Object
	switch {
	case b.shared && s.Device().Type() == "cpu":
		return smallCPUShape
	case object.HasPixels() && object.Type.Dimensions() == 1:
		return rowShape
	case s.Device().Type() == "cpu":
		return cpuShape
	case object.HasPixels() && object.Unit() <= 4:
		return gpuNarrowShape
	case object.HasPixels():
		return gpuImageShape
	}
	return gpuBufferShape
}

// checksInStrips reports whether each work-group of a check is to walk along whole rows. On a CPU, what a
// work-item does as it starts and ends can cost more than a hundred pixels do.
func checksInStrips(s *lower.Step, b *bundledLaunch) bool {
	hasRows := b.at.Object.HasPixels() && b.at.Object.Type.Dimensions() > 1
	return hasRows && s.Device().Type() == "cpu" && !b.shared &&
		!s.Has("local") && !s.Has("global")
}

// narrowToStrips leaves few work-items to share the columns of a range, but enough to keep every core busy.
func narrowToStrips(d *device.Info, r *device.Range, passes int64) {
	const groupWidth = 8
	const groupsPerCore = 4
	// Mesa's llvmpipe leaves a work-item's loops after 65,535 rounds.
	const mostRounds = 2048
	width := r.Global[0]
	strips := r.Global[1] * r.Global[2]
	groups := roundUp(groupsPerCore*d.Properties.Numbers["max_compute_units"], strips) / strips
	items := max(1, groups*groupWidth, width*passes/mostRounds)
	r.Global[0] = roundUp(min(items, width), groupWidth)
	r.Local[0] = groupWidth
}

func roundUp(n, multiple int64) int64 { return (n + multiple - 1) / multiple * multiple }

// shapeLaunch sets the launch's range, and returns the batch that its kernel is to be built for.
func shapeLaunch(s *lower.Step, b *bundledLaunch) int64 {
	chosen := shapeFor(s, b)
	if b.shared {
		chosen.batch = 1 // which is much quicker to compile
	}
	r := device.Range{Dimensions: 1, Local: chosen.local, Global: [3]int64{b.at.Size() / b.unit, 1, 1}}
	if b.at.Object.HasPixels() {
		r.Dimensions = b.at.Object.Type.Dimensions()
		r.Global = b.at.Region
	}
	batched := min(r.Dimensions-1, 1)
	whole := r.Global
	r.Global[batched] = roundUp(r.Global[batched], chosen.batch) / chosen.batch

	ones := [3]int64{1, 1, 1}
	b.Shrink = !s.Has("local")
	if !b.Shrink {
		r.Local = s.Vector(s.Arg("local"), ones, 1)
	}
	if s.Has("global") {
		r.Global = s.Vector(s.Arg("global"), ones, 1)
	}
	for axis := range r.Global {
		if axis >= r.Dimensions && max(r.Global[axis], r.Local[axis]) > 1 {
			s.RefuseStep("global and local take at most %d numbers for %s", r.Dimensions, b.at.Object.Kind)
			break
		}
		r.Global[axis] = roundUp(r.Global[axis], r.Local[axis])
	}
	covered := r.Global
	covered[batched] *= chosen.batch
	// Halving a work-group keeps a range exact. Small ones do without the extra build.
	b.Range = r
	b.exact = covered == whole && b.passes == 1 && b.Shrink && b.at.Size() >= leastSpecialised
	if b.Kernel.Name == checkerName && checksInStrips(s, b) {
		narrowToStrips(s.Device(), &b.Range, b.passes)
	}
	return chosen.batch
}

// standInExtent is that of a small image for which a driver compiles as it does for the target.
// Mesa compiles again for each set of sides that are powers of two.
func standInExtent(target *command.Object) [3]int64 {
	extent := [3]int64{1, 1, 1}
	if target.Kind != command.Image {
		return extent
	}
	for axis := range target.Type.Dimensions() {
		extent[axis] = 3
		if side := target.Extent[axis]; side&(side-1) == 0 {
			extent[axis] = 2
		}
	}
	return extent
}

// launchOverNoData keeps a driver's compiling on first use out of the timed launch that follows.
// It uses an object of its own, so the plan's are not disturbed.
func launchOverNoData(s *lower.Step, b *bundledLaunch) {
	target := b.at.Object
	extent := standInExtent(target)
	first := s.FirstPriming(b.Kernel, b.Range.Local, extent)
	if !first || !s.Origin.Timed || s.ExpectedToFail() || s.Failed() {
		return
	}
	standIn := command.Scratch(command.Buffer, 64)
	if target.Kind == command.Image {
		standIn = &command.Object{Kind: command.Image, Extent: extent, Type: target.Type, Format: target.Format, Flags: target.Flags & kernelAccess}
	}
	if target.Type == device.Image1DBuffer {
		standIn.Parent = command.Scratch(command.Buffer, 64)
		s.Prepare(command.Allocate{Object: standIn.Parent})
		defer s.Prepare(command.Release{Object: standIn.Parent})
	}
	idle := command.Launch{
		Op: &command.Op{Queue: s.PrivateQueue(), Awaited: true}, Kernel: b.Kernel, Args: slices.Clone(b.Args),
		Range: b.Range, Times: 1, Bundled: true, Shrink: b.Shrink,
	}
	idle.Args[targetIndex] = command.Arg{Object: standIn}
	idle.Args[boxIndex] = words(0, 0, 0, 0)
	if len(idle.Args) > nonceIndex {
		idle.Args[nonceIndex] = words(0)
	}
	for _, action := range []command.Action{
		command.Allocate{Object: standIn}, idle, command.Wait{Ops: []*command.Op{idle.Op}, Own: true},
		command.Retire{Op: idle.Op}, command.ReleaseEvent{Op: idle.Op}, command.Release{Object: standIn},
	} {
		s.Prepare(action)
	}
}
