package report

import "slices"

// Kind says what sort of thing a finding is. Read gives one to a finding that was saved without.
type Kind string

// The kinds of findings.
const (
	// KindWrongData is a check that found other bytes than it should.
	KindWrongData Kind = "wrong-data"
	// KindWrongStatus is a call or a command that ended with another status than it should.
	KindWrongStatus Kind = "wrong-status"
	// KindViolation is any other answer from the driver that the specification rules out.
	KindViolation Kind = "violation"
	// KindBuild is a program that did not build.
	KindBuild Kind = "build"
	// KindGrowth is resident memory that kept growing, past max-growth.
	KindGrowth Kind = "growth"
	// KindBudget is a step that missed its min-rate or max-time.
	KindBudget Kind = "budget"
	// KindCrash is the death of the process.
	KindCrash Kind = "crash"
	// KindTimeout is a call that did not return.
	KindTimeout Kind = "timeout"
	// KindStall is a timeout behind an unset user event, which a correct driver may have.
	KindStall Kind = "stall"
	// KindMistake is a mistake in the plan.
	KindMistake Kind = "mistake"
	// KindInternal is trouble in clplan or on the machine, which says nothing about the driver.
	KindInternal Kind = "internal"
)

var statusOfKind = map[Kind]Status{
	KindWrongData:   Fail,
	KindWrongStatus: Fail,
	KindViolation:   Fail,
	KindBuild:       Fail,
	KindGrowth:      Fail,
	KindBudget:      Slow,
	KindCrash:       Crash,
	KindTimeout:     Timeout,
	KindStall:       Timeout,
	KindMistake:     Error,
	KindInternal:    Error,
}

// Status is the verdict that a finding of this kind gives a case. It is empty for an unknown kind.
func (k Kind) Status() Status { return statusOfKind[k] }

// Judge sets Status, Reason and Tolerated from all the findings. The most severe finding that is not
// tolerated decides, so that a tolerated one can hide nothing. A case with no findings is left alone.
func (c *Case) Judge(tolerates func(Status) bool) {
	highest := -1
	for _, finding := range c.Findings {
		status := finding.Kind.Status()
		if status == "" {
			continue
		}
		tolerated := tolerates(status)
		rank := slices.Index(statuses, status)
		if !tolerated {
			rank += len(statuses)
		}
		if rank > highest {
			highest = rank
			c.Status = status
			c.Reason = finding.Summary()
			c.Tolerated = tolerated
		}
	}
}

// kindOfOldFinding works out a kind from what version 0.1.0 saved. Where that could be several
// kinds, it takes the most general one: a failed call or build is a violation, and a stall a timeout.
func (c *Case) kindOfOldFinding(index int) Kind {
	f := c.Findings[index]
	isLast := index == len(c.Findings)-1
	switch {
	case f.Mismatch != nil || f.FailedLoops > 0:
		return KindWrongData
	case c.Status == Crash && isLast:
		return KindCrash
	case c.Status == Timeout && isLast:
		return KindTimeout
	case c.Status == Error && f.Position != "" && f.Label == "":
		return KindMistake
	case c.Status == Error:
		return KindInternal
	case c.Status == Slow || f.Position != "" && f.Call == "" && f.When == "":
		return KindBudget
	}
	return KindViolation
}
