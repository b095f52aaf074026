package verbs

import (
	"cmp"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
)

// readPitch reads a row pitch, or [row, slice], in bytes.
func readPitch(s *lower.Step, v plan.Value) (pitch [2]int64) {
	const maxPitch = 1 << 40
	if len(v.Items()) > len(pitch) {
		s.Refuse(v, "expected a row pitch, or [row, slice]")
		return pitch
	}
	for i, item := range v.Items() {
		pitch[i] = s.Int(item, 0, 0, maxPitch)
	}
	return pitch
}

// readRectangle reads the step's region, in bytes, in an object that has no pixels.
func readRectangle(s *lower.Step, object *command.Object, origin, offset, pitch plan.Value) command.Place {
	region := s.Arg("region")
	if object.Kind == command.SVM {
		s.Refuse(region, "%s is SVM, which has no rectangular calls; give offset and size", object.Name)
	}
	s.RefuseUnused("size", false, "region gives the extent")
	at := command.Place{Object: object, Box: device.Box{
		Rect: true, Pitch: readPitch(s, pitch), Origin: s.VectorUpTo(origin, [3]int64{}, 0, lower.MaxBytes),
		Region: s.CheckedExtent(region, s.VectorUpTo(region, [3]int64{1, 1, 1}, s.LeastExtent(), lower.MaxBytes)),
	}}
	at.Origin[0] += s.Int(offset, 0, 0, lower.MaxBytes)
	judgePitch(s, pitch, at, true)
	s.RequireInside(at)
	return at
}

// placeOrRectangle is Step.Place, for the verbs that also take a rectangle of bytes. pitchKey gives a buffer's pitch.
func placeOrRectangle(s *lower.Step, key, pitchKey string) command.Place {
	object := s.Object(s.Arg(key))
	if object == nil {
		return command.Place{}
	}
	pitch := s.Arg(pitchKey)
	if object.OnHost() {
		pitch = s.FirstOf(pitchKey, "pitch")
	}
	if !object.HasPixels() && s.Has("region") {
		return readRectangle(s, object, s.Arg("origin"), s.Arg("offset"), pitch)
	}
	if !pitch.IsNull() {
		s.Refuse(pitch, "%s has a pitch of its own only with a region in bytes", object.Name)
	}
	return s.Place(key)
}

// judgePitch applies the rules for pitches to a place without pixels. If whole is set, a slice must be a whole number of rows.
func judgePitch(s *lower.Step, v plan.Value, at command.Place, whole bool) {
	row := cmp.Or(at.Pitch[0], at.Region[0])
	rows := at.Region[1]
	if at.Layered {
		rows = 1
	}
	slice := at.Pitch[1]
	switch {
	case s.Failed() || at.Size() == 0:
	case row < at.Region[0]:
		s.RefuseAs(command.BadPitch, v, "the row pitch, %d, is less than a row's %d bytes", row, at.Region[0])
	case slice != 0 && slice/row < rows:
		s.RefuseAs(command.BadSlicePitch, v, "the slice pitch, %d, is less than %d rows of %d bytes", slice, rows, row)
	case whole && slice%row != 0:
		s.RefuseAs(command.BadSlicePitch, v, "the slice pitch, %d, must be a multiple of the row pitch, %d", slice, row)
	}
}

// layOutLike returns the part of memory that holds the rows of like, at the pitch that v gives.
func layOutLike(s *lower.Step, like command.Place, memory *command.Object, offset int64, v plan.Value) command.Place {
	at := like.Shaped(memory, offset, readPitch(s, v))
	object := like.Object
	switch {
	case v.IsNull():
	case !object.HasPixels() && !like.Rect:
		s.Refuse(v, "pitch does not apply: there are no rows without a region")
	case !object.HasPixels():
		judgePitch(s, v, at, true)
	case at.Pitch[0]%object.Unit() != 0 || at.Pitch[1]%object.Unit() != 0:
		s.RefuseUnlessExpected(v, "pitches must be multiples of the pixel size, %d bytes", object.Unit())
	case at.Pitch[1] != 0 && object.Type.Dimensions() < 3 && !object.HasLayers():
		s.RefuseUnlessExpected(v, "a %s image takes no slice pitch", object.Type)
	default:
		judgePitch(s, v, at, false)
	}
	return at
}

// prepareStaging prepares clplan's own memory for a read or a write of a place, at the step's pitch.
func prepareStaging(s *lower.Step, like command.Place) command.Place {
	memory := command.Scratch(command.Host, lower.MaxBytes)
	at := layOutLike(s, like, memory, 0, s.Arg("pitch"))
	s.RequireInside(at)
	if s.Failed() {
		return at
	}
	memory.Extent[0] = 1
	memory.Untouched = s.ExpectedToFail()
	if at.Size() > 0 {
		span := at.Span()
		memory.Extent[0] = max(span.End(), span.Slices*span.SlicePitch)
	}
	if s.Has("pitch") {
		memory.Name = "the memory between the rows of " + like.Object.Name
	}
	s.PrepareScratch(memory)
	return at
}

// gaps are the parts of a staging object that lie after each row and after each slice.
func gaps(at command.Place) (between []command.Place) {
	span := at.Span()
	for _, gap := range []device.Box{
		{Origin: [3]int64{span.Width}, Region: [3]int64{span.Pitch - span.Width, span.Rows, span.Slices}, Pitch: [2]int64{span.Pitch, span.SlicePitch}},
		{Origin: [3]int64{span.Rows * span.Pitch}, Region: [3]int64{span.SlicePitch - span.Rows*span.Pitch, span.Slices, 1}, Pitch: [2]int64{span.SlicePitch}},
	} {
		if gap.Region[0] > 0 {
			between = append(between, command.Place{Object: at.Object, Box: gap})
		}
	}
	return between
}
