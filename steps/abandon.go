package steps

// abandon ends a case with cleanup: false. Its context and all in it stay as they are, until the process ends.
func (s *Session) abandon() {
	ending := Activity{Section: "teardown", Label: "Ending the process, with nothing released and nothing pending", Unreleased: true}
	if s.engine.Abandon() {
		ending.Label = "Ending the process, with work pending"
		ending.Unclear = "OpenCL does not say what happens when a process ends while a command is pending or a user event is unset, although programs count on it ending"
	}
	s.engine = nil
	s.OnStep(ending)
}
