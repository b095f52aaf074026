package worker

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/clplan/clplan/report"
)

// StallNote is in the message of a timeout that may be no fault of the driver's.
const StallNote = "a user event was still unset, and a correct driver may stall behind one"

// Death is how and where a worker ended.
type Death struct {
	status       report.Status
	finding      report.Finding
	line, column int
}

func (d *Death) Error() string { return d.finding.Summary() }

// bury kills the worker and reads its beacon. The status Error stands for an interrupt.
func (w *Worker) bury(status report.Status, timeout time.Duration) *Death {
	w.kill()
	b := w.beacon
	d := &Death{status, report.Finding{Label: b.label.String(), When: b.section.String(), Log: w.stderr.String()}, b.line, b.column}
	if d.finding.When == "steps" {
		d.finding.When = fmt.Sprintf("loop %d", b.loop.Load())
	}
	where := "between calls, after " + b.call.String()
	if b.ticks.Load()%2 == 1 {
		d.finding.Call, where = b.call.String(), "in "+b.call.String()
	} else if work := b.hostWork.String(); work != "" {
		d.finding.Call, where = work, "in "+work+", as the CPU used mapped or host memory"
	}
	// Go turns a fatal signal into an exit status, and names it only on stderr.
	if signal := fatalSignal.FindString(d.finding.Log); signal != "" {
		w.ending = signal
	}
	switch {
	case status == report.Timeout:
		d.finding.Message = fmt.Sprintf("%s did not return within %s", d.finding.Call, timeout)
	case status == report.Error:
		d.finding.Message = "interrupted"
	case b.ticks.Load() == 0 || ownFailure.MatchString(d.finding.Log):
		d.status, d.finding.Message = report.Error, fmt.Sprintf("clplan's worker failed (%s)", w.ending)
	case strings.HasSuffix(w.ending, "killed"):
		// No driver sends itself SIGKILL.
		d.status, d.finding.Message = report.Error, fmt.Sprintf("the worker was killed from outside %s, perhaps for lack of memory", where)
	default:
		d.finding.Message = fmt.Sprintf("the process died %s (%s)", where, w.ending)
	}
	if b.gated && d.status == report.Timeout {
		d.finding.Message += "; " + StallNote
	}
	if b.ownKernel && d.status != report.Error {
		d.finding.Message += "; a correct driver does this too if the plan's own kernel goes out of bounds or never ends"
	}
	return d
}

var fatalSignal = regexp.MustCompile(`\bSIG(SEGV|BUS|ABRT|ILL|FPE|TRAP)\b`)

// ownFailure is how the Go runtime reports trouble that is not a fault in memory.
var ownFailure = regexp.MustCompile(`(?m)^(panic: |fatal error: (runtime: )?(out of memory|stack overflow))`)

// Blame makes an error from this package the verdict of a case from the given plan file.
func Blame(result *report.Case, err error, file string) {
	d, ok := errors.AsType[*Death](err)
	if !ok {
		d = &Death{status: report.Error, finding: report.Finding{Message: err.Error()}}
	}
	finding := d.finding
	finding.Kind = map[report.Status]report.Kind{
		report.Crash: report.KindCrash, report.Timeout: report.KindTimeout, report.Fail: report.KindWrongStatus, report.Error: report.KindInternal,
	}[d.status]
	if d.line > 0 {
		finding.Position = fmt.Sprintf("%s:%d:%d", file, d.line, d.column)
	}
	result.Status, result.Reason, result.Findings = d.status, finding.Summary(), append(result.Findings, finding)
}
