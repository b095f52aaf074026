package steps

import (
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
)

var (
	accessNames = []string{"read", "write", "read-write", "write-invalidate"}
	accessFlags = []device.MapFlags{device.MapRead, device.MapWrite, device.MapRead | device.MapWrite, device.MapWriteInvalidate}
)

func accessArg(otherwise string) arg {
	return arg{name: "access", doc: "`read`, `write`, `read-write` or `write-invalidate`. Default: `" + otherwise + "`.", choices: accessNames}
}

var mapVerb = verb{
	name:    "map",
	summary: "Maps part of an image, a buffer or SVM, as host memory that later steps can use until `unmap`.",
	args: slices.Insert(withWhere("object", "The image, buffer or SVM.", accessArg("read-write")), 1,
		arg{name: "as", doc: "The mapping's name.", required: true}),
	lower: func(s *step) {
		as := s.newName(objectName, s.arg("as"))
		if mapping := s.mapPlace(s.place("object", onDevice...), as, device.MapRead|device.MapWrite, s.awaited); mapping != nil {
			s.define(definition{name: name{objectName, as}, object: mapping, queue: s.queue()})
			s.mappedOn[s.queue()] = true
		}
	},
}

// mapPlace returns nil after a mistake.
func (s *step) mapPlace(at command.Place, as string, access device.MapFlags, awaited bool) *command.Object {
	if s.has("access") {
		access = accessFlags[s.choice(s.arg("access"), "access", accessNames, "CL_MAP_")]
	}
	if s.failed {
		return nil
	}
	mapping := &command.Object{Name: as, Kind: command.Mapping, Extent: at.Region, Format: at.Object.Format, Type: at.Object.Type, Of: at, Access: access}
	m := command.Map{Op: s.newOp(true), Mapping: mapping}
	row := command.Row{Call: m.Call(), MayNotMove: true}
	if access != device.MapWriteInvalidate {
		row.Bytes = at.Size()
	}
	m.Op.Awaited = awaited
	if s.submit(row, m.Op, m); s.failed {
		return nil
	}
	return mapping
}

// throughMapping maps a place, waits, has use work on it, and unmaps it.
func (s *step) throughMapping(at command.Place, access device.MapFlags, use func(command.Place)) {
	if s.failed {
		return
	}
	mapping := s.mapPlace(at, "the mapping of "+at.Object.Name, access, true)
	if mapping == nil {
		return
	}
	s.settle()
	use(mapping.Whole())
	if s.failed {
		// Left mapped, the object would bring a false mistake at each later use.
		s.doubted[mapping.Of.Object.Name] = true
	}
	s.blocking = false // an unmap has no such flag
	s.unmap(mapping)
}
