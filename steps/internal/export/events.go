package export

import (
	"fmt"
	"slices"

	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
)

var fateNames = map[command.Fate]string{command.Fails: "FAILS", command.MayFail: "MAY_FAIL"}

// writeEventCheck has a case for each instruction on callbacks, failed events and timestamps.
func (p *Program) writeEventCheck(action call.Action) {
	switch a := action.(type) {
	case call.RegisterCallback:
		p.registerCallback(a)
	case call.CheckUncalled:
		p.minor(form("check_uncalled($);", number(int64(a.Number))))
	case call.AwaitCallback:
		p.minor(form("await_callback($);", number(int64(a.Number))))
	case call.NoteFate:
		p.minor(form("callbacks[$].fate = $;", number(int64(a.Number)), text(fateNames[a.Fate])))
	case call.CheckCallbacks:
		p.say(form("check_callbacks($);", number(int64(a.Count))))
	case call.NoteFailure:
		if a.Terminates {
			p.features["WITH_TERMINATION"] = ""
			p.minor(text("terminated = 1;"))
		}
	case call.WaitForFailure:
		p.waitForFailure(a)
	case call.WaitForEnd:
		p.minor(form("(void)$;", p.expression(a.Call)))
	case call.RetireFailure:
		p.retireFailure(a)
	case call.CheckTimestamps:
		status := form("timestamps_in_order($, $, __LINE__)", number(int64(len(a.Events))), p.handles(a.Events))
		p.say(p.timed(p.checked(status)))
	default:
		panic(fmt.Sprintf("no C for the instruction %T", a))
	}
}

func (p *Program) registerCallback(a call.RegisterCallback) {
	wanted := text(call.ExecutionStatus(a.Callback.Status).Name)
	timeout := number(a.Callback.Timeout.Milliseconds())
	p.say(form("prepare_callback($, $, $, $, __LINE__);", number(int64(a.Number)), p.argument(a.Args[0]), wanted, timeout))
	for _, made := range a.Do {
		p.features["WITH_ACTIONS"] = ""
		handle := made.Args[0].(*call.Handle)
		switch {
		case made.Sets != nil:
			p.say(form("will(SET_EVENT, $, $);", p.variable(handle), p.argument(made.Args[1])))
		case handle.Type == call.Event:
			p.say(form("will(RELEASE_EVENT, $, 0);", p.variable(handle)))
		default:
			p.say(form("will(RELEASE_OBJECT, $, 0);", p.variable(handle)))
			p.dropVariable(handle)
		}
	}
	function := "on_event"
	if a.Callback.Object != nil {
		function = "on_destruction"
	}
	a.Args = slices.Concat(a.Args, []call.Arg{call.Constant{Name: function}, call.Constant{Name: "prepared"}})
	p.invoke(call.Invoke{Call: a.Call, Timed: true})
}

func (p *Program) retireFailure(a call.RetireFailure) {
	if a.Fate != command.Fails {
		return
	}
	first := p.variable(a.Event)
	if p.repeats[a.Event.Slot] > 0 {
		first = form("launched[$][0]", number(int64(a.Event.Slot)))
	}
	p.minor(form("$\n"+`if (state >= 0) FAIL("state is %d, expected an error, as a user event in the wait list has failed", state);`, askState(first)))
}

// waitForFailure allows the error that a wait gives for a failed event, and may demand it.
func (p *Program) waitForFailure(a call.WaitForFailure) {
	p.say(p.timed(form("state = $", p.expression(a.Call))))
	p.minor(text("if (state != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) CHECK(state);"))
	if a.Fate == command.Fails && p.current.Command.Row.Call != "" {
		p.minor(text(`if (state == CL_SUCCESS) FAIL("clWaitForEvents returned CL_SUCCESS for an event that has failed");`))
	}
}
