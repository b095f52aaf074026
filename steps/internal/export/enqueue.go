package export

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/call"
)

// This file follows an op from its enqueue to the release of its event.

func slotOf(event *call.Handle) code { return number(int64(event.Slot)) }

func (p *Program) enqueue(a call.Enqueue) {
	slot := slotOf(a.Event)
	p.repeats[a.Event.Slot] = a.Repeats
	delete(p.clocks, a.Event.Slot)
	row, isTimed := p.row()
	if isTimed {
		p.clocks[a.Event.Slot] = row
		p.say(form("start_clock($, $);", slot, row))
	}
	enqueue := p.statements(a.Call, untimed)
	if p.current.When == call.Attempted {
		// A driver that refuses a call may look at the event, which in clplan is empty.
		enqueue = form("$ = NULL;\n$", p.variable(a.Event), enqueue)
	}
	p.say(enqueue)
	if a.Repeats > 0 {
		p.mostRepeats = max(p.mostRepeats, a.Repeats)
		p.eachEarlierEvent(a.Event, func(earlier code) code { return p.repeat(a, earlier) })
	}
	if a.Flush != nil {
		p.add(statement{code: form("CHECK($);", p.expression(*a.Flush)), role: flushes})
	}
	if isTimed {
		p.add(statement{code: form("stop_clock($);", slot), role: stopsClock})
	}
}

// repeat keeps an op's event in earlier, and makes the call that replaces it. If that call waits for the event, it gets a copy:
// the specification forbids a call to put its event into its own wait list.
func (p *Program) repeat(a call.Enqueue, earlier code) code {
	keep := form("$ = $;", earlier, p.variable(a.Event))
	repeat := *a.Repeat
	repeat.Args = slices.Clone(repeat.Args)
	for i, arg := range repeat.Args {
		if waitList, isList := arg.(call.Handles); isList && slices.Equal(waitList, call.Handles{a.Event}) {
			keep = form("cl_event previous = $", keep)
			repeat.Args[i] = call.Constant{Name: "&previous"}
		}
	}
	return form("$\nCHECK($);", keep, p.expression(repeat))
}

// eachEarlierEvent does something with the events that an op's repeats have replaced.
func (p *Program) eachEarlierEvent(event *call.Handle, do func(earlier code) code) {
	if repeats := p.repeats[event.Slot]; repeats > 0 {
		body := do(form("launched[$][n]", slotOf(event)))
		p.minor(form("for (size_t n = 0; n < $; n++) {\n$\n}", number(repeats), body.indented()))
	}
}

func (p *Program) ownWait(event *call.Handle) {
	_, isTimed := p.clocks[event.Slot]
	if isTimed {
		p.dropLast(stopsClock)
	}
	p.add(statement{code: form("CHECK(clWaitForEvents(1, &$));", p.variable(event)), role: waitsForEvent})
	if isTimed {
		p.minor(form("stop_clock_after_wait($);", slotOf(event)))
	}
}

func (p *Program) noteLag(event *call.Handle) {
	p.features["WITH_LAG"] = ""
	p.minor(form("note_lag($);", p.variable(event)))
	if row, isTimed := p.clocks[event.Slot]; isTimed {
		p.minor(form("no_rate_if_behind($);", row))
	}
}

func askState(event code) code {
	return form("CHECK(clGetEventInfo($, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));", event)
}

// eventStatusCheck fails for an error, and for an event that is not complete although it has been waited for.
func eventStatusCheck(event code, waitedFor bool) code {
	asks := askState(event)
	if waitedFor {
		return form("$\nCHECK(state);", asks)
	}
	return form("$\nif (state < 0) CHECK(state);", asks)
}

func (p *Program) retire(a call.Retire) {
	p.eachEarlierEvent(a.Event, func(earlier code) code { return eventStatusCheck(earlier, false) })
	if !a.WaitedFor || !p.askWithWait(a.Event) {
		p.minor(eventStatusCheck(p.variable(a.Event), a.WaitedFor))
	}
	if _, isTimed := p.clocks[a.Event.Slot]; isTimed {
		p.minor(form("read_clock($);", slotOf(a.Event)))
	}
	p.dropVariable(a.Unmaps)
}

func (p *Program) releaseEvent(event *call.Handle) {
	p.eachEarlierEvent(event, func(earlier code) code { return form("CHECK(clReleaseEvent($));", earlier) })
	delete(p.repeats, event.Slot)
	delete(p.clocks, event.Slot)
	p.minor(form("CHECK(clReleaseEvent($));", p.variable(event)))
}

// askWithWait makes one statement of an event's wait and the check of its status, if they follow each other.
func (p *Program) askWithWait(event *call.Handle) bool {
	last := len(p.pending) - 1
	if last < 0 || p.pending[last].role != waitsForEvent || !slices.Equal(p.pending[last].numbers, slotOf(event).numbers) || p.current.When != call.Always {
		return false
	}
	p.pending[last].code = form("WAIT($);", p.variable(event))
	p.pending[last].role = ordinary
	return true
}
