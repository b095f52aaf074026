package steps

import (
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
)

var kernelWrite = verb{
	name:    "kernel-write",
	summary: "A bundled kernel writes to an image or a buffer.",
	args:    slices.Concat(withWhere("to", "The image or buffer.", dataArg), bundledArgs),
	lower: func(s *step) {
		to := s.place("to", command.Image, command.Buffer)
		content := s.data(s.arg("data"), to)
		if s.failed {
			return
		}
		if to.Object.Flags.Any(device.ReadOnly) {
			s.refuse(s.arg("to"), "%s is READ_ONLY, so a kernel may not write it", to.Object.Name)
		}
		s.proveWrite(to, content)
		b := s.newBundledLaunch("write_data", to, content)
		b.Writes = []command.Effect{{At: to, Data: content}}
		s.launchBundled(b)
		s.releaseScratch(b)
	},
}
