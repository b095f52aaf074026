package verbs

import (
	"encoding/binary"
	"fmt"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/copier"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var kernelCopy = lower.Verb{
	Verb: syntax.Verb{
		Name:    "kernel-copy",
		Summary: "A bundled kernel copies bytes, by one of the means that OpenCL C has. It checks nothing. See [Copying in a kernel](kernel-copy.md).",
		Args: []syntax.Arg{
			{Name: "from", Role: syntax.Reads, Doc: "The buffer or SVM to read.", Required: true},
			{Name: "to", Role: syntax.Writes, Doc: "The buffer or SVM to write.", Required: true},
			{Name: "from-offset", Role: syntax.Offset, Doc: "The first byte of the source. Default: 0."},
			{Name: "to-offset", Role: syntax.Offset, Doc: "The first byte of the destination. Default: 0."},
			{Name: "count", Role: syntax.Count, Doc: "The number of elements. Default: as many as fit both sides."},
			{Name: "via", Role: syntax.Option, Doc: "`assign` (default), `vload`, `struct`, `async`, `strided`, `atomic` or `contended`.", Choices: copier.Ways},
			{Name: "type", Role: syntax.Option, Doc: "An integer type or a vector of one. Default: `uchar`, but `uchar2` for `vload`, and `uint` for atomics.", Choices: copierTypeNames()},
			{Name: "memory", Role: syntax.Option, Doc: "`constant` reads the source as constant memory. `local` passes the data through local memory. Default: `global`.", Choices: copier.Memories},
			{Name: "stride", Role: syntax.Count, Doc: "For `strided`: the stride in elements. Default: 2."},
			{Name: "local", Role: syntax.Option, Doc: "The work-group's size. Default: 64, or less if the kernel cannot run that."},
			optionsArg,
		},
	},
	Lower: lowerKernelCopy,
}

// mostCopied keeps the kernel's 32-bit indexes from overflowing.
const mostCopied = 1 << 30

func copierTypeNames() (names []string) {
	for _, t := range copier.Types {
		names = append(names, t.Name)
	}
	return names
}

func lowerKernelCopy(s *lower.Step) {
	k := readCopier(s)
	from := copierSide(s, k, "from", device.WriteOnly)
	to := copierSide(s, k, "to", device.ReadOnly)
	if s.Failed() {
		return
	}
	fitting := max(min(from.Size(), to.Size())/k.ElementSize(), 1)
	count := s.Int(s.Arg("count"), fitting, 1, mostCopied)
	if count > mostCopied {
		s.RefuseStep("kernel-copy takes at most %d elements, and %d fit; give count, or a wider type", mostCopied, count)
	}
	from.Region[0] = count * k.ElementSize()
	to.Region[0] = from.Region[0]
	s.RequireInside(from)
	s.RequireInside(to)
	s.RefuseInvalidCall() // no driver checks a kernel's bounds
	judgeKernelCopy(s, k, from, to)
	l := copierLaunch(s, k, from, to, count)
	content := s.Content(from)
	proveWrite(s, to, content)
	if s.Failed() {
		return
	}
	l.Reads = []command.Place{from}
	l.Writes = []command.Effect{{At: to, From: from, Data: content}}
	if !expectsFailedBuild(s) {
		s.Prepare(command.Build{Kernel: l.Kernel})
	}
	l.Op = s.NewOp(false)
	s.Submit(command.Row{Call: launchCall}, l.Op, l)
}

func readCopier(s *lower.Step) copier.Kernel {
	k := copier.Kernel{
		Via:    copier.Ways[s.Choice(s.Arg("via"), "via", copier.Ways)],
		Memory: copier.Memories[s.Choice(s.Arg("memory"), "memory", copier.Memories)],
	}
	k.Type = copier.DefaultType(k.Via)
	if s.Has("type") {
		k.Type = copier.Types[s.Choice(s.Arg("type"), "integer type", copierTypeNames(), "cl_")]
	}
	s.RefuseUnused("stride", k.Via == copier.Strided, "only via: strided has one")
	if err := k.Check(); err != nil && !s.Failed() {
		s.Refuse(s.Arg("via"), "%v", err)
	}
	return k
}

// copierSide reads the rest of one side, from where it starts. barred is the flag that forbids the kernel's access.
func copierSide(s *lower.Step, k copier.Kernel, key string, barred device.MemFlags) command.Place {
	object := s.Object(s.Arg(key), command.Buffer, command.SVM)
	if object == nil {
		return command.Place{}
	}
	offset := s.Arg(key + "-offset")
	at := s.RestFrom(object, offset)
	switch {
	case s.Failed():
	case object.Flags.Any(barred):
		s.Refuse(s.Arg(key), "%s is %s, so a kernel may not copy %s it", object.Name, barred, key)
	case at.Origin[0]%k.Alignment() != 0:
		s.Refuse(offset, "this kernel needs offsets that are multiples of %d", k.Alignment())
	case !at.AlignedTo(k.Alignment()): // a driver may use either the host memory or an aligned copy
		s.Refuse(s.Arg(key), "this kernel needs addresses that are multiples of %d, and %s does not start at one", k.Alignment(), object.Name)
	}
	return at
}

// judgeKernelCopy refuses the pairs of places for which the kernel's result is undefined.
func judgeKernelCopy(s *lower.Step, k copier.Kernel, from, to command.Place) {
	source := from.Object
	target := to.Object
	isConstant := k.Memory == copier.Constant
	switch {
	case s.Failed():
	case source != target && source.Aliases(target):
		s.RefuseStep("%s and %s are views of the same memory, so one kernel may not write one and use the other", target.Name, source.Name)
	case from.Overlaps(to):
		s.RefuseStep("the source and the destination overlap")
	case isConstant && (source.Kind != command.Buffer || source == target):
		s.Refuse(s.Arg("from"), "constant memory must be a buffer that the kernel does not write")
	case k.ReadsTarget() && target.Flags.Any(device.WriteOnly):
		s.Refuse(s.Arg("to"), "%s is WRITE_ONLY, and atomic functions also read", target.Name)
	case k.ReadsTarget() && target.IsUSM():
		s.Refuse(s.Arg("to"), "%s is USM, on which a device need not have atomic functions; add memory: local", target.Name)
	case isConstant:
		if most := s.Device().Properties.Numbers["max_constant_buffer_size"]; source.Size() > most {
			s.SkipCase(fmt.Sprintf("the kernel needs %d bytes of constant memory, and the device has %d", source.Size(), most))
		}
	}
}

// copierLaunch passes offsets and counts as arguments, so that steps which differ only in those share a build.
func copierLaunch(s *lower.Step, k copier.Kernel, from, to command.Place, count int64) command.Launch {
	const defaultGroup = 64
	const largestGroup = 1 << 16
	const longestStride = 1 << 16
	requireCompiler(s)
	if d := s.Device(); d.Properties.Texts["profile"] == "EMBEDDED_PROFILE" && !d.Has("cles_khr_int64") {
		s.SkipCase("the kernel needs 64-bit integers, which the device lacks")
	}
	group := s.Int(s.Arg("local"), defaultGroup, 1, largestGroup)
	groups := roundUp(count, group*k.Share()) / (group * k.Share())
	l := command.Launch{
		Kernel: command.Kernel{Name: copier.Name, Source: k.Source(), Options: readOptions(s)},
		Range:  device.Range{Dimensions: 1, Global: [3]int64{groups * group, 1, 1}, Local: [3]int64{group, 1, 1}},
		Args:   []command.Arg{{Object: to.Object}, {Object: from.Object}, ulong(to.Origin[0]), ulong(from.Origin[0]), words(count)},
		Times:  1, Bundled: true, Shrink: !s.Has("local"), ExpectsShadow: true,
	}
	if k.Via == copier.Strided {
		l.Args = append(l.Args, words(s.Int(s.Arg("stride"), 2, 1, longestStride)))
	}
	if size := k.LocalMemory(group); size > 0 {
		l.Args = append(l.Args, command.Arg{IsLocal: true, Local: size})
		// A driver may keep a little for itself, and then needs room to align the rest.
		if most := s.Device().Properties.Numbers["local_mem_size"]; size <= most && size+k.ElementSize() > most {
			s.SkipCase(fmt.Sprintf("the kernel needs %d bytes of local memory and room to align them, and the device has %d", size, most))
		}
	}
	requireRoomForArguments(s, l.Args)
	return l
}

func ulong(n int64) command.Arg {
	return command.Arg{Value: binary.LittleEndian.AppendUint64(nil, uint64(n))}
}
