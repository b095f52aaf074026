package fuzz

import (
	"testing"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/reduce"
)

func withBuffer(size int64) edit.Plan {
	p := edit.Plan{Language: edit.NewLanguage(1)}
	p.Add(edit.Setup, edit.Map("create-buffer", edit.Map("name", edit.Text("a")).With("size", edit.Int(size))))
	return p
}

type stoppable struct{ Runner }

func (stoppable) Stop() {}

func TestARunningPlanHoldsItsShareOfTheBudget(t *testing.T) {
	b := (&Campaign{Memory: 1 << 30}).newBudget()
	ran := 0
	for _, size := range []int64{600 << 20, 600 << 20, 1<<30 + 1} {
		b.spend(t.Context(), withBuffer(size), stoppable{}, func() reduce.Outcome {
			ran++
			if b.free.TryAcquire(size) {
				t.Error("there is room for a second plan")
			}
			return reduce.Outcome{}
		})
	}
	if ran != 2 {
		t.Errorf("%d plans ran, and two fit", ran)
	}
}

func TestOnlyALargePlanMayRunOutOfMemory(t *testing.T) {
	b := (&Campaign{Memory: 1 << 30}).newBudget()
	refused := reduce.Outcome{Symptom: reduce.Symptom{Status: report.Fail, Code: "CL_OUT_OF_RESOURCES"}}
	killed := reduce.Outcome{Symptom: reduce.Symptom{Status: report.Error}, Message: "the worker was killed from outside (SIGKILL) in clFinish, perhaps for lack of memory"}
	wrong := reduce.Outcome{Symptom: reduce.Symptom{Status: report.Fail, Code: "CL_INVALID_VALUE"}}
	for _, c := range []struct {
		size    int64
		outcome reduce.Outcome
		want    report.Status
	}{{1 << 30, refused, report.Skip}, {1 << 30, killed, report.Skip}, {1 << 30, wrong, report.Fail}, {4096, refused, report.Fail}} {
		if got := b.spend(t.Context(), withBuffer(c.size), stoppable{}, func() reduce.Outcome { return c.outcome }); got.Status != c.want {
			t.Errorf("%d bytes, %v: %s", c.size, c.outcome, got.Status)
		}
	}
}
