package steps

import (
	"fmt"
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/kernels"
	"github.com/clplan/clplan/steps/internal/pixel"
	"github.com/clplan/clplan/steps/internal/shadow"
)

var zeros = data.Repeat([]byte{0})

var kernelReadVerify = verb{
	name:    "kernel-read-verify",
	summary: "A bundled kernel reads an image or a buffer, and checks every byte.",
	args:    slices.Concat(withWhere("from", "The image, buffer or SVM.", wantArg), bundledArgs),
	lower: func(s *step) {
		from := s.kernelPlace("from", device.WriteOnly, "read")
		want := s.wantOf(from, true)
		if !s.failed && !want.Exact() {
			s.refuse(s.arg("want"), "a kernel compares exact bytes; use read or verify for crc32, tolerances and vectors of three")
		}
		if s.failed {
			return
		}
		// Reading an image converts its numbers. Reading a buffer changes nothing, but what came before may have.
		rule := from.Object.Format.Rule(true)
		if !from.Object.HasPixels() {
			rule = pixel.SharedRule(want.Content)
		}
		content, enough := rule.Strip(want.Content)
		if !enough {
			s.refuseInexact()
		}
		s.inParts(from, content, func(part command.Place, offset int64) {
			if !s.split {
				s.checkInKernel(part, content, rule, want)
				return
			}
			narrowed := check.Want{Content: want.Content.Part(offset, part.Size()), Type: want.Type, Modelled: want.Modelled.Part(offset, part.Size())}
			s.checkInKernel(part, content.Part(offset, part.Size()), rule, s.model.Expect(s.origin, part, narrowed))
		})
	},
}

func (s *step) refuseInexact() {
	s.refuseStep("%s, and a kernel cannot allow for just those here; use read or verify", mayHaveChanged)
}

func (s *step) checkInKernel(from command.Place, content shadow.Content, rule pixel.Rule, want command.Expectation) {
	macros := s.flushDefine(from.Object, want.Content)
	if !from.Object.HasPixels() && !rule.IsStrict() {
		macros = fmt.Sprintf("#define LANE %d\n#define LEEWAY %d\n", rule.Lane, rule.Leeway)
		if elementSize(from, content) < rule.Lane {
			s.refuseInexact()
		}
	}
	b := s.newBundledLaunch(checkerName, from, content, macros)
	result := s.scratchWith(b, shadow.Of(zeros, kernels.ResultSize))
	nonce := uint32(s.testCase.Seed)>>2 + uint32(s.nextSource())
	b.Args = append(b.Args, command.Arg{Object: result}, words(int64(nonce)))
	b.Reads, b.Foretold = append(b.Reads, from), !want.Stated
	row := s.launchBundled(b)
	s.afterwards(b.Op, row, command.Tally{
		Result: result, Queue: s.privateQueue(), Nonce: nonce, Want: want,
		Unit: b.unit, Passes: b.passes, Launches: b.Times, Unchanged: s.awaited && s.overlapping == nil,
	})
	s.releaseScratch(b)
}
