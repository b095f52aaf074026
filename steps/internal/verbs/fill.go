package verbs

import (
	"bytes"
	"math/bits"

	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/pixel"
	"github.com/clplan/clplan/steps/internal/shadow"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var fill = lower.Verb{
	Verb: syntax.Verb{
		Name:    "fill",
		Summary: "`clEnqueueFill*`, or `clEnqueueSVMMemFill`.",
		Args: withWhere("to", syntax.Writes, "The image, buffer or SVM.",
			dataArgWith("The value to repeat. For an image, one pixel as it is to be stored. Otherwise 1, 2, 4 and so on up to 128 bytes. `pattern`, the default, and `random` pick one new value each time.")),
	},
	Lower: lowerFill,
}

func lowerFill(s *lower.Step) {
	to := s.Place("to", onDevice...)
	if s.Failed() {
		return
	}
	value := fillValue(s, to)
	if s.Failed() {
		return
	}
	f := command.Fill{To: to, Value: value, Data: to.Object.Format.AllowChanges(shadow.Of(data.Repeat(value), to.Size()), true)}
	if size := int64(len(value)); to.Object.HasPixels() {
		var stored pixel.Pixel
		data.Repeat(value).Fill(stored[:to.Object.Unit()], 0)
		f.Value = to.Object.Format.Colour(&stored)
		if to.Object.Unit()%size != 0 {
			s.Refuse(s.Arg("data"), "an image is filled with one pixel of %d bytes, and this is %d", to.Object.Unit(), size)
		}
	} else if size > 128 || bits.OnesCount(uint(size)) != 1 {
		s.RefuseAs(command.BadFillValue, s.Arg("data"), "a fill repeats 1, 2, 4, 8, 16, 32, 64 or 128 bytes, and this is %d; write takes any data", size)
	} else if (to.Origin[0]|to.Size())%size != 0 {
		s.RefuseAs(command.BadFillValue, s.Arg("data"), "offset and size must be multiples of the %d bytes that are repeated", size)
	}
	proveWrite(s, to, f.Data)
	f.Op = s.NewOp(false)
	s.Submit(command.Row{Call: f.Call(), Bytes: to.Size()}, f.Op, f)
}

// fillValue is the bytes that a fill repeats.
func fillValue(s *lower.Step, to command.Place) []byte {
	const longest = 256 // twice what is valid, for a step that expects an error
	v := s.Arg("data")
	widened := to
	if !v.Field("ramp").IsNull() || !v.Field("file").IsNull() || !v.Field("pointers").IsNull() {
		s.Refuse(v, "a fill repeats one value; write takes any data")
	}
	widened.Region = [3]int64{longest, 1, 1}
	size := to.Object.Unit()
	if alignment := to.Origin[0] | to.Size() | 16; !to.Object.HasPixels() {
		size = alignment & -alignment
	}
	var value []byte
	switch source := s.DataSource(v, widened).(type) {
	case data.Pattern:
		value = make([]byte, size)
		old := s.Content(to)
		there := make([]byte, size)
		old.Fill(there, 0)
		source.Fill(value, 0)
		for bytes.Equal(value, there) {
			s.FreshPattern().Fill(value, 0)
		}
	case *data.Repeated:
		value = make([]byte, min(source.Period(), longest))
		source.Fill(value, 0)
	case *data.Sequence:
		if !to.Object.HasPixels() {
			size = s.DataType(v, widened).Size()
		}
		value = make([]byte, size)
		source.Fill(value, 0)
	}
	return value
}
