package steps

import (
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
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
	gpuBufferShape = shape{[3]int64{256, 1, 1}, 4}
	cpuShape       = shape{[3]int64{256, 1, 1}, 8}
)

func shapeFor(d *device.Info, image bool) shape {
	switch {
	case d.Type() == "cpu":
		return cpuShape
	case image:
		return gpuImageShape
	}
	return gpuBufferShape
}

func roundUp(n, multiple int64) int64 { return (n + multiple - 1) / multiple * multiple }

// shapeLaunch sets the launch's range, and returns the batch that its kernel is to be built for.
func (s *step) shapeLaunch(b *bundledLaunch) int64 {
	image := b.at.Object.HasPixels()
	chosen := shapeFor(&s.devices[s.queue().Device], image)
	r := device.Range{Dimensions: 1, Local: chosen.local, Global: [3]int64{b.at.Size() / b.unit, 1, 1}}
	if image {
		r.Dimensions, r.Global = 2, b.at.Region
	}
	last := r.Dimensions - 1
	r.Global[last] = roundUp(r.Global[last], chosen.batch) / chosen.batch

	ones := [3]int64{1, 1, 1}
	if b.Shrink = !s.has("local"); !b.Shrink {
		r.Local = s.vector(s.arg("local"), ones, 1)
	}
	if s.has("global") {
		r.Global = s.vector(s.arg("global"), ones, 1)
	}
	for axis := range r.Global {
		if axis > last && max(r.Global[axis], r.Local[axis]) > 1 {
			s.refuseStep("global and local take at most %d numbers for %s", r.Dimensions, b.at.Object.Kind)
			break
		}
		r.Global[axis] = roundUp(r.Global[axis], r.Local[axis])
	}
	b.Range = r
	return chosen.batch
}

// priming is a way of launching a kernel that a driver may compile for on first use.
type priming struct {
	kernel command.Kernel
	local  [3]int64
	device int
}

// prime keeps that compilation out of a timed launch, by launching over no
// data first. It uses an object of its own, so the plan's are not disturbed.
func (s *step) prime(b *bundledLaunch) {
	key := priming{b.Kernel, b.Range.Local, s.queue().Device}
	needed := s.origin.Timed && !s.primed[key]
	if s.primed[key] = true; !needed || s.failed {
		return
	}
	target := b.at.Object
	stand := &command.Object{Kind: target.Kind, Extent: [3]int64{1, 1, 1}, Format: target.Format, Flags: target.Flags & (device.ReadOnly | device.WriteOnly)}
	idle := command.Launch{
		Op: &command.Op{Queue: s.privateQueue(), Awaited: true}, Kernel: b.Kernel, Args: slices.Clone(b.Args),
		Range: b.Range, Times: 1, Bundled: true, Shrink: b.Shrink,
	}
	idle.Args[targetIndex], idle.Args[boxIndex] = command.Arg{Object: stand}, words(0, 0, 0, 0)
	if len(idle.Args) > nonceIndex {
		idle.Args[nonceIndex] = words(0)
	}
	for _, action := range []command.Action{
		command.Allocate{Object: stand}, idle, command.Wait{Ops: []*command.Op{idle.Op}, Own: true},
		command.Retire{Op: idle.Op}, command.Forget{Op: idle.Op}, command.Release{Object: stand},
	} {
		s.prepare(action)
	}
}
