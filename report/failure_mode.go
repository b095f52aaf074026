package report

import (
	"slices"
	"strings"
)

// failureMode is one way in which a case fails, as words: a finding's kind, code and call.
// It has nothing of the message, which changes with the data and with clplan's version.
type failureMode []string

// modeSeparator joins the modes of a case that fails in several ways.
const modeSeparator = "+"

func (f Finding) mode() failureMode {
	return strings.Fields(strings.Join([]string{string(f.Kind), f.Code, f.Call}, " "))
}

// covers reports whether the other mode has all of this one's words.
func (m failureMode) covers(other failureMode) bool {
	for _, word := range m {
		if !slices.ContainsFunc(other, func(own string) bool { return strings.EqualFold(own, word) }) {
			return false
		}
	}
	return true
}

// failureModes lists the different ways in which the case failed, in an order that does not depend on which came first.
func (c *Case) failureModes() []failureMode {
	var modes []failureMode
	for _, f := range c.Findings {
		status := f.Kind.Status()
		// A finding that is graver than its case was tolerated. It may come and go, as may a missed budget.
		tolerated := slices.Index(statuses, status) > slices.Index(statuses, c.Status)
		if status == "" || tolerated || status == Slow && c.Status != Slow {
			continue
		}
		modes = append(modes, f.mode())
	}
	slices.SortFunc(modes, slices.Compare)
	return slices.CompactFunc(modes, slices.Equal)
}

// hasMode reports whether the case failed in this way.
func (c *Case) hasMode(mode failureMode) bool {
	return slices.ContainsFunc(c.failureModes(), func(own failureMode) bool { return slices.Equal(own, mode) })
}

// withGeneralKinds says no more about each finding than version 0.1.0 saved, so that its results can be compared with later ones.
func withGeneralKinds(c Case) Case {
	c.Findings = mapSlice(c.Findings, func(f Finding) Finding {
		f.Code = ""
		switch f.Kind {
		case KindWrongStatus, KindBuild:
			f.Kind = KindViolation
		case KindStall:
			f.Kind = KindTimeout
		}
		return f
	})
	return c
}

// sameModes reports whether each mode that was found is among the known ones, and each known one was found.
// A known mode may leave words out, and then stands for any.
func sameModes(known, found []failureMode) bool {
	for _, mode := range found {
		if !slices.ContainsFunc(known, func(k failureMode) bool { return k.covers(mode) }) {
			return false
		}
	}
	for _, mode := range known {
		if !slices.ContainsFunc(found, mode.covers) {
			return false
		}
	}
	return true
}

func showModes(modes []failureMode) string {
	texts := mapSlice(modes, func(m failureMode) string { return strings.Join(m, " ") })
	return strings.Join(texts, " "+modeSeparator+" ")
}

// showOutcome is a status with the ways of failing, such as "fail (wrong-data clEnqueueReadImage)".
func showOutcome(status Status, modes []failureMode) string {
	if len(modes) == 0 {
		return string(status)
	}
	return string(status) + " (" + showModes(modes) + ")"
}

// AddRetry notes how the case ended when it was run again. The case keeps its own status and findings.
func (c *Case) AddRetry(again *Case) {
	c.Retries = append(c.Retries, showOutcome(again.Status, again.failureModes()))
	if again.Status != c.Status || showModes(again.failureModes()) != showModes(c.failureModes()) {
		c.Flaky = true
	}
}
