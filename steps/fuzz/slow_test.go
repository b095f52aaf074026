package fuzz_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clplan/clplan/report"
)

// slowOnce times out in the first step that it meets with some text in it, and passes everything else.
type slowOnce struct {
	process
	text    string
	wasSlow bool
}

func (s *slowOnce) Run(_ context.Context, text string, _ time.Duration) (report.Case, error) {
	at := slices.IndexFunc(strings.Split(text, "\n"), func(line string) bool { return strings.Contains(line, s.text) })
	if at < 0 || s.wasSlow || !strings.HasPrefix(text, "name: fuzz") {
		return report.Case{Status: report.Pass}, nil
	}
	s.wasSlow = true
	finding := report.Finding{Kind: report.KindTimeout, Position: fmt.Sprintf("plan:%d:5", at+1)}
	return report.Case{Status: report.Timeout, Findings: []report.Finding{finding}}, nil
}

func TestASlowCallOfGigabytesIsNoFinding(t *testing.T) {
	for text, groups := range map[string]int{"name: large1, size: 42949": 0, "name: buffer": 1} {
		c := twelvePlans()
		c.Last = 200
		c.Memory = 5 << 30
		c.FailFast = true
		runner := &slowOnce{text: text}
		summary, err := c.Run(t.Context(), runner, keeper{})
		if err != nil || !runner.wasSlow || len(summary.Groups) != groups || summary.Failed != groups {
			t.Errorf("%s: was slow: %t, %d groups, %d failed, %v", text, runner.wasSlow, len(summary.Groups), summary.Failed, err)
		}
	}
}
