package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

func TestReduceStatesAHiddenCall(t *testing.T) {
	t.Parallel()
	const barred = `steps:
  - create-image: {name: image, size: [101, 2], format: R/UNSIGNED_INT16, flags: HOST_NO_ACCESS, data: pattern}
  - verify: {object: image}
`
	const supplied = "steps:\n  - create-buffer: {name: b, size: 1, flags: COPY_HOST_PTR, data: pattern}\n  - verify: {object: b}\n"
	const proved = `prove-writes: true
steps:
  - create-image: {name: image, size: [1, 2], format: RGBA/UNSIGNED_INT8, flags: HOST_READ_ONLY}
  - fill: {to: image, data: 1}
`
	for _, c := range []struct{ bug, plan, want string }{
		{"to-buffer:odd-width", barred, `copy: {from: image, to: relay\d?}\n  - verify: {object: relay\d?}\n$`},
		{"to-image:layers", barred, `copy: {from: relay, to: image}\n$`},
		{"to-image:layers", proved, `copy: {from: relay, to: image}\n$`},
		{"read:flip-bit", supplied, `read: {from: b}\n$`},
	} {
		t.Run(c.bug, func(t *testing.T) {
			t.Parallel()
			text := mustReduce(t, c.bug, report.Fail, 4, writePlan(t, c.plan))
			if !regexp.MustCompile(c.want).MatchString(text) || regexp.MustCompile(`HOST_(NO|READ)`).MatchString(text) {
				t.Errorf("want %s, and no flag that bars the host, in\n%s", c.want, text)
			}
		})
	}
}

func TestReducePointsAtAMalformedCondition(t *testing.T) {
	t.Parallel()
	path := writePlan(t, "steps:\n  - create-buffer: {name: b, size: 4}\n  - {fill: {to: b}, if: \"$(1 +)\"}\n  - {fill: {to: b}, if: perhaps}\n")
	o := on("pocl").clplan("reduce", path)
	if o.code != 2 || !strings.Contains(o.stderr, path+":3:30: ") {
		t.Errorf("exit code %d\n%s", o.code, o.stderr)
	}
}
