package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A baseline has these two statuses besides those of a case.
const (
	anyOutcome Status = "flaky"
	omitted    Status = "omit"
)

// Baseline is the results that are known of a driver. A case that it does not list should pass.
type Baseline struct {
	file    string
	entries []*baselineEntry
	// byID has the entries without a wildcard, and wildcards the others, the most specific first.
	byID      map[string]*baselineEntry
	wildcards []*baselineEntry
}

// baselineEntry is one line of a baseline.
type baselineEntry struct {
	line int
	// id is as written, and literals are its parts between the wildcards.
	id       string
	literals []string
	// pattern is nil if there is no wildcard.
	pattern *regexp.Regexp
	status  Status
	modes   []failureMode
	comment string
}

// BaselineNotes says what a baseline did to a run, apart from its verdict on each case.
type BaselineNotes struct {
	File string `json:"file"`
	// Omitted counts the cases that the baseline kept from running.
	Omitted int `json:"omitted,omitempty"`
	// Unmatched are the entries that match no case of a plan that ran, each as a sentence.
	Unmatched []string `json:"unmatched,omitempty"`
	// Kept are the flaky and omit lines. No result can disprove them, so a new baseline repeats them.
	Kept []string `json:"kept,omitempty"`
}

// baselineID is an id as a line of text can hold it.
func baselineID(id string) string { return strings.TrimSpace(oneLine(id)) }

// find returns nil if the id is not listed.
func (b *Baseline) find(id string) *baselineEntry {
	id = baselineID(id)
	if entry := b.byID[id]; entry != nil {
		return entry
	}
	for _, entry := range b.wildcards {
		if entry.pattern.MatchString(id) {
			return entry
		}
	}
	return nil
}

// Omits reports whether the case with this id is not to run.
func (b *Baseline) Omits(id string) bool {
	entry := b.find(id)
	return entry != nil && entry.status == omitted
}

// Judge sets a case's Expected and Unexpected, once it has its status.
func (b *Baseline) Judge(c *Case) {
	c.Expected = ""
	c.Unexpected = ""
	entry := b.find(c.ID)
	if entry == nil {
		c.Unexpected = c.surpriseIfNotListed()
		return
	}
	c.Expected = entry.status
	listed := fmt.Sprintf("line %d of the baseline has %s", entry.line, showOutcome(entry.status, entry.modes))
	switch {
	case entry.status == anyOutcome || entry.status == omitted:
	case entry.status == Pass:
		c.Unexpected = c.surpriseIfNotListed()
	case c.Status == Pass:
		c.Unexpected = "it passes, but " + listed
	case c.Status != entry.status:
		c.Unexpected = fmt.Sprintf("another status, %s; %s", showOutcome(c.Status, c.failureModes()), listed)
	case entry.modes != nil && !sameModes(entry.modes, c.failureModes()):
		c.Unexpected = fmt.Sprintf("another way of failing, %s; %s", showModes(c.failureModes()), listed)
	}
}

func (c *Case) surpriseIfNotListed() string {
	switch {
	case c.Status == Pass || c.Tolerated:
		return ""
	case c.Status == Skip:
		return "a new skip: " + c.Reason
	}
	return "a new " + showOutcome(c.Status, c.failureModes())
}

// Notes lists the entries that are for one of the plans, but match none of the ids. Those should be all the ids that the plans have.
func (b *Baseline) Notes(plans, ids []string) *BaselineNotes {
	ids = mapSlice(ids, baselineID)
	slices.Sort(ids)
	notes := &BaselineNotes{File: b.file}
	for _, entry := range b.entries {
		if entry.status == anyOutcome || entry.status == omitted {
			notes.Kept = append(notes.Kept, baselineLine(entry.id, entry.status, nil)+textIf(entry.comment != "", " # "+entry.comment))
		}
		if slices.ContainsFunc(plans, entry.isForPlan) && !entry.matchesAny(ids) {
			notes.Unmatched = append(notes.Unmatched, fmt.Sprintf("%s:%d: %s matches no case", b.file, entry.line, entry.id))
		}
	}
	return notes
}

func (e *baselineEntry) isForPlan(plan string) bool {
	plan = baselineID(plan)
	start := e.literals[0]
	return start == plan || strings.HasPrefix(start, plan+"/") || e.pattern != nil && strings.HasPrefix(plan, start)
}

func (e *baselineEntry) matchesAny(sortedIDs []string) bool {
	if e.pattern != nil {
		return slices.ContainsFunc(sortedIDs, e.pattern.MatchString)
	}
	_, found := slices.BinarySearch(sortedIDs, e.literals[0])
	return found
}

// Apply judges saved results, in place of any baseline that they were run with.
func (b *Baseline) Apply(results *Results) {
	var wholePlans, ids []string
	for i := range results.Cases {
		c := &results.Cases[i]
		b.Judge(c)
		ids = append(ids, c.ID)
		if results.isComplete() && results.runs()[c.Run].hasAllCases() {
			wholePlans = appendNew(wholePlans, c.Plan)
		}
	}
	// The results cannot have the cases that were omitted.
	for _, entry := range b.entries {
		if entry.status == omitted {
			ids = append(ids, strings.Join(entry.literals, "*"))
		}
	}
	notes := b.Notes(wholePlans, ids)
	replace := func(run *Results) {
		own := *notes
		if run.Baseline != nil {
			own.Omitted = run.Baseline.Omitted
		}
		run.Baseline = &own
	}
	replace(results)
	for i := range results.Runs {
		replace(&results.Runs[i])
	}
}

// hasAllCases reports whether the run's command line left no case of its plans out, apart from other shards.
func (r *Results) hasAllCases() bool {
	// An id that is given as a plan has an = in it, and so has a --set, which may narrow an axis.
	narrows := func(word string) bool { return word == "--case" || word == "--failed" || strings.Contains(word, "=") }
	return !slices.ContainsFunc(r.Command, narrows)
}

// mergeBaselineNotes returns nil if none of the runs had a baseline.
func mergeBaselineNotes(runs []Results) *BaselineNotes {
	var merged BaselineNotes
	var files []string
	for _, run := range runs {
		if run.Baseline == nil {
			continue
		}
		files = appendNew(files, run.Baseline.File)
		merged.Omitted += run.Baseline.Omitted
		for _, text := range run.Baseline.Unmatched {
			merged.Unmatched = appendNew(merged.Unmatched, text)
		}
		for _, line := range run.Baseline.Kept {
			merged.Kept = appendNew(merged.Kept, line)
		}
	}
	if files == nil {
		return nil
	}
	merged.File = strings.Join(files, ", ")
	return &merged
}
