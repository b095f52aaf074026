package steps

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/clplan/clplan/kernels"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/shadow"
)

const launchCall = "clEnqueueNDRangeKernel"

// bundledArgs are what kernel-write and kernel-read-verify share.
var bundledArgs = []arg{
	{name: "passes", doc: "Go over the data this many times in one launch. Default: 1."},
	{name: "launches", doc: "Enqueue this many launches back to back; the sample is their mean. Default: 1."},
	{name: "global", doc: "The number of work-items. Any number covers the data. Default: suited to the device."},
	{name: "local", doc: "The work-group's size. Default: suited to the device."},
	optionsArg,
}

// bundledLaunch is a launch of a kernel from package kernels, being put together.
type bundledLaunch struct {
	command.Launch
	at           command.Place
	unit, passes int64
	row          command.Row
	scratch      []*command.Object
}

// The positions of some of the kernels' arguments. Only check_data has a nonce.
const targetIndex, boxIndex, nonceIndex = 0, 1, 7

// newBundledLaunch prepares the named kernel to write or expect content at a place.
func (s *step) newBundledLaunch(name string, at command.Place, content shadow.Content) *bundledLaunch {
	const maxPasses, maxLaunches = 100_000, 10_000
	b := &bundledLaunch{at: at, unit: elementSize(at, content), passes: s.count(s.arg("passes"), 1, 1, maxPasses)}
	b.Bundled, b.Times = true, s.count(s.arg("launches"), 1, 1, maxLaunches)
	b.row = command.Row{Call: launchCall, Bytes: at.Size() * b.passes}
	b.Kernel = command.Kernel{Name: name, Options: s.options()}
	s.requireCompiler()
	defines := s.formatDefines(at.Object)
	if at.Size()/b.unit >= math.MaxUint32 {
		s.refuseStep("the bundled kernels count in 32 bits, and this is %d elements of %d bytes", at.Size()/b.unit, b.unit)
	}
	batch := s.shapeLaunch(b)
	if s.failed {
		return b
	}
	mode, dataArgs := s.describeData(b, content)
	target := "buffer"
	if at.Object.HasPixels() {
		target = "image"
	}
	source, err := kernels.Source(target)
	s.ok(err)
	b.Kernel.Source = fmt.Sprintf("#define UNIT %d\n#define BATCH %d\n#define %s\n%s%s", b.unit, batch, mode, defines, source)
	b.Args = slices.Concat([]command.Arg{{Object: at.Object}, b.box()}, dataArgs, []command.Arg{words(b.passes), words(0)})
	s.prepare(command.Build{Kernel: b.Kernel})
	switch {
	case b.row.NoRate != "":
	case b.passes*b.Times > 1:
		b.row.Caveat = "repeated passes or launches can be served from a cache"
	case !at.Object.HasPixels() && b.unit < 16:
		b.row.Caveat = "the kernel goes in narrow steps, since the bytes are not aligned to 16"
	}
	return b
}

func words(values ...int64) command.Arg {
	var encoded []byte
	for _, v := range values {
		encoded = binary.LittleEndian.AppendUint32(encoded, uint32(v))
	}
	return command.Arg{Value: encoded}
}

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

// describeData lets the kernel compute the content if it can, and otherwise uploads it.
func (s *step) describeData(b *bundledLaunch, content shadow.Content) (mode string, args []command.Arg) {
	rows, strided := content.AsRows(b.at.Span().Width)
	if b.at.Region[1] == 1 {
		rows.Stride = 0
	}
	switch source := rows.Source.(type) {
	case data.Pattern:
		if strided && (rows.Position|rows.Stride)%b.unit == 0 {
			return "PATTERN", []command.Arg{words(int64(source.Key)+rows.Position/data.BlockSize, rows.Position%data.BlockSize,
				rows.Stride/data.BlockSize, rows.Stride%data.BlockSize), {}}
		}
	case *data.Repeated:
		if strided && b.unit%source.Period() == 0 && rows.Stride%source.Period() == 0 {
			element := make([]byte, 16)
			source.Fill(element[:b.unit], rows.Position)
			return "CONSTANT", []command.Arg{{Value: element}, {}}
		}
	}
	b.row.NoRate = "the kernel also reads a second copy of the data"
	return "UPLOADED", []command.Arg{words(0, 0, 0, 0), {Object: s.scratchWith(b, content)}}
}

// scratchWith prepares a buffer that lasts as long as the launch.
func (s *step) scratchWith(b *bundledLaunch, content shadow.Content) *command.Object {
	s.requireRoom(&command.Object{Name: "a copy of the data", Extent: [3]int64{content.Size(), 1, 1}})
	buffer := s.scratch(command.Buffer, content.Size())
	s.prepare(command.Store{To: buffer.Whole(), Data: content, Queue: s.privateQueue()})
	b.scratch, b.Reads = append(b.scratch, buffer), append(b.Reads, buffer.Whole())
	return buffer
}

// components say where each order's stored channels appear to a kernel.
var components = map[string]string{
	"R": "c.x, 0, 0, ONE", "A": "0, 0, 0, c.x", "RG": "c.xy, 0, ONE", "RA": "c.x, 0, 0, c.y",
	"RGBA": "c", "BGRA": "c.zyxw", "ARGB": "c.yzwx", "ABGR": "c.wzyx",
}

func (s *step) formatDefines(object *command.Object) string {
	if !object.HasPixels() {
		return ""
	}
	family, _, _ := strings.Cut(object.Format.Type, "_")
	class, exact := map[string]string{"UNSIGNED": "UNSIGNED", "SIGNED": "SIGNED", "UNORM": "NORMALIZED"}[family]
	if !exact {
		s.refuseStep("the bundled kernels take integer and UNORM images, and %s is %s", object.Name, object.Format)
	}
	return fmt.Sprintf("#define %s\n#define CHANNEL_BITS %d\n#define RGBA(c) (uint4)(%s)\n", class, 8*object.Format.ChannelSize(), components[object.Format.Order])
}

// launchBundled submits the launch, and returns its row.
func (s *step) launchBundled(b *bundledLaunch) command.Row {
	s.prime(b)
	b.Op = s.newOp()
	return s.submit(b.row, b.Op, b.Launch)
}

func (s *step) releaseScratch(b *bundledLaunch) {
	for _, buffer := range b.scratch {
		s.release(buffer)
	}
}
