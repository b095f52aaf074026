package report

import (
	"slices"
	"strings"
)

// rate is in GB/s, or 0 for a row that has none. A case that went wrong has no
// rates, because a call that dropped its data would show the best of all.
func (c *Case) rate(r Row) float64 {
	if !c.hasRightData() || r.NoRate != "" || median(r.HostNS) == 0 {
		return 0
	}
	return float64(r.Bytes) / median(r.HostNS)
}

// minRatioSamples is the fewest samples whose median one odd sample cannot decide.
const minRatioSamples = 3

// loopRow is empty if the case has none.
func (c *Case) loopRow() Row {
	if at := slices.IndexFunc(c.Rows, func(r Row) bool { return r.Call == "loop" }); at >= 0 {
		return c.Rows[at]
	}
	return Row{}
}

func (c *Case) loopSamples() []int64 { return c.loopRow().HostNS }

func (c *Case) canBeRanked() bool {
	return c.hasRightData() && c.Ranking != nil && median(c.loopSamples()) > 0 && !c.loopTimeMisleads()
}

// loopTimeMisleads reports whether a case passed, but its loop's time is not that of the work to be ranked.
func (c *Case) loopTimeMisleads() bool { return c.hasRightData() && c.loopRow().NoRate != "" }

// deliveredRate is what the loop delivers in GB/s, or 0.
func (c *Case) deliveredRate() float64 {
	if !c.canBeRanked() {
		return 0
	}
	return float64(c.Ranking.Bytes) / median(c.loopSamples())
}

// loopsPerNS is the speed of a loop, or 0 if it cannot be compared.
func (c *Case) loopsPerNS() float64 {
	loop := median(c.loopSamples())
	if !c.hasRightData() || c.loopTimeMisleads() || loop == 0 || len(c.loopSamples()) < minRatioSamples {
		return 0
	}
	return 1 / loop
}

// comparableRate is the overall rate, or 0 if it rests on too few samples for a ratio.
func (c *Case) comparableRate() float64 {
	if slices.ContainsFunc(c.deviceRows(), func(r Row) bool { return len(r.HostNS) < minRatioSamples }) {
		return 0
	}
	return c.overallRate()
}

// deviceRows are the OpenCL calls that have a rate. Where calls overlap, their times do not add up.
func (c *Case) deviceRows() []Row {
	if slices.ContainsFunc(c.Rows, func(r Row) bool { return r.Call == "overlap" }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.Rows), func(r Row) bool { return c.rate(r) == 0 || !strings.HasPrefix(r.Call, "cl") })
}

func (c *Case) overallRate() float64 {
	var bytes, ns float64
	for _, r := range c.deviceRows() {
		samples := float64(len(r.HostNS))
		bytes += samples * float64(r.Bytes)
		ns += samples * median(r.HostNS)
	}
	return bytes / max(ns, 1)
}
