package main

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/report"
)

// This file reads what an exported program has printed.

// programStatus is a crash unless the program has said why it ends, since a driver can end it with any code.
func programStatus(code exit, output string) report.Status {
	switch {
	case code == exitPassed && strings.Contains(output, "PASS"):
		return report.Pass
	case code == exitFailed && strings.Contains(output, "\nFAIL"):
		return report.Fail
	case code == exitNothingRan && strings.Contains(output, "SKIP: "):
		return report.Skip
	}
	return report.Crash
}

// showsFinding reports whether the program has failed in the way of the finding.
func showsFinding(output string, f report.Finding) bool {
	// A kernel's output may come before it on the same line.
	failures := regexp.MustCompile(`line \d+(?:, loop \d+)?: (.*)`).FindAllStringSubmatch(output, -1)
	if failures == nil {
		return false
	}
	failure := failures[len(failures)-1][1]
	refusal := regexp.MustCompile(`^(?:status|state|(cl\w+)?\w*\(.*\)) is (-\d+), expected `).FindStringSubmatch(failure)
	switch {
	case refusal != nil:
		return showsRefusal(refusal[1], refusal[2], f)
	case strings.HasSuffix(failure, " returned NULL"):
		return strings.Contains(f.Message, " returned NULL")
	case failure == "a stray write" || strings.HasPrefix(f.Message, "something wrote "):
		return failure == "a stray write" && strings.HasPrefix(f.Message, "something wrote ")
	case strings.HasPrefix(failure, "the build log") || f.Kind == report.KindBuild:
		return strings.HasPrefix(failure, "the build log") && strings.HasPrefix(f.Message, "the build log")
	case strings.HasPrefix(failure, "byte "):
		return f.Kind == report.KindWrongData
	}
	return f.Code == "" || f.Code == "CL_SUCCESS"
}

// showsRefusal compares an error code with the finding's, and the call too if the program has named it.
func showsRefusal(call, printedCode string, f report.Finding) bool {
	code, _ := strconv.ParseInt(printedCode, 10, 32) // a number that is too large matches no name
	name := device.StatusNames()[int32(code)]
	switch {
	case f.Kind != report.KindWrongStatus && f.Kind != report.KindBuild:
		return false
	case call == "clWaitForEvents" && name == "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST":
		return f.Code != "CL_SUCCESS" // the program ends at the wait, where clplan goes on to ask the event
	}
	return (f.Code == "" || f.Code == name) && strings.Contains(f.Call+" "+f.Message, call)
}
