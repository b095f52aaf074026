package driver

import (
	"errors"
	"fmt"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/record"
)

const (
	// errorInWaitList is CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST.
	errorInWaitList = -14

	afterTermination = "once a command has been terminated, what its context does is implementation-defined"
)

// failedEvents is what a case's failed user events have done to its context.
type failedEvents struct {
	failed bool
	// doubt is set once a command has been terminated. It says why the driver may do anything from then on.
	doubt string
}

// FailedEvent reports whether the case has set a user event to an error. No other case should then use the context.
func (f *failedEvents) FailedEvent() (failed bool, doubt string) { return f.failed, f.doubt }

func (f *failedEvents) noteFailure(a call.NoteFailure) {
	f.failed = true
	if a.Terminates {
		f.doubt = afterTermination
	}
}

// excuse turns a call's error into a skip, if it comes after a command has been terminated.
func (f *failedEvents) excuse(err error) error {
	_, refused := errors.AsType[*device.Error](err)
	if !refused || f.doubt == "" {
		return err
	}
	return &command.Skip{Reason: fmt.Sprintf("%v, as it may: %s", err, f.doubt)}
}

// certain is a step whose findings no terminated command excuses.
func certain(step *command.Step) *command.Step {
	copied := *step
	copied.Unclear = ""
	return &copied
}

func (e *Engine) waitForFailure(a *call.WaitForFailure) error {
	row := e.recorder.Row(e.current)
	start := now()
	err := e.makeCall(&a.Call)
	took := now() - start
	if err != nil && !isStatus(err, errorInWaitList) {
		return err
	}
	row.Add(e.current.Step, record.Sample{HostNS: took})
	if row != nil && a.Fate == command.Fails {
		row.Check(e.current.Step, err != nil, func() report.Finding {
			message := "clWaitForEvents returned CL_SUCCESS for an event that has failed"
			return report.Finding{Kind: report.KindWrongStatus, Code: "CL_SUCCESS", Message: message}
		})
	}
	return nil
}

func (e *Engine) retireFailure(a call.RetireFailure) error {
	o := e.slot(a.Event).op
	e.setRunning(o, false)
	if a.Fate != command.Fails {
		return nil
	}
	// Of several launches, only the first is sure to have had the user event in its wait list.
	err := o.events[0].Outcome(true)
	failure, isError := errors.AsType[*device.Error](err)
	terminated := isError && failure.Late
	if isError && !terminated {
		return err
	}
	outcome := command.Command{Step: o.source.Step, Row: command.Row{Call: o.source.Row.Call, Untimed: true}}
	e.recorder.Row(&outcome).Check(certain(o.source.Step), terminated, func() report.Finding {
		message := "the event of " + o.source.Row.Call + " has no error for its status, although a user event in its wait list has failed"
		return report.Finding{Kind: report.KindViolation, Message: message}
	})
	return nil
}
