package verbs

import (
	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var mapWrite = lower.Verb{
	Verb: syntax.Verb{
		Name:    "map-write",
		Summary: "Maps, fills and unmaps: three timed rows.",
		Args:    withWhere("to", syntax.Writes, "The image, buffer or SVM.", lower.DataArg, accessArg("write")),
	},
	Lower: lowerMapWrite,
}

func lowerMapWrite(s *lower.Step) {
	to := s.Place("to", onDevice...)
	content := s.Data(s.Arg("data"), to)
	proveWrite(s, to, content)
	throughMapping(s, to, device.MapWrite, func(at command.Place) {
		if !at.Object.Access.Writes() {
			s.Refuse(s.Arg("access"), "map-write needs an access that writes")
		}
		writeOnHost(s, at, content)
	})
}
