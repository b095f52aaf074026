package verbs

import (
	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var mapRead = lower.Verb{
	Verb: syntax.Verb{
		Name:    "map-read",
		Summary: "Maps, checks and unmaps: three timed rows.",
		Args:    withWhere("from", syntax.Reads, "The image, buffer or SVM.", lower.WantArg, accessArg("read")),
	},
	Lower: lowerMapRead,
}

func lowerMapRead(s *lower.Step) {
	throughMapping(s, s.Place("from", onDevice...), device.MapRead, func(at command.Place) {
		if at.Object.Access == device.MapWriteInvalidate {
			s.Refuse(s.Arg("access"), "a write-invalidate mapping may arrive with anything in it, so it cannot be checked")
		}
		checkOnHost(s, at)
	})
}
