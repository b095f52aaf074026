package diagnose

import (
	"fmt"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
)

// disagreement describes a failed comparison of two objects that were both read back.
func disagreement(want command.Expectation, e *check.Errors) report.Finding {
	m := mismatch(want, e)
	name := want.Check.At.Object.Name
	other := want.Peer.At.Object.Name
	m.Diagnosis = []string{fmt.Sprintf(`"want" is what %s holds, and "got" what %s holds`, other, name)}
	message := fmt.Sprintf("%s differs from %s in %d of %d %s; both were read back, so clplan does not know which is wrong", name, other, m.Wrong, m.Total, m.Unit)
	if want.Type.Size() == 1 && !want.Check.At.Object.HasPixels() {
		message += "; they were compared as bytes, so give a type if they are floats"
	}
	return report.Finding{Message: message + inputNote(want.Modelled, want.Peer.Modelled) + ProvingNote(want), Mismatch: m}
}
