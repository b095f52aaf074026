package verbs

import (
	"fmt"

	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var createBuffer = lower.Verb{
	Verb: syntax.Verb{
		Name:    "create-buffer",
		Summary: "Creates a buffer, or a sub-buffer.",
		Args: []syntax.Arg{
			nameArg(syntax.Buffer),
			{Name: "size", Role: syntax.Size, Doc: "Its size in bytes, such as `4096` or `16MiB`. Required, except that a sub-buffer takes the rest of its parent by default."},
			flagsArg,
			initialData,
			hostArg,
			{Name: "of", Role: syntax.Parent, Doc: "The buffer that it is a sub-buffer of."},
			{Name: "offset", Role: syntax.Offset, Doc: "Where a sub-buffer starts. Unless that is a multiple of `device.mem_base_addr_align / 8`, the case is skipped. Default: 0."},
		},
	},
	Lower: lowerCreateBuffer,
}

func lowerCreateBuffer(s *lower.Step) {
	s.RefuseUnused("offset", s.Has("of"), "only a sub-buffer has one, so give of")
	if s.Has("of") {
		createSubBuffer(s)
		return
	}
	if !s.Has("size") {
		s.RefuseStep("create-buffer needs size")
	}
	buffer := linearObject(s, command.Buffer, 1)
	buffer.Flags = readMemFlags(s, s.Arg("flags"), ^svmFlags)
	createObject(s, buffer)
}

func createSubBuffer(s *lower.Step) {
	parent := s.Object(s.Arg("of"), command.Buffer)
	if parent == nil {
		return
	}
	rest := s.RestFrom(parent, s.Arg("offset"))
	view := linearObject(s, command.Buffer, rest.Size())
	view.Offset = rest.Origin[0]
	s.RequireInside(parent.Stretch(view.Offset, view.Size()))
	makeViewOf(s, parent, view)
	if parent.Parent != nil {
		s.RefuseAs(command.NestedSubBuffer, s.Arg("of"), "%s is a sub-buffer itself, and they do not nest", parent.Name)
	}
	if alignment := largestOnAnyDevice(s, "mem_base_addr_align") / 8; alignment > 0 && view.Offset%alignment != 0 {
		s.SkipUnlessExpected(fmt.Sprintf("a sub-buffer must start at a multiple of %d bytes on this device, and %s starts at %d", alignment, view.Name, view.Offset))
	}
	createObject(s, view)
}
