package verbs

import (
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var marker = lower.Verb{
	Verb: syntax.Verb{
		Name:    "marker",
		Summary: "`clEnqueueMarkerWithWaitList`. It ends after the steps in `wait-for`, or without that after all earlier ones in its queue. It holds nothing back.",
		Operand: queueOperand,
	},
	Lower: lowerMarker,
}

func lowerMarker(s *lower.Step) {
	op := s.NewOp(false)
	op.IsMarker = true
	s.Submit(command.Row{Call: "clEnqueueMarkerWithWaitList"}, op, command.Marker{Op: op})
}
