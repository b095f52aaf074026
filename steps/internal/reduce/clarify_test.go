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

func TestALoopThatLeavesAQueueBusyEndsWithAFinish(t *testing.T) {
	for hiddenByFinish, ending := range map[bool]string{false: "  - finish: q\n", true: ""} {
		p := edit.Plan{Language: language}.WithLoops(2)
		p.Add(edit.Looped, edit.Map("create-queue", edit.Map("name", edit.Text("q"))))
		p.Add(edit.Looped, edit.Map("marker", edit.Text("q")).With("sync", edit.Text("none")))
		p.Add(edit.Looped, edit.Map("flush", edit.Text("q")))
		driver := fakeDriver(func(p edit.Plan, s edit.Step, _ bool) bool {
			return s.Verb.Name == "flush" && (!hiddenByFinish || !strings.Contains(p.Text(), "finish"))
		})
		f := Confirm(t.Context(), driver, p, driver.Run(t.Context(), p), 2)
		if got := Clarify(t.Context(), t.Context(), driver, f, func(edit.Plan) {}).Plan.Text(); got != p.Text()+ending {
			t.Errorf("got\n%swant\n%s", got, p.Text()+ending)
		}
	}
}
