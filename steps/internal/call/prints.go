package call

import "github.com/clplan/clplan/steps/internal/command"

type (
	// StartPrinting notes how much the process has written to its standard output.
	StartPrinting struct{ isAction }
	// EndPrinting flushes the standard output, and compares what is new in it with Want, if that is set.
	EndPrinting struct {
		isAction
		Want *command.Prints
	}
)
