package verbs

import (
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var verify = lower.Verb{
	Verb: syntax.Verb{
		Name:    "verify",
		Summary: "Reads back and checks, untimed, by whichever calls the object's flags allow.",
		Args:    withWhere("object", syntax.Reads, "The object.", lower.WantArg, syntax.Arg{Name: "pitch", Role: syntax.Pitch, Doc: "With a `region` in bytes: the object's row pitch, or `[row, slice]`."}),
		Basic:   true,
	},
	Lower: lowerVerify,
}

func lowerVerify(s *lower.Step) {
	if at := placeOrRectangle(s, "object", "pitch"); !s.Failed() {
		s.Emit(verification(s, at, s.Want(at)))
	}
}

// verification is an untimed check, with a row that names the call which brings the bytes.
func verification(s *lower.Step, at command.Place, want command.Expectation) (command.Row, command.Check) {
	row := command.Row{Call: command.HostRead, Bytes: at.Size(), Untimed: true}
	action := command.Check{At: at, Want: want}
	if !at.Object.OnHost() {
		route := command.Host
		if !command.HostMayRead(at.Object.Flags) {
			route = command.Buffer
		}
		action.Queue = s.Queue()
		row.Call = command.Transfer{From: at, To: command.Scratch(route, 1).Whole()}.Call()
	}
	return row, action
}
