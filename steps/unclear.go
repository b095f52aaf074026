package steps

import "github.com/clplan/clplan/steps/internal/command"

// unclearUses remembers what a case has done on which the specification can be read both ways.
type unclearUses struct{}

// noteUnclear sees each command before the model does.
func (u *unclearUses) noteUnclear(command.Command) {}
