package capture

import (
	"fmt"
	"slices"
)

// eventKind is that of a command's event, which has a name only while later steps refer to it.
const eventKind = "e"

type event struct {
	*thing
	isUser bool
	// isOver is set once the plan has waited for it, or has set it.
	isOver bool
}

func (c *converter) waitList(k *call) []*thing {
	var things []*thing
	for _, handle := range k.list("wait-for") {
		if e := c.events[handle]; e == nil {
			c.notes.add(k.kind, k.step, "it waits for an event that no recorded call has made, and the replay does not")
		} else if !slices.Contains(things, e.thing) {
			things = append(things, e.thing)
		}
	}
	return things
}

func (c *converter) flush(k *call) { c.add(k, "flush").of(&c.queue(k.word("queue")).thing) }

func (c *converter) finish(k *call) { c.add(k, "finish").of(&c.queue(k.word("queue")).thing) }

func (c *converter) waitForEvents(k *call) {
	s := c.add(k, "wait")
	s.waitFor = c.waitList(k)
	for _, handle := range k.list("wait-for") {
		if e := c.events[handle]; e != nil {
			e.isOver = true
		}
	}
}

// await adds a wait for what the program has learned to be complete in some other way.
func (c *converter) await(how string, events []*thing) *step {
	s := c.addOwn("wait")
	s.call = how
	s.waitFor = events
	return s
}

func (c *converter) awaitOnce(how string, e *event) *step {
	if e == nil || e.isOver {
		return nil
	}
	e.isOver = true
	return c.await(how, []*thing{e.thing})
}

func (c *converter) seePolled(e entry) {
	s := c.awaitOnce("clGetEventInfo", c.events[e.word("handle")])
	if s != nil {
		c.notes.add(s.call, s, "the program saw a command complete by asking for its status, and the replay waits for it there")
	}
}

func (c *converter) marker(k *call) { c.enqueueMarker(k) }

func (c *converter) enqueueMarker(k *call) *step { return c.enqueueOnQueue(k, "marker") }

func (c *converter) barrier(k *call) { c.enqueueOnQueue(k, "barrier") }

// enqueueOnQueue is for the verbs whose value is their queue.
func (c *converter) enqueueOnQueue(k *call, verb string) *step {
	s := c.enqueue(k, verb)
	s.of(s.queue)
	s.queue = nil
	s.sync = syncEnqueue
	return s
}

func (c *converter) createUserEvent(k *call) {
	e := &event{thing: &thing{kind: "gate", references: 1}, isUser: true}
	c.events[k.result()] = e
	c.add(k, "create-event").of(e.thing).makes = e.thing
}

func (c *converter) event(handle uint64) *event {
	if e := c.events[handle]; e != nil {
		return e
	}
	return &event{thing: &thing{kind: unknownKind}}
}

func (c *converter) setUserEvent(k *call) {
	e := c.event(k.word("handle"))
	e.isOver = true
	s := c.add(k, "set-event")
	if status := int32(k.word("value")); status == 0 {
		s.of(e.thing)
	} else {
		s.setName("name", e.thing).set("status", fmt.Sprint(status))
	}
}

func (c *converter) setEventCallback(k *call) {
	e := c.event(k.word("handle"))
	s := c.add(k, "callback").setName("on", e.thing)
	switch k.word("when") {
	case 0:
		c.callbacks[k.number] = e
	case 1:
		s.set("status", "RUNNING")
	default:
		s.set("status", "SUBMITTED")
	}
}

func (c *converter) retainEvent(k *call) { c.event(k.word("handle")).references++ }

// releaseEvent adds a step only for a user event. clplan releases a command's event once nothing refers to it.
func (c *converter) releaseEvent(k *call) {
	e := c.event(k.word("handle"))
	e.references--
	if e.references != 0 {
		return
	}
	delete(c.events, k.word("handle"))
	if e.isUser && e.isOver {
		s := c.add(k, "release").of(e.thing)
		s.ends = e.thing
	}
}
