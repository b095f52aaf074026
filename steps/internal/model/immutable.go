package model

import (
	"fmt"

	"github.com/clplan/clplan/steps/internal/command"
)

// judgeImmutable refuses a command that would write to an immutable object.
func judgeImmutable(action command.Action) error {
	var written *command.Object
	switch a := action.(type) {
	case command.Transfer:
		written = a.To.Object
	case command.Fill:
		written = a.To.Object
	case command.Store:
		written = a.To.Object
	case command.Map:
		if a.Mapping.Access.Writes() {
			written = a.Mapping.Of.Object
		}
	}
	if written != nil && written.Immutable {
		return fmt.Errorf("%s is IMMUTABLE_EXT, so nothing may write to it once it is created", written.Name)
	}
	return nil
}
