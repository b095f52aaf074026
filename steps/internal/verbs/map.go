package verbs

import (
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var (
	accessNames = []string{"read", "write", "read-write", "write-invalidate"}
	accessFlags = []device.MapFlags{device.MapRead, device.MapWrite, device.MapRead | device.MapWrite, device.MapWriteInvalidate}
)

func accessArg(otherwise string) syntax.Arg {
	return syntax.Arg{Name: "access", Role: syntax.Option, Doc: "`read`, `write`, `read-write` or `write-invalidate`. Default: `" + otherwise + "`.", Choices: accessNames}
}

var mapVerb = lower.Verb{
	Verb: syntax.Verb{
		Name:    "map",
		Summary: "Maps part of an image, a buffer or SVM, as host memory that later steps can use until `unmap`.",
		Args: slices.Insert(withWhere("object", syntax.Uses, "The image, buffer or SVM.", accessArg("read-write")), 1,
			syntax.Arg{Name: "as", Role: syntax.Makes, Kind: syntax.Mapping, Doc: "The mapping's name.", Required: true}),
	},
	Lower: lowerMap,
}

func lowerMap(s *lower.Step) {
	as := s.NewName(lower.ObjectName, s.Arg("as"))
	if mapping := mapPlace(s, s.Place("object", onDevice...), as, device.MapRead|device.MapWrite, s.Awaited); mapping != nil {
		s.DefineMapping(mapping)
	}
}

// mapPlace emits a map, and returns the mapping. That is nil after a mistake.
func mapPlace(s *lower.Step, at command.Place, as string, access device.MapFlags, awaited bool) *command.Object {
	if s.Has("access") {
		access = accessFlags[s.Choice(s.Arg("access"), "access", accessNames, "CL_MAP_")]
	}
	if s.Failed() {
		return nil
	}
	mapping := &command.Object{Name: as, Kind: command.Mapping, Extent: at.Region, Format: at.Object.Format, Type: at.Object.Type, Of: at, Access: access}
	m := command.Map{Op: s.NewOp(true), Mapping: mapping}
	row := command.Row{Call: m.Call(), MayNotMove: true}
	if access != device.MapWriteInvalidate {
		row.Bytes = at.Size()
	}
	m.Op.Awaited = awaited
	adaptMapToUSM(s, at.Object, m.Op, &row)
	s.Submit(row, m.Op, m)
	if s.Failed() {
		return nil
	}
	return mapping
}

// throughMapping maps a place, waits, calls use with the mapping, and unmaps it.
func throughMapping(s *lower.Step, at command.Place, access device.MapFlags, use func(command.Place)) {
	if s.Failed() {
		return
	}
	mapping := mapPlace(s, at, "the mapping of "+at.Object.Name, access, true)
	if mapping == nil {
		return
	}
	s.EmitReady()
	use(mapping.Whole())
	if s.Failed() {
		// Left mapped, the object would bring a false mistake at each later use.
		s.MarkUnknown(mapping.Of.Object.Name)
	}
	s.Blocking = false // an unmap has no such flag
	emitUnmap(s, mapping)
}
