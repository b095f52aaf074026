package steps

import (
	"fmt"
	"slices"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
)

// maxBytes is far above any object, and keeps sums of sizes from overflowing.
const maxBytes = 1 << 48

// whereArgs pick part of an object.
var whereArgs = []arg{
	{name: "origin", doc: "For an image or a mapping of one: the first pixel, `[x, y]`. Default: `[0, 0]`."},
	{name: "region", doc: "For an image or a mapping of one: `[width, height]` in pixels. Default: the rest."},
	{name: "offset", doc: "Otherwise: the first byte. Default: 0."},
	{name: "size", doc: "Otherwise: the number of bytes. Default: the rest."},
}

// withWhere is the argument that names an object, then whereArgs, then more.
func withWhere(key, doc string, more ...arg) []arg {
	return slices.Concat([]arg{{name: key, doc: doc, required: true}}, whereArgs, more)
}

// place reads the object that key names, and which part of it. Its Object is nil after a mistake.
func (s *step) place(key string, kinds ...command.Kind) command.Place {
	object := s.object(s.arg(key), kinds...)
	if object == nil {
		return command.Place{}
	}
	start, extent, foreign := "offset", "size", []string{"origin", "region"}
	if object.HasPixels() {
		start, extent, foreign = "origin", "region", []string{"offset", "size"}
	}
	for _, wrong := range foreign {
		if s.has(wrong) {
			s.refuse(s.arg(wrong), "%s is %s, which takes %s and %s, not %s", object.Name, object.Kind, start, extent, wrong)
		}
	}
	at := s.restFrom(object, s.arg(start))
	at.Region = s.coordinates(object, s.arg(extent), at.Region, 1)
	if s.keepInside(at); s.failed {
		return command.Place{}
	}
	return at
}

// restFrom is the place that runs from start to the end of the object.
func (s *step) restFrom(object *command.Object, start plan.Value) command.Place {
	at := object.Whole()
	at.Origin = s.coordinates(object, start, at.Origin, 0)
	for axis := range at.Region {
		if at.Region[axis] -= at.Origin[axis]; at.Region[axis] < 1 {
			s.refuseStep("the start %s lies outside %s, which has %s", start, object.Name, extentOf(object))
			return object.Whole()
		}
	}
	return at
}

// coordinates reads pixels or bytes, as the object counts.
func (s *step) coordinates(object *command.Object, v plan.Value, otherwise [3]int64, least int64) [3]int64 {
	if !object.HasPixels() {
		otherwise[0] = s.count(v, otherwise[0], least, maxBytes)
		return otherwise
	}
	if !v.IsNull() && len(v.Items()) < 2 {
		s.refuse(v, "expected a list of two numbers such as [16, 8], found %s", v)
		return otherwise
	}
	return s.vector(v, otherwise, least)
}

func (s *step) keepInside(at command.Place) {
	for axis := range at.Region {
		if !s.failed && at.Origin[axis]+at.Region[axis] > at.Object.Extent[axis] {
			s.refuseStep("%s from %s would run past the end of %s, which has %s",
				amount(at.Object, at.Region), at.Locate(0), at.Object.Name, extentOf(at.Object))
		}
	}
}

func extentOf(object *command.Object) string { return amount(object, object.Extent) }

func amount(object *command.Object, region [3]int64) string {
	switch {
	case !object.HasPixels():
		return fmt.Sprintf("%d bytes", region[0])
	case region[2] > 1:
		return fmt.Sprintf("%d x %d x %d pixels", region[0], region[1], region[2])
	}
	return fmt.Sprintf("%d x %d pixels", region[0], region[1])
}
