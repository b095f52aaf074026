// Package report holds the results of a run and renders them.
package report

import (
	"fmt"
	"strings"
	"time"
)

// FormatVersion is the version of the JSON form of Results.
const FormatVersion = 1

// Results is everything about one run. Every format is rendered from it.
type Results struct {
	FormatVersion int       `json:"format_version"`
	Seed          uint64    `json:"seed"`
	Version       string    `json:"clplan_version"`
	Started       time.Time `json:"started"`
	// Command repeats the run, one argument to an item.
	Command []string `json:"command"`
	Host    Host     `json:"host"`
	// Swept names the axes that --sweep made.
	Swept []string `json:"swept,omitempty"`
	// NotRun counts the cases that --fail-fast or an interrupt left out.
	NotRun int `json:"not_run,omitempty"`
	// Unfinished is set if a run was interrupted or killed. Even if every case ran, the driver's clean-up may not have been seen.
	Unfinished bool `json:"unfinished,omitempty"`
	// Shard is which of Shards parts was run, from 1. Both are 0 for a whole run.
	Shard  int `json:"shard,omitempty"`
	Shards int `json:"shards,omitempty"`
	// Plans are the plans as they were written.
	Plans []Source `json:"plans,omitempty"`
	// Files are those that the plans need beside them.
	Files []File `json:"files,omitempty"`
	// Private lists the home folders, user names and host names that a ticket must not repeat.
	Private []string `json:"private,omitempty"`
	// Runs is set by Merge: the runs that the cases came from, without their cases.
	Runs []Results `json:"runs,omitempty"`
	// Missing is set by Merge, and names the shards that it was not given.
	Missing []string `json:"missing,omitempty"`
	// Baseline is set if the cases were judged by one.
	Baseline *BaselineNotes `json:"baseline,omitempty"`
	// Cases stays the last field, so that it can be written a case at a time.
	Cases []Case `json:"cases"`
}

// Source is the text of a plan.
type Source struct {
	// Name is the Plan of its cases.
	Name string `json:"name"`
	File string `json:"file"`
	Text string `json:"text"`
}

// Host describes the machine.
type Host struct {
	OS   string `json:"os"`
	Arch string `json:"arch"`
	CPUs int    `json:"cpus"`
	// TimerNS is the smallest step that the host's clock was seen to take.
	TimerNS int64 `json:"timer_ns"`
}

// Status is a case's verdict.
type Status string

// The verdicts.
const (
	Pass    Status = "pass"
	Skip    Status = "skip"
	Fail    Status = "fail"
	Slow    Status = "slow"
	Crash   Status = "crash"
	Timeout Status = "timeout"
	Error   Status = "error"
)

// Case is the outcome of one case on one device.
type Case struct {
	ID          string `json:"id"`
	Plan        string `json:"plan"`
	Description string `json:"description,omitempty"`
	// Spec names the section of the specification that the plan tests.
	Spec   string `json:"spec,omitempty"`
	Status Status `json:"status"`
	Reason string `json:"reason"`
	// Tolerated is set if the plan lists the status under tolerate, so that it leaves the exit code alone.
	Tolerated bool `json:"tolerated,omitempty"`
	// Expected is the status that a baseline lists for the case, which may be "flaky" or "omit".
	Expected Status `json:"expected,omitempty"`
	// Unexpected says how the result differs from the baseline, if it does.
	Unexpected string `json:"unexpected,omitempty"`
	// Retries are the outcomes of running the case again. Flaky is set if one differs from the first.
	Retries []string `json:"retries,omitempty"`
	Flaky   bool     `json:"flaky,omitempty"`
	// Checks counts the checks that were made, and Failures those that failed.
	Checks   int     `json:"checks"`
	Failures int     `json:"failures"`
	Device   Device  `json:"device"`
	Axes     []Param `json:"axes,omitempty"`
	Params   []Param `json:"params,omitempty"`
	Warmup   int64   `json:"warmup"`
	Loops    int64   `json:"loops"`
	// Balance says how one of the Params got its value, if the plan left that to trial runs.
	Balance string `json:"balance,omitempty"`
	// Run is the case's index in Results.Runs, if there are any.
	Run int `json:"run,omitempty"`
	// Disturbed is set if other cases were running at the same time.
	Disturbed bool `json:"disturbed,omitempty"`
	// EarlierCases counts the cases that the same process had run before. It is set only after a crash or a timeout, which they may have caused.
	EarlierCases int `json:"earlier_cases,omitempty"`
	// Ranking is set if the plan's cases are rival ways of doing one thing.
	Ranking *Ranking `json:"ranking,omitempty"`
	// Rows are the timed calls, and Untimed the checks outside them.
	Rows     []Row     `json:"rows"`
	Untimed  []Row     `json:"untimed,omitempty"`
	Findings []Finding `json:"findings,omitempty"`
	// Printed is the start of what the case's kernels, and the driver, wrote to the standard output.
	Printed string `json:"printed,omitempty"`

	// kindsAreGuessed is set by Read if the findings were saved without kinds.
	kindsAreGuessed bool
}

// Alarming reports whether the case counts against the run: it is unexpected, or it went wrong and is neither tolerated nor expected.
func (c *Case) Alarming() bool {
	return c.Unexpected != "" || c.wentWrong() && !c.Tolerated && !c.isExpected()
}

// hasRightData reports whether the case's times are those of work that was really done.
func (c *Case) hasRightData() bool { return (c.Status == Pass || c.Status == Slow) && c.Failures == 0 }

// wentWrong is like Alarming, but includes what is tolerated or expected.
func (c *Case) wentWrong() bool { return c.Status != Pass && c.Status != Skip }

// Ranking says that cases which differ only on Axis are rivals, to be ranked by their loop's time.
type Ranking struct {
	Axis string `json:"axis"`
	// Bytes is what one loop delivers, however often it copies them on the way, or 0.
	Bytes int64 `json:"bytes,omitempty"`
}

// Device identifies a device and its driver.
type Device struct {
	Index           int    `json:"index"`
	Name            string `json:"name"`
	Type            string `json:"type"`
	Vendor          string `json:"vendor"`
	Version         string `json:"opencl_version"`
	Driver          string `json:"driver_version"`
	Platform        string `json:"platform"`
	PlatformVersion string `json:"platform_version"`
}

// Param is the value of a param or an axis, as text.
type Param struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Row is one call of one step, over all loops.
type Row struct {
	// Step is the step's place in its Section (setup, steps or teardown), from 1.
	Step    int    `json:"step"`
	Section string `json:"section"`
	Verb    string `json:"verb"`
	Label   string `json:"label"`
	Call    string `json:"call"`
	// Bytes is what one sample moved: 0 for a map that was not seen to move anything.
	Bytes  int64   `json:"bytes"`
	HostNS []int64 `json:"host_ns"`
	// DeviceNS is absent unless every sample has credible timestamps.
	DeviceNS []int64         `json:"device_ns,omitempty"`
	Overlap  []OverlapSample `json:"overlap,omitempty"`
	// Timeline shows the last sample of an overlap.
	Timeline []Span `json:"timeline,omitempty"`
	Checks   int    `json:"checks,omitempty"`
	Failures int    `json:"failures,omitempty"`
	// NoRate says why bytes over time would mislead, and Caveat what to bear in mind about it.
	NoRate string `json:"no_rate,omitempty"`
	Caveat string `json:"caveat,omitempty"`
	// Answers are the first few different answers that a query gave.
	Answers []string `json:"answers,omitempty"`
}

// OverlapSample splits up one execution of an overlap step.
type OverlapSample struct {
	// HostNS is the CPU's work on data. DeviceNS sums the commands' device times.
	HostNS   int64 `json:"host_ns"`
	DeviceNS int64 `json:"device_ns"`
	// HiddenNS is how much less than their sum the step took, of at most HideableNS.
	HiddenNS   int64 `json:"hidden_ns"`
	HideableNS int64 `json:"hideable_ns"`
	// ConcurrentNS is how long commands of different queues ran at once, by the device's clock.
	ConcurrentNS int64 `json:"concurrent_ns"`
}

// Span is a stretch of work, in nanoseconds from the start of an overlap. A
// command is placed by how long after its enqueue the device says that it began.
type Span struct {
	// Lane is "host", or "queue" and the queue's name.
	Lane    string `json:"lane"`
	Label   string `json:"label"`
	StartNS int64  `json:"start_ns"`
	EndNS   int64  `json:"end_ns"`
}

// Finding is something that went wrong. Of a check that fails repeatedly, it is the first time.
type Finding struct {
	Kind Kind `json:"kind,omitempty"`
	// Code is the status that the call or its command gave, such as CL_INVALID_VALUE.
	Code string `json:"code,omitempty"`
	// Unclear says why the specification may allow what was found, where it can be read both ways.
	Unclear string `json:"unclear,omitempty"`
	Label   string `json:"label,omitempty"`
	// Position is file:line:column.
	Position string `json:"position,omitempty"`
	Call     string `json:"call,omitempty"`
	// Arguments is that call with its arguments. If its step makes several such calls, "or" joins them.
	Arguments string `json:"arguments,omitempty"`
	// When is "setup", "teardown" or "loop N", counted from 0 with the warm-up.
	When string `json:"when,omitempty"`
	// Execution counts the executions of all steps in the case, from 1, up to the one whose check failed.
	Execution int64 `json:"execution,omitempty"`
	// FailedLoops counts the loops in which this check failed.
	FailedLoops int       `json:"failed_loops,omitempty"`
	Message     string    `json:"message"`
	Mismatch    *Mismatch `json:"mismatch,omitempty"`
	// Log is a compiler's log, the end of a dead worker's stderr, or the plan's line.
	Log string `json:"log,omitempty"`
}

// Summary is the finding on one line.
func (f Finding) Summary() string {
	text := f.Message
	if m := f.Mismatch; m != nil && len(m.Examples) > 0 {
		first := m.Examples[0]
		text += fmt.Sprintf("; first at %s: want %s, got %s", first.At, first.Want, first.Got)
		text = strings.Join(append([]string{text}, m.Diagnosis...), "; ")
	}
	if f.Unclear != "" {
		text = unclearPrefix + text + "; " + unclearNote + f.Unclear
	}
	if f.Label != "" {
		text = f.Label + ": " + text
	}
	if f.Position != "" {
		text = f.Position + ": " + text
	}
	return text
}

// Mismatch is wrong data.
type Mismatch struct {
	// Wrong of Total are counted in Unit: pixels, values or bytes.
	Wrong int64  `json:"wrong"`
	Total int64  `json:"total"`
	Unit  string `json:"unit"`
	// Low and High are the corners of the box around the wrong pixels, or the first and last wrong byte.
	Low  []int64 `json:"low"`
	High []int64 `json:"high"`
	// Examples are the first few. There is at least one.
	Examples []Example `json:"examples"`
	// Diagnosis is what happened, if the bytes could be traced.
	Diagnosis []string `json:"diagnosis,omitempty"`
	// Route lists the steps that the first wrong byte passed through, and Since says from when.
	Route []string `json:"route,omitempty"`
	Since string   `json:"since,omitempty"`
	// Map draws the checked region: # is wrong, + partly wrong and . right.
	Map []string `json:"map,omitempty"`
}

// Example is one wrong element.
type Example struct {
	// At is "pixel (3, 4)" or "byte 17".
	At   string `json:"at"`
	Want string `json:"want"`
	Got  string `json:"got"`
}
