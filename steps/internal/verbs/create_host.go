package verbs

import (
	"math/bits"

	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var createHost = lower.Verb{
	Verb: syntax.Verb{
		Name:    "create-host",
		Summary: "Allocates ordinary host memory.",
		Args: []syntax.Arg{
			nameArg(syntax.HostMemory),
			sizeArg,
			dataArgWith("Its first contents, untimed. Default: undefined."),
			{Name: "align", Role: syntax.Option, Doc: "A power of two that its address is a multiple of. Default: 4096."},
			{Name: "misalign", Role: syntax.Offset, Doc: "Start this many bytes past an address that is a multiple of `align`. Default: 0."},
			{Name: "touch", Role: syntax.Option, Doc: "With `false`, its pages are first touched by the step that uses them. Default: `true`."},
		},
	},
	Lower: lowerCreateHost,
}

func lowerCreateHost(s *lower.Step) {
	const maxAlign = 1 << 30
	host := linearObject(s, command.Host, 1)
	host.Align = s.Int(s.Arg("align"), 4096, 1, maxAlign)
	host.Misalign = s.Int(s.Arg("misalign"), 0, 0, maxAlign)
	host.Untouched = !s.Bool(s.Arg("touch"), true)
	if bits.OnesCount64(uint64(host.Align)) != 1 {
		s.Refuse(s.Arg("align"), "%d is not a power of two", host.Align)
	}
	if host.Untouched && s.Has("data") {
		s.Refuse(s.Arg("touch"), "memory with data has been touched; keep one of the two")
	}
	s.RefuseInvalidCall()
	if shortage := s.HostShortage(host); shortage != "" {
		s.RefuseStep("%s", shortage)
	}
	s.Emit(command.Row{}, command.Allocate{Object: host})
	if s.Has("data") {
		s.Emit(command.Row{}, command.Store{To: host.Whole(), Data: s.Data(s.Arg("data"), host.Whole())})
	}
	s.DefineObject(host)
}
