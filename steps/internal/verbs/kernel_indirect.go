package verbs

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var indirectArg = syntax.Arg{
	Name: "indirect", Role: syntax.Uses,
	Doc: "The SVM and USM that the kernel reaches through pointers in memory, for `clSetKernelExecInfo`. For `writes` and `reads` they count as arguments.",
}

// readIndirect completes a launch that has its arguments.
func readIndirect(s *lower.Step, l *command.Launch) {
	for _, v := range lower.Flatten(s.Arg("indirect")) {
		object := s.Object(v, command.SVM)
		if object != nil && !slices.Contains(l.Indirect, object) {
			l.Indirect = append(l.Indirect, object)
		}
	}
	l.Pointees = slices.Clone(l.Indirect)
	passed := objectsOf(l)
	for _, holder := range passed {
		for _, pointee := range s.Model.Pointees(holder) {
			if slices.Contains(passed, pointee) {
				l.Pointees = append(l.Pointees, pointee)
			}
		}
	}
}

// objectsOf lists all that a launch is given, as an argument or indirectly.
func objectsOf(l *command.Launch) []*command.Object {
	var objects []*command.Object
	for _, a := range l.Args {
		if a.Object != nil {
			objects = append(objects, a.Object)
		}
	}
	return append(objects, l.Indirect...)
}
