package steps

import (
	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/oracle"
)

// Reference is a run of one case on a device that stands in for the right answer. The caller sets its
// Device and an existing Folder, and may call SetTolerance with a text such as "4ulp". [Session.RunReference] fills in the rest.
type Reference = oracle.Reference

// RunReference runs a case on the reference's device, and saves what the plan's own kernels write. The case is
// the one that was expanded for the device under test, so that both run the same steps.
func (s *Session) RunReference(c *plan.Case, reference *Reference) report.Case {
	reference.Snapshots = nil
	return s.run(c, reference.Device, &lower.Against{Reference: reference, Purpose: lower.TakeSnapshots})
}

// RunAgainst is Run, except that after each of the plan's own kernels it wants what the reference had.
// The case ends at the first difference. The reference may be nil.
func (s *Session) RunAgainst(c *plan.Case, on device.Info, reference *Reference) report.Case {
	return s.run(c, on, against(reference, lower.CompareSnapshots))
}

// ExportAgainst is Export with the checks of RunAgainst. The reference may be nil.
func (s *Session) ExportAgainst(c *plan.Case, on device.Info, heading string, reference *Reference) (program, skip string, err error) {
	return s.export(c, on, heading, against(reference, lower.ExportSnapshots))
}

func against(reference *Reference, purpose lower.Purpose) *lower.Against {
	if reference == nil {
		return nil
	}
	return &lower.Against{Reference: reference, Purpose: purpose}
}

// compareWith sets the reference, which may be nil. A plan with no kernel of its own runs just as it does without one.
func (r *rehearsed) compareWith(against *lower.Against) {
	if against != nil {
		against.Transfers = r.hasOwnKernel
	}
	r.options.Against = against
}
