package main

import (
	"testing"

	"github.com/clplan/clplan/report"
)

func TestAProgramMustFailAsThePlanDid(t *testing.T) {
	wrongData := report.Finding{Kind: report.KindWrongData}
	refused := report.Finding{Kind: report.KindWrongStatus, Code: "CL_INVALID_VALUE", Message: "clFlush returned CL_INVALID_VALUE (-30)"}
	stray := report.Finding{Kind: report.KindViolation, Message: "something wrote past the end"}
	log := report.Finding{Kind: report.KindBuild, Message: "the build log does not match `x`"}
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
		{"line 9: clFinish(queue) is -30, expected 0", refused, false},
		{"line 9: a stray write", stray, true},
		{"line 9: a stray write", wrongData, false},
		{"line 9: byte 0 is 7, expected 1", stray, false},
		{"line 9: the build log does not match x:", log, true},
		{"helloline 9: the kernel should have printed:", wrongData, true},
		{"the driver gave up", wrongData, false},
	} {
		if got := showsFinding("a device\n"+c.output+"\nFAIL", c.finding); got != c.want {
			t.Errorf("%q for %+v: got %t", c.output, c.finding, got)
		}
	}
}

func TestADriverThatEndsTheProgramIsACrash(t *testing.T) {
	for code, said := range map[exit]string{exitPassed: "PASS", exitFailed: "line 1: x\nFAIL", exitNothingRan: "SKIP: x"} {
		if programStatus(code, "a device") != report.Crash || programStatus(code, said) == report.Crash {
			t.Errorf("exit code %d is misread", code)
		}
	}
}
