package main

import (
	"testing"

	"github.com/clplan/clplan/report"
)

func TestAProgramMustFailAsThePlanDid(t *testing.T) {
	wrongData := report.Finding{Kind: report.KindWrongData}
	refused := report.Finding{Kind: report.KindWrongStatus, Code: "CL_INVALID_VALUE"}
	accepted := report.Finding{Kind: report.KindWrongStatus, Code: "CL_SUCCESS"}
	for _, c := range []struct {
		output  string
		finding report.Finding
		want    bool
	}{
		{"line 9: byte 0 is 7, expected 1", wrongData, true},
		{"line 9: byte 0 is 7, expected 1", refused, false},
		{"line 9, loop 3: clFlush(queue) is -30, expected 0", refused, true},
		{"line 9: status is -30, expected 0", wrongData, false},
		{"line 9: status is -5, expected 0", refused, false},
		{"line 9: clWaitForEvents(1, &event) is -14, expected 0", refused, true},
		{"line 9: status is 0, expected CL_INVALID_VALUE", accepted, true},
		{"line 9: status is -30, expected CL_INVALID_EVENT", accepted, false},
		{"the driver gave up", wrongData, false},
	} {
		if got := showsFinding("a device\n"+c.output+"\nFAIL", c.finding); got != c.want {
			t.Errorf("%q for %+v: got %t", c.output, c.finding, got)
		}
	}
}
