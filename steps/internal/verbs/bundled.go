package verbs

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/kernels"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/shadow"
	"github.com/clplan/clplan/steps/internal/syntax"
)

const launchCall = "clEnqueueNDRangeKernel"

// The names of the bundled kernels.
const (
	writerName  = "write_data"
	checkerName = "check_data"
)

// bundledArgs are what kernel-write and kernel-read-verify share.
var bundledArgs = []syntax.Arg{
	{Name: "passes", Role: syntax.Count, Doc: "Go over the data this many times in one launch. Default: 1."},
	{Name: "launches", Role: syntax.Count, Doc: "Enqueue this many launches back to back; the sample is their mean. Default: 1."},
	{Name: "global", Role: syntax.Option, Doc: "The number of work-items. The kernel covers all the data with any number of them. Default: suited to the device."},
	{Name: "local", Role: syntax.Option, Doc: "The work-group's size. Default: suited to the device."},
	optionsArg,
}

// bundledLaunch is a launch of a kernel from package kernels, being put together.
type bundledLaunch struct {
	command.Launch
	at           command.Place
	unit, passes int64
	row          command.Row
	exact        bool
	// shared is set if the program takes its settings as an argument.
	shared  bool
	scratch []*command.Object
}

// The positions of some of the kernels' arguments. Only check_data has a nonce.
const (
	targetIndex = 0
	boxIndex    = 1
	nonceIndex  = 9
)

// inParts calls launch once, unless that would take a large copy of the data or more
// elements than the kernels can count. Then a step that waits goes through the place in parts.
func inParts(s *lower.Step, at command.Place, content shadow.Content, launch func(part command.Place, offset int64, split bool)) {
	const largestCopy = 64 << 20
	const partSize = 32 << 20
	unit := elementSize(at, content)
	mode, _, _ := describeData(at, unit, content)
	tooManyElements := at.Size()/unit >= math.MaxUint32
	largeCopy := mode == uploaded && at.Size() > largestCopy
	canSplit := s.Awaited && !s.InOverlap()
	needsParts := tooManyElements || largeCopy && canSplit
	switch {
	case !needsParts || s.ExpectedToFail():
		launch(at, 0, false)
	case !canSplit:
		s.RefuseStep("the bundled kernels count in 32 bits, and this is %d elements of %d bytes; a step that waits can go in parts", at.Size()/unit, unit)
	default:
		s.Origin.Bytes = at.Size()
		for offset, part := range at.Bands(partSize) {
			launch(part, offset, true)
			if s.Failed() {
				return
			}
			s.EmitReady()
		}
	}
}

// newBundledLaunch prepares the named kernel to write or expect content at a place. The program may have some macros already.
func newBundledLaunch(s *lower.Step, name string, at command.Place, split bool, content shadow.Content, program *kernels.Program) *bundledLaunch {
	const maxPasses = 100_000
	const maxLaunches = 10_000
	b := &bundledLaunch{at: at, unit: elementSize(at, content), passes: s.Int(s.Arg("passes"), 1, 1, maxPasses)}
	b.Bundled = true
	b.Times = s.Int(s.Arg("launches"), 1, 1, maxLaunches)
	b.row = command.Row{Call: launchCall, Bytes: at.Size() * b.passes}
	b.Kernel = command.Kernel{Name: name, Options: readOptions(s)}
	requireCompiler(s)
	mode, rows, first := describeData(at, b.unit, content)
	b.shared = sharesProgram(s, b, mode)
	batch := shapeLaunch(s, b)
	if at.Object.HasPixels() {
		describeImage(s, program, at.Object, b.Kernel.Options, name == writerName)
	} else {
		program.Define("UNIT", b.unit)
	}
	if s.Failed() {
		return b
	}
	program.Define("BATCH", batch)
	if checksInStrips(s, b) {
		program.Define("STRIPS")
	}
	if b.exact {
		program.Define("EXACT")
	}
	if mode == computed && at.Region[1] > 1 && rows.Stride%data.BlockSize == 0 && at.Size() >= leastSpecialised {
		program.Define("WHOLE_BLOCKS")
	}
	var second command.Arg
	switch mode {
	case repeating:
		mode = uploaded
		second.Object = scratchWith(s, b, content.Part(0, rows.Source.(*data.Repeated).Period()))
	case uploaded:
		b.row.NoRate = "the kernel also reads a second copy of the data"
		second.Object = scratchWith(s, b, content)
	}
	pattern, _ := rows.Source.(data.Pattern)
	program.Set("SOURCE", uint32(mode))
	program.Set("SPECIAL_VALUE_MASK", uint32(pattern.SpecialValueMask))
	b.Kernel.Source = program.Source(at.Object.HasPixels(), b.shared)
	b.Args = []command.Arg{{Object: at.Object}, b.box(), first, second,
		words(at.Origin[2], at.Region[2], rows.SliceStride/data.BlockSize, rows.SliceStride%data.BlockSize), words(b.passes), words(0),
		{Value: program.Settings()}}
	if !expectsFailedBuild(s) {
		s.Prepare(command.Build{Kernel: b.Kernel})
	}
	switch {
	case split:
		b.row.NoRate = "the kernel goes in parts, so as not to need a second copy of all the data"
	case b.row.NoRate != "":
	case b.shared:
		b.row.NoRate = "a small launch takes a slower kernel that serves many formats, unless the plan has a warm-up"
	case b.passes*b.Times > 1:
		b.row.Caveat = "repeated passes or launches can be served from a cache"
	case !at.Object.HasPixels() && b.unit < 16:
		b.row.Caveat = "the kernel goes in narrow steps, since the bytes are not aligned to 16"
	}
	return b
}

// expectsFailedBuild reports whether the status that the step expects may be the build's. The launch then does the building.
func expectsFailedBuild(s *lower.Step) bool {
	const buildProgramFailure = -11
	const invalidBuildOptions = -43
	return s.ExpectsStatus() && (slices.Contains(s.ExpectedCodes, buildProgramFailure) || slices.Contains(s.ExpectedCodes, invalidBuildOptions))
}

// words is an argument made of 32-bit numbers.
func words(values ...int64) command.Arg {
	var encoded []byte
	for _, v := range values {
		encoded = binary.LittleEndian.AppendUint32(encoded, uint32(v))
	}
	return command.Arg{Value: encoded}
}

// box is the argument that tells the kernel which part of the object to cover.
func (b *bundledLaunch) box() command.Arg {
	if b.at.Object.HasPixels() {
		return words(b.at.Origin[0], b.at.Origin[1], b.at.Region[0], b.at.Region[1])
	}
	first := b.at.Origin[0] / b.unit
	return words(first, first>>32, b.at.Size()/b.unit, 1)
}

// elementSize is a pixel's size, or for a buffer the widest that its place and its data are aligned to.
func elementSize(at command.Place, content shadow.Content) int64 {
	if at.Object.HasPixels() {
		return at.Object.Unit()
	}
	alignment := at.Origin[0] | at.Size() | 16
	if len(content) == 1 {
		alignment |= content[0].Position
	}
	unit := alignment & -alignment
	for !at.AlignedTo(unit) {
		unit /= 2
	}
	return unit
}

// dataMode is how a kernel gets its data.
type dataMode uint32

// These are the values of SOURCE in kernels/common.cl, except repeating, which uploads one period.
const (
	computed dataMode = iota
	constant
	uploaded
	repeating
)

// describeData lets the kernel compute the content if it can. arg is the kernel's `data`.
func describeData(at command.Place, unit int64, content shadow.Content) (mode dataMode, rows shadow.Strided, arg command.Arg) {
	rows, strided := content.AsRows(at.Span())
	strides := rows.Stride | rows.SliceStride
	switch source := rows.Source.(type) {
	case data.Pattern:
		if strided && (rows.Position|strides)%unit == 0 {
			arg = words(int64(source.Key)+rows.Position/data.BlockSize, rows.Position%data.BlockSize, rows.Stride/data.BlockSize, rows.Stride%data.BlockSize)
			arg.Pattern = &source
			return computed, rows, arg
		}
	case *data.Repeated:
		period := source.Period()
		if strided && unit%period == 0 && strides%period == 0 {
			element := make([]byte, 16)
			source.Fill(element[:unit], rows.Position)
			return constant, rows, command.Arg{Value: element}
		}
		if len(content) == 1 && period&(period-1) == 0 && period > unit && period <= min(at.Size(), data.BlockSize) {
			return repeating, rows, words(period/unit-1, 0, 0, 0)
		}
	}
	return uploaded, shadow.Strided{}, words(math.MaxUint32, 0, 0, 0)
}

// scratchWith prepares a buffer that lasts as long as the launch.
func scratchWith(s *lower.Step, b *bundledLaunch, content shadow.Content) *command.Object {
	requireRoom(s, &command.Object{Name: "a copy of the data", Extent: [3]int64{content.Size(), 1, 1}})
	buffer := s.PrepareScratch(command.Scratch(command.Buffer, content.Size()))
	s.Prepare(command.Store{To: buffer.Whole(), Data: content, Queue: s.PrivateQueue()})
	b.scratch = append(b.scratch, buffer)
	b.Reads = append(b.Reads, buffer.Whole())
	return buffer
}

// launchBundled submits the launch, and returns its row.
func launchBundled(s *lower.Step, b *bundledLaunch) command.Row {
	if expectsFailedBuild(s) {
		b.row.Caveat = "its first sample may include the driver's last stage of compiling"
	} else {
		launchOverNoData(s, b)
	}
	b.Op = s.NewOp(false)
	return s.Submit(b.row, b.Op, b.Launch)
}

// kernelPlace reads a place for a bundled kernel. It must be in bounds even if the step expects an error,
// since no driver checks that. barred is the flag that forbids the kernel's access.
func kernelPlace(s *lower.Step, key string, barred device.MemFlags, access string) command.Place {
	at := s.Place(key, onDevice...)
	s.RefuseInvalidCall()
	if s.Failed() || !at.Object.Flags.Any(barred) {
		return at
	}
	refuse := s.Refuse
	if at.Object.Kind == command.Image {
		refuse = s.RefuseUnlessExpected
	}
	refuse(s.Arg(key), "%s is %s, so a kernel may not %s it", at.Object.Name, barred, access)
	return at
}

func releaseScratch(s *lower.Step, b *bundledLaunch) {
	for _, buffer := range b.scratch {
		s.ReleaseWhenIdle(buffer)
	}
}
