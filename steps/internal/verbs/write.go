package verbs

import (
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var write = lower.Verb{
	Verb: syntax.Verb{
		Name: "write",
		Summary: "Writes data with `clEnqueueWrite*`, from host memory that clplan supplies. If `to` is host memory or a mapping, the CPU writes it directly. " +
			"For a buffer, a `region` selects the `*Rect` call, and is in bytes.",
		Args: withWhere("to", syntax.Writes, "The object.", lower.DataArg,
			syntax.Arg{Name: "pitch", Role: syntax.StagingPitch, Doc: "A row pitch or `[row, slice]` for the memory that is written from."},
			syntax.Arg{Name: "to-pitch", Role: syntax.Pitch, Doc: "The buffer's pitch, in a `*Rect` call."}),
		Basic: true,
	},
	Lower: lowerWrite,
}

func lowerWrite(s *lower.Step) {
	to := placeOrRectangle(s, "to", "to-pitch")
	content := s.Data(s.Arg("data"), to)
	if s.Failed() {
		return
	}
	if to.Object.OnHost() {
		writeOnHost(s, to, content)
		return
	}
	proveWrite(s, to, content)
	staging := prepareStaging(s, to)
	if !s.ExpectedToFail() {
		s.Prepare(command.Store{To: staging, Data: content})
	}
	emitTransfer(s, staging, to)
	s.ReleaseWhenIdle(staging.Object)
}
