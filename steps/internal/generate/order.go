package generate

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/edit"
)

type queue struct {
	name       string
	outOfOrder bool
	unprofiled bool
}

// op is a command that the host may not have waited for.
type op struct {
	id    string
	queue *queue
	done  bool
	// after is its wait list.
	after     []*op
	unflushed bool
}

type use struct {
	*op
	writes bool
}

type access struct {
	*object
	writes bool
}

func reading(o *object) access { return access{o, false} }

func writing(o *object) access { return access{o, true} }

type schedule struct {
	queues []*queue
	ops    []*op
	// mustNotWait is set while the host must not wait: behind a user event, and in an overlap.
	mustNotWait bool
	// gates are the user events that the next command is to wait for.
	gates []string
}

func (b *builder) createQueue() {
	q := &queue{name: b.newName("queue"), outOfOrder: b.Device.RunsOutOfOrder() && b.chance(60)}
	args := edit.Map("name", edit.Text(q.name))
	if q.outOfOrder {
		args = args.With("out-of-order", edit.Text("true"))
	}
	if b.chance(10) {
		q.unprofiled = true
		args = args.With("profiling", edit.Text("false"))
	}
	b.add(edit.Map("create-queue", args))
	b.queues = append(b.queues, q)
}

// anyQueue leaves out, in the teardown, the queues that the loop has released.
func (b *builder) anyQueue() *queue {
	if b.section == edit.Teardown {
		return b.queues[0]
	}
	if last := len(b.ops) - 1; last >= 0 && slices.Contains(b.queues, b.ops[last].queue) && b.chance(40) {
		return b.ops[last].queue
	}
	return pick(b, pick(b, b.queues...), b.queues[len(b.queues)-1])
}

func (b *builder) pending(which func(*op) bool) []*op {
	return slices.DeleteFunc(slices.Clone(b.ops), func(o *op) bool { return o.done || !which(o) })
}

func (b *builder) conflicts(accesses ...access) []*op {
	return b.pending(func(o *op) bool {
		return slices.ContainsFunc(accesses, func(a access) bool {
			return slices.ContainsFunc(a.uses, func(u use) bool { return u.op == o && (u.writes || a.writes) })
		})
	})
}

func ids(ops []*op) (names []string) {
	for _, o := range ops {
		names = append(names, o.id)
	}
	return names
}

func complete(ops []*op) {
	for _, o := range ops {
		o.done = true
	}
}

func (q *queue) assign(step edit.Node) edit.Node {
	if q.name == "default" {
		return step
	}
	return step.With("queue", edit.Text(q.name))
}

// noteWrites checks what is about to be overwritten, unless it has been. A blind write after another is a test too.
func (b *builder) noteWrites(verb string, accesses []access) {
	for _, a := range accesses {
		if !a.writes || verb == "unmap" || verb == "read" {
			continue
		}
		if a.unchecked != nil && !b.mustNotWait && slices.Contains(b.objects, a.unchecked) && b.chance(100-b.asyncPercent) {
			b.verify(a.unchecked, edit.Node{})
		}
		a.unchecked = a.object
	}
}

// enqueue adds a command, ordered after those that it would race with, by one of the means that OpenCL has.
func (b *builder) enqueue(verb string, args edit.Node, canBlock bool, accesses ...access) *op {
	b.noteWrites(verb, accesses)
	own := &op{queue: b.anyQueue()}
	conflicts := b.conflicts(accesses...)
	waitFor := slices.DeleteFunc(slices.Clone(conflicts), func(o *op) bool { return o.queue == own.queue && !o.queue.outOfOrder })
	elsewhere := slices.ContainsFunc(waitFor, func(o *op) bool { return o.queue != own.queue })
	switch {
	case len(waitFor) == 0:
	case b.allows("barrier") && b.chance(45):
		if !elsewhere && b.chance(70) {
			waitFor = nil
		}
		b.barrier(own.queue, waitFor)
		waitFor = nil
	case b.allows("finish") && len(waitFor) == 1 && !b.mustNotWait && slices.Contains(b.queues, waitFor[0].queue) && b.chance(15):
		b.finish(waitFor[0].queue)
		waitFor = nil
	}
	b.flushFor(own.queue, waitFor)
	step := own.queue.assign(edit.Map(verb, args)).With("wait-for", edit.Texts(append(ids(waitFor), b.gates...)...))
	b.gates = nil
	if b.mustNotWait || b.chance(b.asyncPercent) {
		own.id = b.newName("event")
		if verb != "map-write" && verb != "map-read" { // whose wait list is the map's, and whose id is the unmap's
			own.after = waitFor
		}
		step = b.unawaited(step, own)
		for _, a := range accesses {
			a.uses = append(a.uses, use{own, a.writes})
		}
	} else {
		if canBlock && b.chance(25) {
			step = step.With("sync", edit.Text("blocking"))
		}
		if verb != "map" && verb != "unmap" && b.chance(4) {
			step = step.With("repeat", edit.Int(b.between(2, 3)))
		}
		complete(append(conflicts, own))
	}
	b.add(step)
	return own
}

// onHost adds a step that the host assign out, once it has waited for what that would race with.
func (b *builder) onHost(verb string, args edit.Node, accesses ...access) {
	b.noteWrites(verb, accesses)
	conflicts := b.conflicts(accesses...)
	step := edit.Map(verb, args)
	if verb == "verify" && !accesses[0].onHost() {
		step = b.anyQueue().assign(step)
	}
	complete(conflicts)
	b.add(step.With("wait-for", edit.Texts(ids(conflicts)...)))
}

func (b *builder) wait(ops []*op) {
	ops = slices.DeleteFunc(ops, func(o *op) bool { return o.done })
	if len(ops) > 0 {
		complete(ops)
		b.add(edit.Map("wait", edit.Texts(ids(ops)...)))
	}
}

func (b *builder) waitForSome() { b.wait(b.pending(func(*op) bool { return b.chance(50) })) }

func (b *builder) flush() { b.add(edit.Map("flush", edit.Text(b.anyQueue().name))) }

func (b *builder) finishOne() { b.finish(b.anyQueue()) }

func (b *builder) finish(q *queue) {
	complete(b.pending(func(o *op) bool { return o.queue == q }))
	b.add(edit.Map("finish", edit.Text(q.name)))
}

func (b *builder) barrierOne() { b.barrier(b.anyQueue(), nil) }

func (b *builder) barrier(q *queue, after []*op) {
	b.flushFor(q, after)
	b.add(edit.Map("barrier", edit.Text(q.name)).With("wait-for", edit.Texts(ids(after)...)).With("sync", edit.Text("none")))
}

// enqueueSeveral adds a few commands that the host does not wait for.
func (b *builder) enqueueSeveral() {
	b.mustNotWait = true
	for range b.between(1, 4) {
		b.act(func(a action) bool { return a.enqueues })
	}
	b.mustNotWait = false
}

// holdBehindEvent holds commands back behind a user event. The first may be an unmap, whose mapping the CPU then still writes.
func (b *builder) holdBehindEvent() {
	var held *object
	if b.allows("map") && b.chance(40) {
		held = b.newMapping("write", "read-write")
	}
	event := b.newName("gate")
	b.add(edit.Map("create-event", edit.Text(event)))
	b.gates = []string{event}
	if held != nil {
		b.mustNotWait = true
		b.unmap(held)
		b.add(edit.Map("write", held.named("to")))
	}
	b.enqueueSeveral()
	b.gates = nil
	b.add(edit.Map("set-event", edit.Text(event)))
}

func (b *builder) overlap() {
	first := len(b.written)
	firstOp := len(b.ops)
	b.enqueueSeveral()
	args := edit.Map("device", b.takeFrom(first))
	if args.IsNull() {
		return
	}
	if o := b.find(true, func(o *object) bool { return o.onHost() && !o.empty }); o != nil {
		b.onHost("write", o.where("to", b.part(o)), writing(o))
	}
	complete(b.ops[firstOp:])
	b.add(edit.Map("overlap", args.With("host", b.takeFrom(first))))
}
