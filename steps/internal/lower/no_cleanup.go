package lower

import "github.com/clplan/clplan/steps/internal/command"

// This file has what the plan key cleanup: false changes.

// forgetLoopNames ends the last loop's names, and releases nothing.
func (s *Step) forgetLoopNames() {
	for _, d := range s.namesToRelease(true) {
		delete(s.defined, d.name)
	}
	s.ofLoop = nil
}

// refuseUncheckedWants refuses a want whose command is still pending at the end, since it would pass without being checked.
func (in *interpreter) refuseUncheckedWants() {
	for _, op := range in.pending() {
		for _, c := range op.Checks {
			if check, ok := c.Action.(command.Check); ok && check.Want.Stated {
				in.mistakes = append(in.mistakes, c.Step.Pos.Errorf("this want would never be checked, since with cleanup: false nothing waits for the step; add a wait"))
			}
		}
	}
}
