package call

import (
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
)

// currentKernel holds the kernel of the last Build.
var currentKernel = &Handle{Type: Kernel}

var (
	sizeofMemory  Arg = Constant{"sizeof(cl_mem)", 8}
	sizeofSampler Arg = Constant{"sizeof(cl_sampler)", 8}
)

func (l *Lowerer) launch(launch *command.Launch) {
	for _, arg := range launch.Args {
		if arg.Sampler != nil && l.when == Attempted {
			l.sampler(*arg.Sampler) // so that nothing else comes between the calls whose status is expected
		}
	}
	l.build(launch.Kernel)
	if !launch.Bundled {
		l.add(JudgeArguments{Launch: launch})
	}
	for index, arg := range launch.Args {
		l.add(Invoke{Call: l.argumentCall(Number(index), arg)})
	}
	l.setIndirect(launch)
	l.add(FitGroup{Kernel: currentKernel, Launch: launch})
	r := launch.Range
	offset := null
	if r.Offset != [3]int64{} {
		offset = Sizes(r.Offset)
	}
	local := null
	switch given := r.Local != [3]int64{}; {
	case launch.Shrink || launch.MayRequireGroup && !given:
		local = FittedGroup{}
	case given:
		local = Sizes(r.Local)
	}
	l.enqueueTimes(launch.Op, newCall("clEnqueueNDRangeKernel", currentKernel, Number(r.Dimensions), offset, Sizes(r.Global), local), launch.Times)
}

func (l *Lowerer) argumentCall(index Number, arg command.Arg) Call {
	size := sizeofMemory
	value := null
	switch {
	case arg.Object != nil && arg.Object.Kind == command.SVM:
		return l.pointerArgumentCall(index, arg)
	case arg.Object != nil:
		value = PointerTo{l.objects[arg.Object]}
	case arg.Value != nil:
		size = Number(len(arg.Value))
		value = Bytes{arg.Value, arg.Pattern}
	case arg.IsLocal:
		size = Number(arg.Local)
	case arg.Sampler != nil:
		size = sizeofSampler
		value = PointerTo{l.sampler(*arg.Sampler)}
	default:
		value = Struct{"cl_mem", []Field{{Size: 8, Value: null}}}
	}
	return newCall("clSetKernelArg", currentKernel, index, size, value)
}

// sampler is one that a case has made. Each lasts until the case ends.
type sampler struct {
	state  device.SamplerState
	handle *Handle
}

var samplerModes = map[uint32]string{
	0x1130: "CL_ADDRESS_NONE", 0x1131: "CL_ADDRESS_CLAMP_TO_EDGE", 0x1132: "CL_ADDRESS_CLAMP", 0x1133: "CL_ADDRESS_REPEAT",
	0x1134: "CL_ADDRESS_MIRRORED_REPEAT", 0x1140: "CL_FILTER_NEAREST", 0x1141: "CL_FILTER_LINEAR",
}

func (l *Lowerer) sampler(state device.SamplerState) *Handle {
	if at := slices.IndexFunc(l.samplers, func(s sampler) bool { return s.state == state }); at >= 0 {
		return l.samplers[at].handle
	}
	mode := func(code uint32) Constant { return Constant{samplerModes[code], uint64(code)} }
	c := newCall("clCreateSampler", Context{}, boolean(state.Normalized), mode(state.Addressing), mode(state.Filter), Status{})
	c.Makes = l.newHandle(Sampler, "the")
	l.samplers = append(l.samplers, sampler{state, c.Makes})
	// Later launches count on it, even if this one is refused.
	l.list = append(l.list, Instruction{l.current, Always, Invoke{Call: c}})
	return c.Makes
}
