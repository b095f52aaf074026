package verbs

import (
	"slices"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var copyVerb = lower.Verb{
	Verb: syntax.Verb{
		Name: "copy",
		Summary: "Copies with the call that fits the two objects: `clEnqueueCopy*`, `clEnqueueRead*` or `clEnqueueWrite*` with host memory, `clEnqueueSVMMemcpy`, " +
			"or a copy by the CPU. If neither side is an image or a mapping of one, a `region` selects the `*Rect` call, and is in bytes. It checks nothing.",
		Args: []syntax.Arg{
			{Name: "from", Role: syntax.Reads, Doc: "The source.", Required: true},
			{Name: "to", Role: syntax.Writes, Doc: "The destination.", Required: true},
			{Name: "origin", Role: syntax.Origin, Doc: "Where the copy starts in each side that is an image. In a `*Rect` call, it applies to each buffer."},
			{Name: "region", Role: syntax.Region, Doc: "The extent. Default, if a side is an image or a mapping of one: as much as fits both sides."},
			{Name: "offset", Role: syntax.Offset, Doc: "The first byte, on each side that is a buffer or SVM."},
			{Name: "size", Role: syntax.Size, Doc: "The number of bytes, if there is no region. Default: as many as fit both sides."},
			{Name: "pitch", Role: syntax.Pitch, Doc: "A row pitch or `[row, slice]` in bytes, of the host memory in a copy to or from an image, or of both sides of a `*Rect` call. Default: tightly packed."},
			{Name: "from-origin", Role: syntax.Origin, Doc: "`origin` for the source alone. Unlike `origin`, it also applies to a mapping of an image, and to host memory in a `*Rect` call."},
			{Name: "to-origin", Role: syntax.Origin, Doc: "The same, for the destination."},
			{Name: "from-offset", Role: syntax.Offset, Doc: "`offset` for the source alone. Unlike `offset`, it also applies to host memory."},
			{Name: "to-offset", Role: syntax.Offset, Doc: "The same, for the destination."},
			{Name: "from-pitch", Role: syntax.Pitch, Doc: "`pitch` for the source alone."},
			{Name: "to-pitch", Role: syntax.Pitch, Doc: "The same, for the destination."},
		},
	},
	Lower: lowerCopy,
}

func lowerCopy(s *lower.Step) {
	source := s.Object(s.Arg("from"))
	target := s.Object(s.Arg("to"))
	if s.Failed() {
		return
	}
	either := func(kinds ...command.Kind) bool {
		return slices.Contains(kinds, source.Kind) || slices.Contains(kinds, target.Kind)
	}
	pixels := source.HasPixels() || target.HasPixels()
	if either(command.SVM) && (pixels || either(command.Buffer)) {
		s.RefuseStep("OpenCL copies SVM only to and from SVM and host memory, and USM likewise")
		return
	}
	if source.Kind == target.Kind && source.IsUSM() != target.IsUSM() {
		s.RefuseStep("no call copies between SVM and USM; go through host memory")
		return
	}
	rect := !pixels && s.Has("region")
	s.RefuseUnused("origin", either(command.Image) || rect && either(command.Buffer), "neither side is an image, or a buffer with a region")
	s.RefuseUnused("offset", either(command.Buffer, command.SVM), "neither side is a buffer; from-offset and to-offset move host memory")
	var from, to command.Place
	if rect {
		from = rectangularSide(s, "from", source)
		to = rectangularSide(s, "to", target)
	} else {
		from, to = matchedSides(s, source, target)
	}
	if s.ProveWrites {
		proveWrite(s, to, s.Content(from))
	}
	if !s.Failed() {
		emitTransfer(s, from, to)
	}
}

// sideArg is a side's own form of an argument, or else the plain one, which does not move host memory.
func sideArg(s *lower.Step, prefix, key string, object *command.Object) plan.Value {
	if object.OnHost() && key != "pitch" {
		return s.Arg(prefix + "-" + key)
	}
	return s.FirstOf(prefix+"-"+key, key)
}

func rectangularSide(s *lower.Step, prefix string, object *command.Object) command.Place {
	return readRectangle(s, object, sideArg(s, prefix, "origin", object), sideArg(s, prefix, "offset", object), sideArg(s, prefix, "pitch", object))
}

// readSide reads the rest of one side of a copy, from where it starts.
func readSide(s *lower.Step, prefix string, object *command.Object) command.Place {
	key := "offset"
	foreign := "origin"
	if object.HasPixels() {
		key, foreign = foreign, key
	}
	s.RefuseUnused(prefix+"-"+foreign, false, object.Name+" takes "+prefix+"-"+key)
	return s.RestFrom(object, sideArg(s, prefix, key, object))
}

// matchedSides reads both sides so that they have equally many bytes. A side with pixels decides how many.
func matchedSides(s *lower.Step, source, target *command.Object) (from, to command.Place) {
	from = readSide(s, "from", source)
	to = readSide(s, "to", target)
	lead := &from
	other := &to
	otherPrefix := "to"
	if !source.HasPixels() {
		lead = &to
		other = &from
		otherPrefix = "from"
	}
	pixels := lead.Object.HasPixels()
	s.RefuseUnused("size", !pixels, "a side has pixels, so give region")
	alike := pixels == other.Object.HasPixels()
	for axis := 0; alike && axis < len(lead.Region); axis++ {
		lead.Region[axis] = min(lead.Region[axis], other.Region[axis])
	}
	lead.Region = s.Extent(lead.Object, s.FirstOf("region", "size"), lead.Region)
	// Between an image and a buffer, rows are tightly packed.
	pitched := !alike && (other.Object.OnHost() || lead.Object.OnHost())
	for _, key := range []string{"pitch", "from-pitch", "to-pitch"} {
		s.RefuseUnused(key, pitched && (key == "pitch" || key == otherPrefix+"-pitch"), "only host memory beside an image has one, or a side of a *Rect call")
	}
	s.RequireInside(*lead)
	switch {
	case alike:
		other.Region = lead.Region
	case pitched:
		*other = layOutLike(s, *lead, other.Object, other.Origin[0], sideArg(s, otherPrefix, "pitch", other.Object))
		if !other.Object.OnHost() {
			span := other.Span()
			other.Rect = span.Lines() > 1
			other.Layered = false
			other.Pitch = [2]int64{span.Pitch, span.SlicePitch}
			judgePitch(s, sideArg(s, otherPrefix, "pitch", other.Object), *other, true)
		}
	default:
		other.Region[0] = lead.Size()
	}
	s.RequireInside(*other)
	return from, to
}
