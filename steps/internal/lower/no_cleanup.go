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

// refuseUncheckedWants refuses a want or prints whose command is still pending at the end, since it would pass without being checked.
func (in *interpreter) refuseUncheckedWants() {
	for _, op := range in.pending() {
		for _, d := range in.blocked[op] {
			if key := statedBy(d.command.Action); key != "" {
				in.mistakes = append(in.mistakes, d.command.Step.Pos.Errorf("this %s would never be checked, since with cleanup: false nothing waits for the step; add a wait", key))
			}
		}
	}
}

// statedBy is the key with which the plan has stated what an action checks, or empty.
func statedBy(action command.Action) string {
	switch a := action.(type) {
	case command.Check:
		if a.Want.Stated {
			return "want"
		}
	case command.CheckKernelResult:
		if a.Want.Stated {
			return "want"
		}
	case command.EndPrinting:
		if a.Want != nil {
			return "prints"
		}
	}
	return ""
}
