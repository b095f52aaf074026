package reduce

import (
	"strings"
	"testing"

	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

func clarified(t *testing.T, text string, driver fakeDriver) Failure {
	t.Helper()
	return Clarify(t.Context(), t.Context(), driver, reduceText(t.Context(), t, language, text, driver), func(edit.Plan) {})
}

func TestPatternBecomesTheFirstPlainDataThatFails(t *testing.T) {
	for passesWith, want := range map[string]string{"nothing": "{ramp: [1, 1]}", "ramp": "1", "data: 1|ramp": "pattern"} {
		f := clarified(t, long, func(p edit.Plan, s edit.Step, _ bool) bool {
			for text := range strings.SplitSeq(passesWith, "|") {
				if strings.Contains(p.Text(), text) {
					return false
				}
			}
			return s.Verb.Name == "fill"
		})
		wantSteps(t, f, "create-buffer: {name: b, size: 1, data: "+want+"}", "fill: {to: b, data: 51}")
	}
}

func TestARefusedUploadBecomesAWrite(t *testing.T) {
	f := clarified(t, long, func(_ edit.Plan, s edit.Step, _ bool) bool { return s.Has(syntax.Data) })
	wantSteps(t, f, "create-buffer: {name: a, size: 1}", "write: {to: a, data: {ramp: [51, 1]}}")
}

func TestARefusedVerifyBecomesARead(t *testing.T) {
	f := clarified(t, long, func(_ edit.Plan, s edit.Step, _ bool) bool { return s.IsCheck() })
	wantSteps(t, f, "create-buffer: {name: b, size: 1, data: {ramp: [1, 1]}}", "read: {from: b}")
}
