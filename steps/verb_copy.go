package steps

import (
	"github.com/clplan/clplan/steps/internal/command"
)

var copyVerb = verb{
	name:    "copy",
	summary: "The one call that fits the two objects: `clEnqueueCopy*`, `clEnqueueRead*` or `clEnqueueWrite*` with host memory, or a copy by the CPU. It checks nothing.",
	args: []arg{
		{name: "from", doc: "The source.", required: true},
		{name: "to", doc: "The destination.", required: true},
		{name: "origin", doc: "The first pixel, on each side that is an image."},
		{name: "region", doc: "`[width, height]`, if a side has pixels. Default: the rest, of the smaller side."},
		{name: "offset", doc: "The first byte, on each side that is a buffer."},
		{name: "size", doc: "The number of bytes, if no side has pixels. Default: the rest, of the smaller side."},
		{name: "from-origin", doc: "The source's first pixel. It also moves a mapping."},
		{name: "to-origin", doc: "The destination's first pixel. It also moves a mapping."},
		{name: "from-offset", doc: "The source's first byte. It also moves host memory."},
		{name: "to-offset", doc: "The destination's first byte. It also moves host memory."},
	},
	lower: func(s *step) {
		source, target := s.object(s.arg("from")), s.object(s.arg("to"))
		if s.failed {
			return
		}
		from, to := s.side("from", source), s.side("to", target)
		s.refuseUnused("origin", source.Kind == command.Image || target.Kind == command.Image, "neither side is an image")
		s.refuseUnused("offset", source.Kind == command.Buffer || target.Kind == command.Buffer, "neither side is a buffer; from-offset and to-offset move host memory")
		s.matchExtents(&from, &to)
		if s.keepInside(from); !s.failed {
			s.keepInside(to)
		}
		if s.ProveWrites {
			s.proveWrite(to, s.content(from))
		}
		if !s.failed {
			s.transfer(from, to)
		}
	},
}

// side is the rest of one side of a copy, from where it starts.
func (s *step) side(prefix string, object *command.Object) command.Place {
	key, foreign := "offset", "origin"
	if object.HasPixels() {
		key, foreign = foreign, key
	}
	s.refuseUnused(prefix+"-"+foreign, false, object.Name+" takes "+prefix+"-"+key)
	start := s.arg(prefix + "-" + key)
	if start.IsNull() && !object.OnHost() {
		start = s.arg(key)
	}
	return s.restFrom(object, start)
}

func (s *step) refuseUnused(key string, used bool, why string) {
	if s.has(key) && !used {
		s.refuse(s.arg(key), "%s does not apply: %s", key, why)
	}
}

// matchExtents gives both sides the same number of bytes. A side with pixels leads.
func (s *step) matchExtents(from, to *command.Place) {
	lead, other := from, to
	if !from.Object.HasPixels() {
		lead, other = to, from
	}
	pixels := lead.Object.HasPixels()
	s.refuseUnused("size", !pixels, "a side has pixels, so give region")
	s.refuseUnused("region", pixels, "neither side has pixels, so give size")
	extent := s.arg("size")
	if pixels {
		extent = s.arg("region")
	}
	alike := pixels == other.Object.HasPixels()
	for axis := 0; alike && axis < len(lead.Region); axis++ {
		lead.Region[axis] = min(lead.Region[axis], other.Region[axis])
	}
	lead.Region = s.coordinates(lead.Object, extent, lead.Region, 1)
	if s.keepInside(*lead); alike {
		other.Region = lead.Region
	} else {
		other.Region[0] = lead.Size()
	}
}

// transfer emits a copy between any two places, and returns its row.
func (s *step) transfer(from, to command.Place) command.Row {
	t := command.Transfer{From: from, To: to}
	row := command.Row{Call: t.Call(), Bytes: from.Size()}
	if from.Object.OnHost() && to.Object.OnHost() {
		s.emit(row, t)
		return row
	}
	t.Op = s.newOp()
	return s.submit(row, t.Op, t)
}
