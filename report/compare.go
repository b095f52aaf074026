package report

import (
	"errors"
	"slices"
)

// Comparison is how newer results differ from older ones.
type Comparison struct {
	before, after *Results
	threshold     float64
	pairs         []devicePair
	// cases are those of all the pairs.
	cases []*casePair
	// tests counts the rows that could be tested, each of which is another chance of a false alarm.
	tests int
}

// side is all the runs on one kind of device.
type side []*target

// devicePair is a device before and after. One side may be empty.
type devicePair struct {
	before, after side
	cases         []*casePair
}

// casePair is a case in each run of either side. One side may be empty.
type casePair struct {
	id            string
	before, after []Case
	rows          []rowChange
	// notTimed says why the times were not compared.
	notTimed string
}

// Compare pairs up devices, cases and rows. A row is slower only past the threshold, a share such as 0.5.
// Results that Merge made of repeated runs give a finer comparison.
func Compare(before, after *Results, threshold float64) (*Comparison, error) {
	c := &Comparison{before: before, after: after, threshold: threshold, pairs: pairDevices(sides(before), sides(after))}
	for i := range c.pairs {
		c.pairs[i].cases = pairCases(c.pairs[i].before, c.pairs[i].after)
		c.cases = append(c.cases, c.pairs[i].cases...)
	}
	for _, p := range c.cases {
		p.pairRows()
		c.tests += countFunc(p.rows, rowChange.testable)
	}
	for _, p := range c.cases {
		for i := range p.rows {
			p.rows[i].judge(threshold, c.alpha())
		}
	}
	if !slices.ContainsFunc(c.cases, (*casePair).onBothSides) && c.countCases(newlyFailing) == 0 {
		return nil, errors.New("the results have no case in common on devices that match")
	}
	return c, nil
}

// Regressed reports whether a row is slower, or a case fails newly, worse or in another way, is newly skipped, or is missing.
func (c *Comparison) Regressed() bool {
	return slices.ContainsFunc(c.cases, (*casePair).isWorse) || c.count(slower) > 0
}

// alpha shares a 5% chance of a false alarm among all the tests.
func (c *Comparison) alpha() float64 { return 0.05 / float64(max(c.tests, 1)) }

func (c *Comparison) countCases(wanted setback) int {
	return countFunc(c.cases, func(p *casePair) bool { return p.setback() == wanted })
}

// count counts the rows that have one of the outcomes.
func (c *Comparison) count(outcomes ...outcome) (n int) {
	for _, p := range c.cases {
		n += countFunc(p.rows, func(r rowChange) bool { return slices.Contains(outcomes, r.outcome) })
	}
	return n
}

func sides(r *Results) []side {
	byDevice := groupBy(r.targets(), func(t **target) Device { return (*t).device })
	return mapSlice(byDevice, func(same []*target) side { return same })
}

// pairDevices matches on fewer and fewer fields, since a new driver may rename its device. It pairs only a unique match.
func pairDevices(before, after []side) (pairs []devicePair) {
	for _, identity := range []func(Device) Device{
		func(d Device) Device { return d },
		func(d Device) Device { return Device{Name: d.Name, Platform: d.Platform} },
		func(d Device) Device { return Device{Name: d.Name} },
		func(d Device) Device { return Device{Type: d.Type, Platform: d.Platform} },
		func(Device) Device { return Device{} },
	} {
		key := func(s *side) Device { return identity((*s)[0].device) }
		for _, olds := range groupBy(before, key) {
			differs := func(s side) bool { return key(&s) != key(&olds[0]) }
			news := slices.DeleteFunc(slices.Clone(after), differs)
			// What is left over from several devices need have nothing to do with each other.
			leftOver := key(&olds[0]) == (Device{}) && len(pairs) > 0
			if len(olds) == 1 && len(news) == 1 && !leftOver {
				pairs = append(pairs, devicePair{before: olds[0], after: news[0]})
				taken := func(s side) bool { return !differs(s) }
				before = slices.DeleteFunc(before, taken)
				after = slices.DeleteFunc(after, taken)
			}
		}
	}
	for _, s := range before {
		pairs = append(pairs, devicePair{before: s})
	}
	for _, s := range after {
		pairs = append(pairs, devicePair{after: s})
	}
	return pairs
}

func pairCases(before, after side) []*casePair {
	return mapSlice(matchCases(slices.Concat(before, after)), func(u caseByTarget) *casePair {
		p := &casePair{id: u.first().ID, before: withoutBaseline(u[:len(before)].present()), after: withoutBaseline(u[len(before):].present())}
		if slices.ContainsFunc(u, func(c *Case) bool { return c != nil && c.kindsAreGuessed }) {
			p.before = mapSlice(p.before, withGeneralKinds)
			p.after = mapSlice(p.after, withGeneralKinds)
		}
		return p
	})
}

func (p *casePair) onBothSides() bool { return len(p.before) > 0 && len(p.after) > 0 }

// setback is a way in which a case got worse, in the words of the summary.
type setback string

const (
	noSetback        setback = ""
	newlyFailing     setback = "newly failing"
	failingWorse     setback = "failing worse"
	failingOtherwise setback = "failing in another way"
	newlySkipped     setback = "newly skipped"
	missingFromNew   setback = "missing from new"
)

// setback takes the worst of each side's runs, so that a failure in any of them counts.
func (p *casePair) setback() setback {
	if len(p.after) == 0 {
		return missingFromNew
	}
	after := worst(p.after)
	if len(p.before) == 0 {
		if after.Alarming() {
			return newlyFailing
		}
		return noSetback
	}
	before := worst(p.before)
	isSkip := func(c Case) bool { return c.Status == Skip }
	switch {
	case !after.Alarming() && slices.ContainsFunc(p.after, isSkip) && !slices.ContainsFunc(p.before, isSkip):
		return newlySkipped
	case !after.Alarming():
		return noSetback
	case !before.Alarming() || before.hasRightData() && !after.hasRightData():
		return newlyFailing
	case after.severity() > before.severity():
		return failingWorse
	case slices.ContainsFunc(p.after, p.failsInNewWay):
		return failingOtherwise
	}
	return noSetback
}

// failsInNewWay reports whether one of the newer runs fails as none of the older ones did. To be slow is better than to be wrong.
func (p *casePair) failsInNewWay(after Case) bool {
	if !after.Alarming() || after.hasRightData() && !worst(p.before).hasRightData() {
		return false
	}
	for _, mode := range after.failureModes() {
		if !slices.ContainsFunc(p.before, func(before Case) bool { return before.hasMode(mode) }) {
			return true
		}
	}
	return !slices.ContainsFunc(p.before, func(before Case) bool { return before.Status == after.Status })
}

func (p *casePair) isWorse() bool { return p.setback() != noSetback }

// withoutBaseline forgets what a baseline said of the cases, since here the older results take its place.
func withoutBaseline(cases []Case) []Case {
	for i := range cases {
		cases[i].Expected = ""
		cases[i].Unexpected = ""
	}
	return cases
}

// verdictChanged leaves out a case that is missing, which has no verdict.
func (p *casePair) verdictChanged() bool {
	return len(p.after) > 0 && p.isWorse() || p.onBothSides() && worst(p.before).showStatus() != worst(p.after).showStatus()
}
