package verbs

import (
	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/shadow"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var read = lower.Verb{
	Verb: syntax.Verb{
		Name: "read",
		Summary: "Reads with `clEnqueueRead*` and checks the result. It reads into host memory that clplan has filled with wrong data. If `from` is host memory or a mapping, the CPU checks it directly. " +
			"For a buffer, a `region` selects the `*Rect` call, and is in bytes.",
		Args: withWhere("from", syntax.Reads, "The object.", lower.WantArg,
			syntax.Arg{Name: "pitch", Role: syntax.StagingPitch, Doc: "A row pitch or `[row, slice]` for the memory that is read into. The gaps are checked to be untouched."},
			syntax.Arg{Name: "from-pitch", Role: syntax.Pitch, Doc: "The buffer's pitch, in a `*Rect` call."}),
	},
	Lower: lowerRead,
}

func lowerRead(s *lower.Step) {
	from := placeOrRectangle(s, "from", "from-pitch")
	if s.Failed() {
		return
	}
	if from.Object.OnHost() {
		checkOnHost(s, from)
		return
	}
	want := s.Want(from)
	staging := prepareStaging(s, from)
	if s.Failed() || s.ExpectedToFail() {
		emitTransfer(s, from, staging)
		return
	}
	if all := staging.Object.Whole(); gaps(staging) != nil {
		s.Prepare(command.Store{To: all, Data: shadow.Of(s.FreshPattern(), all.Size()), Scramble: true})
	}
	s.Prepare(command.Poison{At: staging, Want: want.ToPoison()})
	row := emitTransfer(s, from, staging)
	s.EmitAfter(s.LastOp, row, command.Check{At: staging, Want: want})
	for _, gap := range gaps(staging) {
		if content := s.Content(gap); !s.Failed() {
			untouched := command.Check{At: gap, Want: s.Model.Expect(s.Origin, gap, check.Want{Content: content})}
			s.EmitAfter(s.LastOp, command.Row{Call: row.Call, Bytes: gap.Size(), Untimed: true, Silent: true}, untouched)
		}
	}
	s.ReleaseWhenIdle(staging.Object)
}
