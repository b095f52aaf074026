package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// outcome is what became of a row's time.
type outcome string

const (
	slower      outcome = "SLOWER"
	maybeSlower outcome = "slower?"
	faster      outcome = "faster"
	unchanged   outcome = ""
	tooFew      outcome = "too few samples"
	notCompared outcome = "not compared"
)

// The load on the machine affects all samples of a run alike, so a rank test alone finds a difference between any two runs.
// The figures behind these allowances are in docs/compare.md.
const (
	// enoughRuns makes it unlikely that every run of a side met a busy machine.
	enoughRuns = 3
	// Until then, work on the CPU may be busyFactor slower on top of the threshold, and any call wakeNS.
	busyFactor = 1.2
	wakeNS     = 100e3
	// minTestSamples is what a rank test needs to reach 5%.
	minTestSamples = 4
)

// rowChange is a row in the fastest run of each side.
type rowChange struct {
	before, after Row
	// runsBefore and runsAfter count the runs that have the row.
	runsBefore, runsAfter int
	onCPU                 bool
	outcome               outcome
	// why says why the row was not compared.
	why string
	p   float64
}

func (p *casePair) pairRows() {
	all := slices.Concat(p.before, p.after)
	switch {
	case !p.onBothSides() || !slices.ContainsFunc(all, func(c Case) bool { return c.Status != Skip }):
		return
	case slices.ContainsFunc(all, func(c Case) bool { return !c.hasRightData() }):
		p.notTimed = "did not pass on both sides"
		return
	case slices.ContainsFunc(all, func(c Case) bool { return c.Disturbed }):
		p.notTimed = "ran beside others, with --jobs"
		return
	}
	cpuKernels := p.after[0].Device.Type == "cpu" && slices.ContainsFunc(p.after[0].Rows, Row.isKernel)
	before := timedRows(p.before)
	after := timedRows(p.after)
	for _, olds := range before {
		r := rowChange{before: fastest(olds), runsBefore: len(olds)}
		if at := slices.IndexFunc(after, func(news []Row) bool { return news[0].key() == r.before.key() }); at >= 0 {
			r.after = fastest(after[at])
			r.runsAfter = len(after[at])
			after = slices.Delete(after, at, at+1)
		} else {
			r.outcome = notCompared
			r.why = "only in old"
		}
		r.onCPU = strings.HasPrefix(r.before.Call, "host ") || r.before.isLoopOrOverlap() || cpuKernels && r.before.isKernel()
		p.rows = append(p.rows, r)
	}
	for _, news := range after {
		added := fastest(news)
		at := slices.IndexFunc(p.rows, func(r rowChange) bool {
			return r.after.Call == "" && r.before.name() == added.name() && r.before.Call == added.Call
		})
		if at < 0 {
			p.rows = append(p.rows, rowChange{after: added, outcome: notCompared, why: "only in new"})
		} else {
			p.rows[at].after = added
			p.rows[at].why = fmt.Sprintf("%s, then %s", showSize(p.rows[at].before.Bytes), showSize(added.Bytes))
		}
	}
	p.excludeChangedTotals()
}

// excludeChangedTotals leaves out the loop and overlaps if their parts are not the same work.
func (p *casePair) excludeChangedTotals() {
	// Whether a map is seen to move its bytes is up to the driver, and does not change the job.
	otherWork := slices.ContainsFunc(p.rows, func(r rowChange) bool {
		return r.outcome == notCompared && (r.before.Call == "" || r.after.Call == "" || r.before.Bytes > 0 && r.after.Bytes > 0)
	})
	for i, r := range p.rows {
		if otherWork && r.outcome != notCompared && (r.before.isLoopOrOverlap() || r.before.Bytes == 0) {
			p.rows[i].outcome = notCompared
			p.rows[i].why = "other work"
		}
	}
}

func (r Row) isKernel() bool        { return r.Call == "clEnqueueNDRangeKernel" }
func (r Row) isLoopOrOverlap() bool { return r.Call == "loop" || r.Call == "overlap" }

// timedRows has each row's appearances in the runs. A run that has a row twice adds to one appearance.
func timedRows(runs []Case) [][]Row {
	var rows []Row
	for _, c := range runs {
		for _, same := range groupBy(orderedRows(&Case{Rows: c.Rows}), (*Row).key) {
			r := same[0]
			for _, again := range same[1:] {
				r.HostNS = slices.Concat(r.HostNS, again.HostNS)
			}
			if median(r.HostNS) > 0 {
				rows = append(rows, r)
			}
		}
	}
	return groupBy(rows, (*Row).key)
}

// fastest is the run that was disturbed least: noise only ever adds time.
func fastest(runs []Row) Row {
	return slices.MinFunc(runs, func(a, b Row) int { return cmp.Compare(median(a.HostNS), median(b.HostNS)) })
}

func (r rowChange) testable() bool {
	return r.outcome != notCompared && min(len(r.before.HostNS), len(r.after.HostNS)) >= minTestSamples
}

// smallestP is the p-value of samples that do not overlap at all: 2 over (a+b choose a).
func smallestP(a, b int) float64 {
	p := 2.0
	for i := 1; i <= a; i++ {
		p *= float64(i) / float64(b+i)
	}
	return p
}

// exceeds reports whether both the median and the best sample are so much longer than the other's.
func exceeds(times, other []int64, factor, extraNS float64) bool {
	return !slices.ContainsFunc([]float64{0, 0.5}, func(q float64) bool {
		return quantile(times, q) <= max(factor*quantile(other, q), quantile(other, q)+extraNS)
	})
}

// beyondNoise is exceeds, with allowances for the slower side's runs having met a busy machine.
func (r *rowChange) beyondNoise(times, other []int64, factor float64, runs int) bool {
	if runs >= enoughRuns {
		return exceeds(times, other, factor, 0)
	}
	if r.onCPU {
		factor *= busyFactor
	}
	return exceeds(times, other, factor, wakeNS)
}

func (r *rowChange) judge(threshold, alpha float64) {
	before := r.before.HostNS
	after := r.after.HostNS
	if r.outcome == notCompared {
		return
	}
	if !r.testable() || smallestP(len(before), len(after)) >= alpha {
		r.outcome = tooFew
		return
	}
	r.p = rankTestP(before, 1, after)
	switch {
	case r.p >= alpha:
	case r.beyondNoise(after, before, 1+threshold, r.runsAfter):
		r.outcome = slower
	case r.beyondNoise(before, after, 1+threshold, r.runsBefore):
		r.outcome = faster
	case median(after) > (1+threshold)*median(before):
		r.outcome = maybeSlower
	}
}
