package fuzz

import (
	"testing"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/reduce"
)

func TestOnlyALargeCallMayBeSlow(t *testing.T) {
	for size, want := range map[int64]bool{128 << 20: true, 1 << 20: false} {
		p := edit.Plan{Language: edit.NewLanguage(1)}
		p.Add(edit.Looped, edit.Map("create-buffer", edit.Map("name", edit.Text("b")).With("size", edit.Int(size))))
		var outcome reduce.Outcome
		outcome.Status = report.Timeout
		outcome.Step = p.Steps[0].ID
		if got := mayOnlyBeSlow(p, outcome); got != want {
			t.Errorf("%d bytes: got %t", size, got)
		}
	}
}
