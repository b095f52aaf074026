package verbs

import (
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/kernels"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var kernelWrite = lower.Verb{
	Verb: syntax.Verb{
		Name:    "kernel-write",
		Summary: "A bundled kernel writes to an image or a buffer.",
		Args:    slices.Concat(withWhere("to", syntax.Writes, "The image, buffer or SVM.", lower.DataArg), bundledArgs),
	},
	Lower: lowerKernelWrite,
}

func lowerKernelWrite(s *lower.Step) {
	to := kernelPlace(s, "to", device.ReadOnly, "write")
	content := s.Data(s.Arg("data"), to)
	proveWrite(s, to, content)
	if s.Failed() {
		return
	}
	inParts(s, to, content, func(part command.Place, offset int64, split bool) {
		written := content.Part(offset, part.Size())
		b := newBundledLaunch(s, writerName, part, split, written, &kernels.Program{})
		b.Writes = []command.Effect{{At: part, Data: to.Object.Format.AllowChanges(written, true)}}
		launchBundled(s, b)
		releaseScratch(s, b)
	})
}
