package steps

import (
	"errors"
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/export"
	"github.com/clplan/clplan/steps/internal/lower"
)

// Export writes a case as a C99 program that makes the same calls with the same data, and checks them
// alike. heading starts its first comment. If the device lacks something, skip says what, and the
// program is written as if it did not. plan.Mistakes takes the error apart.
func (s *Session) Export(c *plan.Case, on device.Info, heading string) (program, skip string, err error) {
	return s.export(c, on, heading, nil)
}

func (s *Session) export(c *plan.Case, on device.Info, heading string, against *lower.Against) (program, skip string, err error) {
	rehearsal, err := s.rehearse(c, on, false)
	if unmet, skipped := errors.AsType[*command.Skip](err); skipped {
		skip = unmet.Reason
		rehearsal, err = s.rehearse(c, on, true)
	}
	if err != nil {
		return "", "", err
	}
	rehearsal.compareWith(against)
	title := c.ID
	if rehearsal.Description != "" {
		title += ": " + rehearsal.Description
	}
	out := export.New(export.Case{
		Heading: slices.DeleteFunc([]string{title, heading}, func(line string) bool { return line == "" }),
		Seed:    c.Seed, Warmup: rehearsal.Warmup, Loops: rehearsal.Loops, Devices: rehearsal.options.Devices, Skip: skip,
		SkipsCleanUp: rehearsal.SkipsCleanUp,
	})
	if err := rehearsal.perform(out.Add, out.EndLoop); err != nil {
		return "", "", err
	}
	program, err = out.Finish()
	return program, skip, err
}
