package lower

import (
	"cmp"
	"fmt"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// MaxBytes is far above any object, and keeps sums of sizes from overflowing.
const MaxBytes = 1 << 48

// WhereArgs pick part of an object.
var WhereArgs = []syntax.Arg{
	{Name: "origin", Role: syntax.Origin, Doc: "For an image or a mapping of one: the first pixel, with a number for each dimension. An array's layer comes last. Default: zeros."},
	{Name: "region", Role: syntax.Region, Doc: "For an image or a mapping of one: the extent in pixels. Default: the rest."},
	{Name: "offset", Role: syntax.Offset, Doc: "For other objects: the first byte. Default: 0."},
	{Name: "size", Role: syntax.Size, Doc: "For other objects: the number of bytes. Default: the rest."},
}

// Place reads the object that key names, and which part of it. Its Object is nil after a mistake.
func (s *Step) Place(key string, kinds ...command.Kind) command.Place {
	object := s.Object(s.Arg(key), kinds...)
	if object == nil {
		return command.Place{}
	}
	start := "offset"
	extent := "size"
	foreign := []string{"origin", "region"}
	if object.HasPixels() {
		start = "origin"
		extent = "region"
		foreign = []string{"offset", "size"}
	}
	for _, wrong := range foreign {
		if s.Has(wrong) {
			s.Refuse(s.Arg(wrong), "%s is %s, which takes %s and %s, not %s", object.Name, object.Kind, start, extent, wrong)
		}
	}
	at := s.RestFrom(object, s.Arg(start))
	at.Region = s.Extent(object, s.Arg(extent), at.Region)
	s.RequireInside(at)
	if s.failed {
		return command.Place{}
	}
	return at
}

// RestFrom is the place that runs from start to the end of the object.
func (s *Step) RestFrom(object *command.Object, start plan.Value) command.Place {
	at := object.Whole()
	at.Origin = s.coordinates(object, start, at.Origin, 0)
	for axis := range at.Region {
		at.Region[axis] -= at.Origin[axis]
		if at.Region[axis] < 1 {
			s.outOfBounds(object, "the start %s lies outside %s, which has %s", start, object.Name, DescribeSize(object))
			at.Region[axis] = 1
		}
	}
	return at
}

// LeastExtent is 1, or 0 in a step that expects a status.
func (s *Step) LeastExtent() int64 {
	if s.ExpectsStatus() {
		return 0
	}
	return 1
}

// Extent reads a size in pixels or bytes, as the object counts.
func (s *Step) Extent(object *command.Object, v plan.Value, otherwise [3]int64) [3]int64 {
	return s.CheckedExtent(v, s.coordinates(object, v, otherwise, s.LeastExtent()))
}

// CheckedExtent refuses an extent that is empty, or so large that its product could overflow.
func (s *Step) CheckedExtent(v plan.Value, extent [3]int64) [3]int64 {
	product := float64(extent[0]) * float64(extent[1]) * float64(extent[2])
	switch {
	case product == 0:
		s.RefuseAs(command.EmptyExtent, v, "no extent may be 0")
	case product > MaxBytes:
		s.Refuse(v, "%s is too large", v)
		return [3]int64{1, 1, 1}
	}
	return extent
}

// coordinates reads pixels or bytes, as the object counts.
func (s *Step) coordinates(object *command.Object, v plan.Value, otherwise [3]int64, least int64) [3]int64 {
	if !object.HasPixels() {
		otherwise[0] = s.Int(v, otherwise[0], least, MaxBytes)
		return otherwise
	}
	if !v.IsNull() && len(v.Items()) < min(object.Type.Dimensions(), 2) {
		s.Refuse(v, "expected a list of %d numbers such as %s, found %s",
			object.Type.Dimensions(), [...]string{2: "[16, 8]", 3: "[16, 8, 4]"}[max(object.Type.Dimensions(), 2)], v)
		return otherwise
	}
	return s.Vector(v, otherwise, least)
}

// outOfBounds refuses a place outside its object. Only for an image or a buffer can a step expect an error instead.
func (s *Step) outOfBounds(object *command.Object, format string, args ...any) {
	if object.OnHost() || object.Kind == command.SVM {
		s.RefuseStep(format, args...)
	} else if !s.failed {
		s.RefuseAs(command.OutOfBounds, plan.Value{}, format, args...)
	}
}

// RequireInside refuses a place that runs past the end of its object.
func (s *Step) RequireInside(at command.Place) {
	if s.failed || at.Size() == 0 {
		return
	}
	object := at.Object
	if !object.HasPixels() {
		row := cmp.Or(at.Pitch[0], at.Region[0])
		reach := float64(at.Origin[2]+at.Region[2]) * (float64(at.Pitch[1]) + float64(row)*float64(at.Origin[1]+at.Region[1]))
		if reach > 16*MaxBytes {
			s.RefuseStep("this region reaches far past the end of %s", object.Name)
		} else if span := at.Span(); span.End() > object.Size() {
			s.outOfBounds(object, "%d bytes from %s would run past the end of %s, which has %s", span.End()-span.Offset, at.Locate(0), object.Name, DescribeSize(object))
		}
		return
	}
	for axis := range at.Region {
		if at.Origin[axis]+at.Region[axis] > object.Extent[axis] {
			s.outOfBounds(object, "%s from %s would run past the end of %s, which has %s", DescribeExtent(object, at.Region), at.Locate(0), object.Name, DescribeSize(object))
			return
		}
	}
}

// DescribeSize puts an object's size into words, as in "8 x 4 pixels".
func DescribeSize(object *command.Object) string { return DescribeExtent(object, object.Extent) }

// DescribeExtent puts the size of a part of an object into words.
func DescribeExtent(object *command.Object, region [3]int64) string {
	switch {
	case !object.HasPixels():
		return fmt.Sprintf("%d bytes", region[0])
	case region[2] > 1 || object.Type.Dimensions() == 3:
		return fmt.Sprintf("%d x %d x %d pixels", region[0], region[1], region[2])
	case region[1] > 1 || object.Type.Dimensions() == 2:
		return fmt.Sprintf("%d x %d pixels", region[0], region[1])
	}
	return fmt.Sprintf("%d pixels", region[0])
}
