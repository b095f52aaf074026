package steps

import "github.com/clplan/clplan/steps/internal/command"

var verify = verb{
	name:    "verify",
	summary: "Reads back and checks, untimed, by whatever route the flags allow.",
	args:    withWhere("object", "The object.", wantArg),
	lower: func(s *step) {
		at := s.place("object")
		if s.failed {
			return
		}
		check := command.Check{At: at, Shown: at.Underlying(), Want: s.want(at)}
		row := command.Row{Call: command.HostRead, Bytes: at.Size(), Untimed: true}
		if !at.Object.OnHost() {
			route := command.Host
			if !command.HostMayRead(at.Object.Flags) {
				route = command.Buffer
			}
			check.Queue, row.Call = s.queue(), command.Transfer{From: at, To: command.Scratch(route, 1).Whole()}.Call()
		}
		s.emit(row, check)
	},
}
