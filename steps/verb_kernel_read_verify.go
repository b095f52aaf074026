package steps

import (
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/kernels"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/shadow"
)

var zeros = data.Repeat([]byte{0})

var kernelReadVerify = verb{
	name:    "kernel-read-verify",
	summary: "A bundled kernel reads an image or a buffer, and checks every byte.",
	args:    slices.Concat(withWhere("from", "The image or buffer.", wantArg), bundledArgs),
	lower: func(s *step) {
		from := s.place("from", command.Image, command.Buffer)
		if !s.failed && from.Object.Flags.Any(device.WriteOnly) {
			s.refuse(s.arg("from"), "%s is WRITE_ONLY, so a kernel may not read it", from.Object.Name)
		}
		want := s.want(from)
		if !s.failed && !want.Exact() {
			s.refuse(s.arg("want"), "a kernel compares exact bytes; use read or verify for crc32, tolerances and vectors of three")
		}
		if s.failed {
			return
		}
		b := s.newBundledLaunch("check_data", from, want.Content)
		result := s.scratchWith(b, shadow.Of(zeros, kernels.ResultSize))
		nonce := s.freshPattern().Key | 1<<31
		b.Args = append(b.Args, command.Arg{Object: result}, words(int64(nonce)))
		b.Reads = append(b.Reads, from)
		row := s.launchBundled(b)
		s.afterwards(b.Op, row, command.Tally{
			Result: result, Queue: s.privateQueue(), Nonce: nonce, Want: want,
			Unit: b.unit, Passes: b.passes, Launches: b.Times, Unchanged: s.awaited && s.overlapping == nil,
		})
		s.releaseScratch(b)
	},
}
