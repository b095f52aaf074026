package generate

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/edit"
)

// recentOp picks a command that has an id, and makes one if need be.
func (b *builder) recentOp() *op {
	if pending := b.pending(func(*op) bool { return true }); len(pending) > 0 && b.chance(80) {
		return pending[len(pending)-1]
	}
	if len(b.ops) > 0 && b.chance(30) {
		return pick(b, b.ops...)
	}
	before := len(b.ops)
	if !b.mustNotWait {
		b.enqueueSeveral()
	}
	if len(b.ops) == before {
		b.marker()
	}
	return b.ops[len(b.ops)-1]
}

func (b *builder) marker() { b.markerIn(b.anyQueue()) }

// markerIn adds a marker that stands in for the commands that it follows, so later ones wait for it and not for them.
func (b *builder) markerIn(q *queue) {
	own := &op{id: b.newName("event"), queue: q}
	followed := b.pending(func(o *op) bool { return o.queue == own.queue })
	if b.chance(40) || b.gates != nil {
		followed = b.pending(func(*op) bool { return b.chance(70) })
		own.after = followed
	}
	b.flushFor(own.queue, own.after)
	step := edit.Map("marker", edit.Text(own.queue.name)).With("wait-for", edit.Texts(append(ids(own.after), b.gates...)...))
	b.gates = nil
	b.add(b.unawaited(step, own))
	for _, o := range b.objects {
		for i, u := range o.uses {
			if slices.Contains(followed, u.op) {
				o.uses[i].op = own
			}
		}
	}
}

// unawaited gives a command its id, and sometimes leaves it unflushed.
func (b *builder) unawaited(step edit.Node, own *op) edit.Node {
	sync := "none"
	if b.allows("flush") && b.chance(20) {
		sync = "enqueue"
		own.unflushed = true
	}
	b.ops = append(b.ops, own)
	return step.With("sync", edit.Text(sync)).With("id", edit.Text(own.id))
}

// flushFor flushes the other queues that a command in q is about to wait for.
func (b *builder) flushFor(q *queue, awaited []*op) {
	for _, o := range awaited {
		if o.unflushed && o.queue != q && slices.Contains(b.queues, o.queue) {
			b.add(edit.Map("flush", edit.Text(o.queue.name)))
			for _, flushed := range b.pending(func(other *op) bool { return other.queue == o.queue }) {
				flushed.unflushed = false
			}
		}
	}
}

// timestamps goes back from one command through those that must end before it.
func (b *builder) timestamps() {
	if b.hasAction("create-event") && b.hasAction("marker") && b.chance(30) {
		b.markHeldCommands()
	}
	last := b.recentOp()
	if !b.Device.Profiles() || last.queue.unprofiled {
		return
	}
	chain := []*op{last}
	for _, o := range slices.Backward(b.ops[:slices.Index(b.ops, last)]) {
		precedes := o.queue == chain[0].queue && !o.queue.outOfOrder || slices.Contains(chain[0].after, o)
		if precedes && !o.queue.unprofiled && b.chance(80) {
			chain = slices.Insert(chain, 0, o)
		}
	}
	b.add(edit.Map("timestamps", edit.Texts(ids(chain)...)))
}

func (b *builder) hasAction(verb string) bool {
	return slices.ContainsFunc(b.actions, func(a action) bool { return a.verb == verb })
}

// markHeldCommands enqueues a marker before the commands ahead of it can start, so that its times cannot be right by luck.
func (b *builder) markHeldCommands() {
	event := b.newName("gate")
	b.add(edit.Map("create-event", edit.Text(event)))
	b.gates = []string{event}
	b.enqueueSeveral()
	b.gates = nil
	if len(b.ops) > 0 && slices.Contains(b.queues, b.ops[len(b.ops)-1].queue) {
		b.markerIn(b.ops[len(b.ops)-1].queue)
	}
	b.add(edit.Map("set-event", edit.Text(event)))
}

// callback only listens, to a command or for the end of an object.
func (b *builder) callback() {
	if o := b.anyMemObject(); o != nil && b.chance(30) {
		b.addCallback(o.named("on"))
		return
	}
	status := pick(b, edit.Node{}, edit.Node{}, edit.Text("RUNNING"), edit.Text("SUBMITTED"))
	b.addCallback(edit.Map("on", edit.Text(b.recentOp().id)).With("status", status))
}

// addCallback shortens the plan's timeout, which is how long a callback that never comes is waited for.
func (b *builder) addCallback(args edit.Node) {
	b.plan.Head = b.plan.Head.With("timeout", edit.Text("5s"))
	b.add(edit.Map("callback", args))
}

func (b *builder) callbackThatDoes(on string, steps ...edit.Node) {
	b.addCallback(edit.Map("on", edit.Text(on)).With("do", edit.List(steps...)))
}

// callbackThatSets holds commands back until a callback lets them go.
func (b *builder) callbackThatSets() {
	trigger := b.recentOp()
	b.flushFor(nil, []*op{trigger})
	event := b.newName("gate")
	b.add(edit.Map("create-event", edit.Text(event)))
	b.callbackThatDoes(trigger.id, edit.Map("set-event", edit.Text(event)))
	b.gates = []string{event}
	b.enqueueSeveral()
	b.gates = nil
	b.add(edit.Map("wait", edit.Texts(event)))
}

// callbackThatReleases gives up an object, or else its own user event.
func (b *builder) callbackThatReleases() {
	o := b.find(true, func(o *object) bool {
		return o.isMemObject() && b.mayRelease(o) && !slices.Contains(b.retained, o.name)
	})
	if o == nil || len(b.objects) < 2 || b.chance(25) {
		event := b.newName("gate")
		b.add(edit.Map("create-event", edit.Text(event)))
		b.callbackThatDoes(event, edit.Map("release", edit.Text(event)))
		b.add(edit.Map("set-event", edit.Text(event)))
		return
	}
	b.retire(o)
	trigger := b.recentOp()
	b.callbackThatDoes(trigger.id, edit.Map("release", edit.Text(o.name)))
	b.add(edit.Map("wait", edit.Texts(trigger.id)))
	trigger.done = true
}

// failsEvent reports whether a plan ends with a failed event. The next plan then needs a new context, and builds
// its kernels again. So these plans come in runs.
func (b *builder) failsEvent(number int) bool {
	const period, first, count = 1000, 41, 20
	if len(b.Verbs) > 0 {
		return slices.Contains(b.Verbs, "set-event") && b.chance(25)
	}
	return number%period >= first && number%period < first+count
}

// failEvent comes last, since a driver may do as it likes with the context once it has terminated a command.
func (b *builder) failEvent() {
	b.section = edit.Teardown
	b.ops = nil
	b.retained = nil
	b.programs = nil
	b.queues = b.queues[:1]
	b.objects = slices.DeleteFunc(b.objects, func(o *object) bool { return !o.outlivesLoop })
	event := b.newName("gate")
	b.add(edit.Map("create-event", edit.Text(event)))
	b.gates = []string{event}
	b.mustNotWait = true
	b.act(func(a action) bool {
		return slices.Contains([]string{"write", "read", "copy", "fill", "marker"}, a.verb)
	})
	failed := pick(b, append(ids(b.ops), append(ids(b.ops), event)...)...)
	if b.allows("callback") && b.chance(50) {
		b.addCallback(edit.Map("on", edit.Text(failed)))
	}
	status := pick(b, edit.Int(-1), edit.Text("OUT_OF_RESOURCES"), edit.Int(-b.between(1000, 1<<31)))
	b.add(edit.Map("set-event", edit.Map("name", edit.Text(event)).With("status", status)))
	if b.chance(60) {
		b.add(edit.Map("wait", edit.Texts(failed)))
	}
}
