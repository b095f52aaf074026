package verbs

import (
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/kernels"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/pixel"
	"github.com/clplan/clplan/steps/internal/shadow"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var kernelReadVerify = lower.Verb{
	Verb: syntax.Verb{
		Name:    "kernel-read-verify",
		Summary: "A bundled kernel reads an image or a buffer, and checks every byte.",
		Args:    slices.Concat(withWhere("from", syntax.Reads, "The image, buffer or SVM.", lower.WantArg), bundledArgs),
	},
	Lower: lowerKernelReadVerify,
}

func lowerKernelReadVerify(s *lower.Step) {
	from := kernelPlace(s, "from", device.WriteOnly, "read")
	want := s.WantInKernel(from)
	if !s.Failed() && !want.Exact() {
		s.Refuse(s.Arg("want"), "a kernel compares exact bytes; use read or verify for crc32, tolerances and vectors of three")
	}
	if s.Failed() {
		return
	}
	// Reading an image converts its numbers. Reading a buffer changes nothing, but what came before may have.
	rule := from.Object.Format.Rule(true)
	if !from.Object.HasPixels() {
		rule = pixel.SharedRule(want.Content)
	}
	content, enough := rule.Strip(want.Content)
	if !enough {
		refuseInexact(s)
	}
	inParts(s, from, content, func(part command.Place, offset int64, split bool) {
		if !split {
			checkInKernel(s, part, split, content, rule, want)
			return
		}
		narrowed := check.Want{Content: want.Content.Part(offset, part.Size()), Type: want.Type, Modelled: want.Modelled.Part(offset, part.Size())}
		checkInKernel(s, part, split, content.Part(offset, part.Size()), rule, s.Model.Expect(s.Origin, part, narrowed))
	})
}

func refuseInexact(s *lower.Step) {
	s.RefuseStep("%s, and a kernel cannot allow for just those here; use read or verify", lower.MayHaveChanged)
}

func checkInKernel(s *lower.Step, from command.Place, split bool, content shadow.Content, rule pixel.Rule, want command.Expectation) {
	program := &kernels.Program{}
	program.FlushedHalves = mayReadFlushedHalves(s, from.Object, want.Content)
	if !from.Object.HasPixels() && !rule.IsStrict() {
		program.Define("LANE", rule.Lane)
		program.Define("LEEWAY", int64(rule.Leeway))
		if elementSize(from, content) < rule.Lane {
			refuseInexact(s)
		}
	}
	b := newBundledLaunch(s, checkerName, from, split, content, program)
	result := scratchWith(s, b, shadow.Of(lower.Zeros, kernels.ResultSize))
	nonce := s.FreshNonce()
	b.Args = append(b.Args, command.Arg{Object: result}, words(int64(nonce)))
	b.Reads = append(b.Reads, from)
	b.ExpectsShadow = !want.Stated
	row := launchBundled(s, b)
	s.EmitAfter(b.Op, row, command.CheckKernelResult{
		Result: result, Queue: s.PrivateQueue(), Nonce: nonce, Want: want,
		Unit: b.unit, Passes: b.passes, Launches: b.Times, Unchanged: s.Awaited && !s.InOverlap(),
	})
	releaseScratch(s, b)
}
