package worker

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/report"
)

// Death is how and where a worker ended.
type Death struct {
	finding      report.Finding
	line, column int
	// interrupted says that clplan itself was told to stop, which is no finding.
	interrupted bool
}

func (d *Death) Error() string { return d.finding.Summary() }

func interruption() *Death {
	return &Death{finding: report.Finding{Message: "interrupted"}, interrupted: true}
}

// postMortem is what is known about a dead worker.
type postMortem struct {
	state *sharedState
	// thread is the marker of the thread that is to blame, if that is known.
	thread *marker
	// printed is the end of what the driver printed, and dump the start of Go's dump.
	printed, dump string
	// exitStatus is in words. signal names the one that ended the process, if one did.
	exitStatus, signal string
}

// faultSignals are those that a process brings on itself. Any other comes from outside.
var faultSignals = []string{"SIGSEGV", "SIGBUS", "SIGABRT", "SIGILL", "SIGFPE", "SIGTRAP", "SIGSYS"}

var (
	// Go turns a signal that it catches into an exit status, and names it only in its dump.
	dumpedSignal = lazy.NewRegexp(`(?m)^(?:\[signal )?(SIG[A-Z]+): `)
	// ownFailure is how the Go runtime reports trouble that is not a fault in memory.
	ownFailure = lazy.NewRegexp(`(?m)^(panic: |runtime/cgo: |fatal error: (runtime: )?(out of memory|stack overflow))`)
)

// signalOrStatus is the signal that ended the worker, or else its exit status.
func (r postMortem) signalOrStatus() string {
	match := dumpedSignal.FindStringSubmatch(r.dump)
	switch {
	case match != nil:
		return match[1]
	case r.signal != "":
		return r.signal
	}
	return r.exitStatus
}

func (r postMortem) killedFromOutside() bool {
	signalled := r.signalOrStatus() != r.exitStatus
	return signalled && !slices.Contains(faultSignals, r.signalOrStatus())
}

// at is the marker that says where the worker died.
func (r postMortem) at() *marker {
	return cmp.Or(r.thread, r.state.faultingThread(r.dump), &r.state.marker)
}

// place is the call or the CPU's work that the worker was in, if any, and a phrase for it.
func (r postMortem) place() (call, phrase string) {
	call = r.at().call.String()
	work := r.at().hostWork.String()
	switch {
	case call == exitCall:
		return call, "in exit, as the driver's destructors and exit handlers ran"
	case r.at().inCall():
		return call, "in " + call
	case r.at() == &r.state.marker && r.state.threaded.Load():
		return "", "while the plan's threads ran"
	case work != "":
		return work, "in " + work + ", as the CPU used mapped or host memory"
	}
	return "", "between calls, after " + call
}

// crash describes a worker that ended without being asked to, or not as it was asked to.
func (r postMortem) crash() *Death {
	_, where := r.place()
	switch {
	case r.killedFromOutside():
		message := fmt.Sprintf("the worker was killed from outside (%s) %s", r.signalOrStatus(), where)
		if r.signalOrStatus() == "SIGKILL" {
			message += ", perhaps for lack of memory"
		}
		return r.death(report.KindInternal, message)
	case r.state.callStartsAndEnds.Load() == 0 || ownFailure.MatchString(r.dump):
		r.printed = printedText([]byte(r.printed + "\n" + r.dump))
		return r.death(report.KindInternal, fmt.Sprintf("clplan's worker failed (%s)", r.signalOrStatus()))
	}
	return r.death(report.KindCrash, fmt.Sprintf("the process died %s (%s)", where, r.signalOrStatus()))
}

// hang describes a worker that was killed for staying in one call.
func (r postMortem) hang(timeout time.Duration) *Death {
	call, where := r.place()
	if call == exitCall {
		return r.death(report.KindTimeout, fmt.Sprintf("the process hung for %s %s", timeout, where))
	}
	message := fmt.Sprintf("%s did not return within %s", call, timeout)
	if r.at().gated {
		return r.death(report.KindStall, message+"; a user event was still unset, and a correct driver may stall behind one")
	}
	return r.death(report.KindTimeout, message)
}

func (r postMortem) death(kind report.Kind, message string) *Death {
	finding := report.Finding{Kind: kind, Message: message, Label: r.at().label.String(), When: r.at().section.String(), Log: r.printed}
	finding.Call, _ = r.place()
	finding.Message += r.state.describeThreads(r.at())
	if finding.When == "steps" {
		finding.When = fmt.Sprintf("loop %d", r.state.loop.Load())
	}
	if kind != report.KindInternal {
		finding.Unclear = r.at().unclear.String()
		compiling := finding.Call == "clBuildProgram" || finding.Call == "clCreateKernel"
		switch {
		case !r.state.ownKernel.Load():
		case compiling && kind == report.KindTimeout:
			finding.Message += "; a correct compiler may need longer than this for a large kernel"
		default:
			finding.Message += "; a correct driver does this too if the plan's own kernel goes out of bounds or never ends"
		}
	}
	return &Death{finding: finding, line: r.at().line, column: r.at().column}
}

// Blame adds an error from this package to the findings of a case from the given plan file, and judges
// the case with nothing tolerated. An interrupt is no finding: it leaves a case that has none with no status.
func Blame(result *report.Case, err error, file string) {
	death, ok := errors.AsType[*Death](err)
	if !ok {
		death = &Death{finding: report.Finding{Kind: report.KindInternal, Message: err.Error()}}
	}
	finding := death.finding
	if death.line > 0 {
		finding.Position = fmt.Sprintf("%s:%d:%d", file, death.line, death.column)
	}
	if death.interrupted {
		result.Status = ""
	} else {
		result.Findings = append(result.Findings, finding)
	}
	result.Judge(toleratesNothing)
}

func toleratesNothing(report.Status) bool { return false }
