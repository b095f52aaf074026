package record

import "github.com/clplan/clplan/steps/internal/command"

// noteRow is called for every sample, timed or not, after spend and before the row takes the sample.
func (r *Recorder) noteRow(_ *command.Step, _ *Row, _ Sample) {}
