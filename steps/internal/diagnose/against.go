package diagnose

import (
	"fmt"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
)

// difference describes a failed comparison with the reference device.
func difference(want command.Expectation, c *check.Comparison) report.Finding {
	against := want.Against
	m := mismatch(want, &c.Errors)
	// Everything before this step has been compared already.
	m.Route = nil
	m.Since = ""
	m.Diagnosis = []string{fmt.Sprintf(`"want" is from %s; two drivers that differ do not show which is wrong`, against.Device)}
	writer := "this " + want.Check.Step.Verb
	if against.Kernel != "" {
		writer = "kernel " + against.Kernel
	}
	message := fmt.Sprintf("after %s, %s differs from the reference in %d of %d %s", writer, want.Check.At.Object.Name, m.Wrong, m.Total, m.Unit)
	if want.MeasuresDistance {
		message += describeDistance(want.Type, c.Distance)
	}
	if against.Untyped {
		m.Diagnosis = append(m.Diagnosis, "the kernel's source does not plainly give the type, so these are bytes, with no tolerance, and may be padding or pointers")
	}
	if against.UndefinedInput != "" {
		m.Diagnosis = append(m.Diagnosis, fmt.Sprintf("bytes of %s that nothing wrote were set to 0 on both devices", against.UndefinedInput))
	}
	return report.Finding{Message: message, Mismatch: m}
}

func describeDistance(t data.Type, d check.Distance) string {
	switch {
	case t.Class != data.Float:
		return fmt.Sprintf(", by up to %d", d.Steps)
	case d.NotFinite && d.Steps == 0:
		return ", where one has a NaN or an infinity"
	case d.NotFinite:
		return fmt.Sprintf(", by up to %d ulp (%.3g) and in NaNs or infinities", d.Steps, d.Abs)
	}
	return fmt.Sprintf(", by up to %d ulp (%.3g)", d.Steps, d.Abs)
}
