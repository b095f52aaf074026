package steps

import (
	"slices"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
)

var copyVerb = verb{
	name: "copy",
	summary: "The one call that fits the two objects: `clEnqueueCopy*`, `clEnqueueRead*` or `clEnqueueWrite*` with host memory, `clEnqueueSVMMemcpy`, " +
		"or a copy by the CPU. A `region` with pixels on neither side means the `*Rect` call, in bytes. It checks nothing.",
	args: []arg{
		{name: "from", doc: "The source.", required: true},
		{name: "to", doc: "The destination.", required: true},
		{name: "origin", doc: "The start, on each side that is an image, or in a `*Rect` call a buffer."},
		{name: "region", doc: "The extent. Default, if a side has pixels: the rest, of the smaller side."},
		{name: "offset", doc: "The first byte, on each side that is a buffer or SVM."},
		{name: "size", doc: "The number of bytes, if there is no region. Default: the rest, of the smaller side."},
		{name: "pitch", doc: "A row pitch or `[row, slice]` in bytes, for host memory beside an image, and both sides of a `*Rect` call. Default: tightly packed."},
		{name: "from-origin", doc: "The source's `origin`. It also moves a mapping of an image, and host memory in a `*Rect` call."},
		{name: "to-origin", doc: "The destination's, likewise."},
		{name: "from-offset", doc: "The source's `offset`. It also moves host memory."},
		{name: "to-offset", doc: "The destination's, likewise."},
		{name: "from-pitch", doc: "The source's `pitch`."},
		{name: "to-pitch", doc: "The destination's."},
	},
	lower: func(s *step) {
		source, target := s.object(s.arg("from")), s.object(s.arg("to"))
		if s.failed {
			return
		}
		either := func(kinds ...command.Kind) bool {
			return slices.Contains(kinds, source.Kind) || slices.Contains(kinds, target.Kind)
		}
		pixels := source.HasPixels() || target.HasPixels()
		if either(command.SVM) && (pixels || either(command.Buffer)) {
			s.refuseStep("OpenCL copies SVM only to and from SVM and host memory")
			return
		}
		rect := !pixels && s.has("region")
		s.refuseUnused("origin", either(command.Image) || rect && either(command.Buffer), "neither side is an image, or a buffer with a region")
		s.refuseUnused("offset", either(command.Buffer, command.SVM), "neither side is a buffer; from-offset and to-offset move host memory")
		var from, to command.Place
		if rect {
			from, to = s.rectangularSide("from", source), s.rectangularSide("to", target)
		} else {
			from, to = s.matchedSides(source, target)
		}
		if s.ProveWrites {
			s.proveWrite(to, s.content(from))
		}
		if !s.failed {
			s.transfer(from, to)
		}
	},
}

// sideArg is a side's own form of an argument, or else the plain one, which does not move host memory.
func (s *step) sideArg(prefix, key string, object *command.Object) plan.Value {
	if object.OnHost() && key != "pitch" {
		return s.arg(prefix + "-" + key)
	}
	return s.firstOf(prefix+"-"+key, key)
}

func (s *step) rectangularSide(prefix string, object *command.Object) command.Place {
	return s.rectangle(object, s.sideArg(prefix, "origin", object), s.sideArg(prefix, "offset", object), s.sideArg(prefix, "pitch", object))
}

// side is the rest of one side of a copy, from where it starts.
func (s *step) side(prefix string, object *command.Object) command.Place {
	key, foreign := "offset", "origin"
	if object.HasPixels() {
		key, foreign = foreign, key
	}
	s.refuseUnused(prefix+"-"+foreign, false, object.Name+" takes "+prefix+"-"+key)
	return s.restFrom(object, s.sideArg(prefix, key, object))
}

func (s *step) refuseUnused(key string, used bool, why string) {
	if s.has(key) && !used {
		s.refuse(s.arg(key), "%s does not apply: %s", key, why)
	}
}

// matchedSides gives both sides the same bytes. A side with pixels leads.
func (s *step) matchedSides(source, target *command.Object) (from, to command.Place) {
	from, to = s.side("from", source), s.side("to", target)
	lead, other, otherPrefix := &from, &to, "to"
	if !source.HasPixels() {
		lead, other, otherPrefix = &to, &from, "from"
	}
	pixels := lead.Object.HasPixels()
	s.refuseUnused("size", !pixels, "a side has pixels, so give region")
	alike := pixels == other.Object.HasPixels()
	for axis := 0; alike && axis < len(lead.Region); axis++ {
		lead.Region[axis] = min(lead.Region[axis], other.Region[axis])
	}
	lead.Region = s.extent(lead.Object, s.firstOf("region", "size"), lead.Region)
	// Between an image and a buffer, rows are tightly packed.
	pitched := !alike && (other.Object.OnHost() || lead.Object.OnHost())
	for _, key := range []string{"pitch", "from-pitch", "to-pitch"} {
		s.refuseUnused(key, pitched && (key == "pitch" || key == otherPrefix+"-pitch"), "only host memory beside an image has one, or a side of a *Rect call")
	}
	switch s.keepInside(*lead); {
	case alike:
		other.Region = lead.Region
	case pitched:
		*other = s.laidOut(*lead, other.Object, other.Origin[0], s.sideArg(otherPrefix, "pitch", other.Object))
		if !other.Object.OnHost() {
			span := other.Span()
			other.Rect, other.Layered, other.Pitch = span.Lines() > 1, false, [2]int64{span.Pitch, span.SlicePitch}
			s.judgePitch(s.sideArg(otherPrefix, "pitch", other.Object), *other, true)
		}
	default:
		other.Region[0] = lead.Size()
	}
	s.keepInside(*other)
	return from, to
}

// transfer emits a copy between any two places, and returns its row.
func (s *step) transfer(from, to command.Place) command.Row {
	t := command.Transfer{From: from, To: to}
	row := command.Row{Call: t.Call(), Bytes: from.Size()}
	if isInPlace(t) {
		row.NoRate = command.InPlace
	}
	if from.Object.OnHost() && to.Object.OnHost() {
		s.emit(row, t)
		return row
	}
	for _, pair := range [][2]command.Place{{from, to}, {to, from}} {
		if host, image := pair[0], pair[1].Object; host.Object.OnHost() && !host.AlignedTo(image.Unit()) {
			s.refuseStep("host memory for %s must start at a multiple of its pixel size, %d bytes", image.Name, image.Unit())
		}
	}
	t.Op = s.newOp(t.CanBlock())
	return s.submit(row, t.Op, t)
}
