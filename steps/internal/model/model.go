// Package model follows commands without a driver. It refuses what OpenCL
// leaves undefined, so that no driver is blamed for it, and advances the
// shadow as each command is enqueued.
package model

import (
	"cmp"
	"slices"

	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/pixel"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// Model is the state of one case.
type Model struct {
	// IsRehearsal is set if no check will be made, so that nothing is kept to explain a failure.
	IsRehearsal bool

	objects  map[*command.Object]*state
	order    order
	history  []*command.Event
	promises []promise
	// releasing lists the callbacks that may be about to release an object.
	releasing []releasingCallback
	// fork is set while the commands are those of threads.
	fork *fork
	// allocated sums the objects' sizes by kind, and runs their stores' pieces beyond the first.
	allocated map[command.Kind]int64
	runs      int
	// hasPointerTables is set once some memory may hold addresses.
	hasPointerTables bool
}

// state is that of one allocation, which its views share, or of one mapping.
type state struct {
	root     *command.Object
	store    *shadow.Store
	views    int
	mappings mappings
	uses     []use
	// Host memory is lent to a USE_HOST_PTR object, whose lender it is.
	lentTo, lender *state
	// lastWrite replaced before, and is unread until something reads the allocation.
	lastWrite *command.Event
	before    shadow.Content
	unread    bool

	// A mapping shows an allocation, from one op until another.
	shows                *state
	mappedBy, unmappedBy *node
}

// New returns a model with no objects.
func New() *Model {
	return &Model{
		objects: map[*command.Object]*state{}, allocated: map[command.Kind]int64{},
		order: order{queues: map[*command.Queue]*queueState{}, ops: map[*command.Op]*node{}},
	}
}

// Apply takes on the effects of a command that Judge has passed, unless they are undefined.
func (m *Model) Apply(c command.Command) error {
	m.noteFlush(c.Action)
	switch a := c.Action.(type) {
	case command.Allocate:
		return m.allocate(m.actor(c, nil), a.Object)
	case command.Release:
		m.release(a.Object)
	case command.TakeAddresses:
		m.hasPointerTables = true
	case command.Store:
		event := command.Event{At: a.To, Source: a.Data[0].Source}
		if a.Scramble {
			event.Kind = command.Scrambled
		}
		return cmp.Or(m.awaitQueue(a.To, a.Queue), m.write(m.actor(c, nil), event, a.Data))
	case command.Check:
		return cmp.Or(m.awaitQueue(a.At, a.Queue), m.access(m.actor(c, nil), a.At, false), m.readPeer(c, a.Want.Peer))
	case command.Transfer:
		return cmp.Or(m.transfer(m.actor(c, a.Op), a), m.block(a.Op))
	case command.Fill:
		return m.write(m.actor(c, a.Op), command.Event{At: a.To, Source: a.Data[0].Source}, a.Data)
	case command.Map:
		return cmp.Or(m.mapObject(m.actor(c, a.Op), a.Mapping), m.block(a.Op))
	case command.Unmap:
		return m.unmap(m.actor(c, a.Op), a.Mapping)
	case command.Launch:
		return cmp.Or(m.judgePointers(a), m.launch(m.actor(c, a.Op), a))
	case command.Enqueue:
		return m.enqueue(c, a.Effects())
	default:
		return m.synchronise(c)
	}
	return nil
}

func (m *Model) synchronise(c command.Command) error {
	o := &m.order
	switch a := c.Action.(type) {
	case command.CreateEvent:
		n := o.add(c.Step, nil, nil)
		o.ops[a.Op] = n
		n.blockedBy = []*node{n}
	case command.SetEvent:
		return m.setEvent(a)
	case command.RegisterCallback:
		return m.registerCallback(c.Step, a.Callback)
	case command.AwaitCallback:
		return m.awaitCallback(a.Callback)
	case command.Wait:
		nodes := make([]*node, len(a.Ops))
		for i, op := range a.Ops {
			nodes[i] = o.ops[op]
		}
		return o.await(nodes...)
	case command.Finish:
		return cmp.Or(o.await(o.queueState(a.Queue).last), o.await(o.queueState(a.Queue).open...))
	case command.ReleaseQueue:
		if err := m.judgeQueueRelease(a.Queue); err != nil {
			return err
		}
		delete(o.queues, a.Queue)
	case command.ReleaseEvent:
		delete(m.objects, o.ops[a.Op].ends)
		delete(o.ops, a.Op)
	}
	return nil
}

// actor enqueues an op. A nil one stands for the host.
func (m *Model) actor(c command.Command, op *command.Op) actor {
	who := actor{step: c.Step, call: c.Row.Call}
	if op != nil {
		who.node = m.order.enqueue(c.Step, op, false)
	}
	return who
}

func (m *Model) enqueue(c command.Command, effects command.Effects) error {
	who := actor{step: c.Step, call: c.Row.Call, node: m.order.enqueue(c.Step, effects.Op, effects.IsBarrier)}
	for _, at := range effects.Moves {
		if err := m.access(who, at, true); err != nil {
			return err
		}
		m.remember(&command.Event{Kind: command.Moved, Step: who.step, Call: who.call, At: at})
	}
	for _, at := range effects.Discards {
		if err := m.write(who, command.Event{At: at}, shadow.Of(nil, at.Size())); err != nil {
			return err
		}
		// The gaps between the rows of an image over a buffer go with it.
		_, offset := at.Object.Root()
		size := at.Object.Footprint()
		if err := m.put(m.owner(at), shadow.Stretch(offset, size), shadow.Of(nil, size)); err != nil {
			return err
		}
	}
	return nil
}

func (m *Model) block(op *command.Op) error {
	if op == nil || !op.Blocking {
		return nil
	}
	return m.order.await(m.order.ops[op])
}

// awaitQueue is what the host learns by going through a queue to a place on the device, and waiting.
func (m *Model) awaitQueue(at command.Place, queue *command.Queue) error {
	if at.Object.OnHost() {
		return nil
	}
	if err := judgeUSMDevice(at.Object, queue); err != nil {
		return err
	}
	return m.order.await(m.order.queueState(queue).last)
}

// owner is the allocation that holds a place.
func (m *Model) owner(at command.Place) *state {
	own := m.objects[at.Object]
	return cmp.Or(own.shows, own)
}

// Content is what the place should hold once everything enqueued so far is over.
func (m *Model) Content(at command.Place) (shadow.Content, error) {
	owner, span, err := m.locate(at)
	if err != nil {
		return nil, err
	}
	return owner.store.Read(span)
}

// MarkUndefined makes all of an object's memory undefined.
func (m *Model) MarkUndefined(object *command.Object) {
	owner := m.owner(object.Whole())
	m.discard(owner, owner.root.Footprint())
}

// discard makes the first size bytes of an allocation undefined.
func (m *Model) discard(owner *state, size int64) {
	_ = m.put(owner, shadow.Stretch(0, size), shadow.Of(nil, size)) // this adds no runs
}

// Learn fills in what is unknown of a place, from what a check wants.
func (m *Model) Learn(at command.Place, content shadow.Content) error {
	old, err := m.Content(at)
	if _, unknown := old.FirstUnknown(); !unknown {
		return err
	}
	owner, span, _ := m.locate(at)
	return m.put(owner, span, old.Or(content))
}

func (m *Model) locate(at command.Place) (*state, shadow.Span, error) {
	_, span := at.Stored()
	switch {
	case !m.isLent(at):
		return m.owner(at), span, nil
	case m.mappingOver(at) != nil:
		return m.objects[at.Object].lentTo, span, nil
	}
	return m.owner(at), span, m.judgeCurrent(at)
}

// put writes to a store, within one limit for all stores together.
func (m *Model) put(to *state, span shadow.Span, content shadow.Content) error {
	had := to.store.Runs()
	err := to.store.Write(span, content)
	m.runs += to.store.Runs() - had
	if err == nil && m.runs > shadow.MaxRuns {
		return shadow.ErrFragmented
	}
	return err
}

func (m *Model) write(who actor, event command.Event, content shadow.Content) error {
	// Longer lists are not worth their memory to explain a failure.
	const mostKept = 1 << 15
	owner, span, err := m.locate(event.At)
	if err := cmp.Or(err, m.access(who, event.At, true)); err != nil {
		return err
	}
	event.Step = who.step
	event.Call = who.call
	event.At = event.At.Underlying()
	event.Source = pixel.Strict(event.Source)
	owner.lastWrite = m.remember(&event)
	owner.before = nil
	owner.unread = true
	if !m.IsRehearsal && owner.store.Runs() <= mostKept && span.Joined().Lines() <= mostKept {
		owner.before, _ = owner.store.Read(span) // too short to be refused
	}
	if len(content) > 1 && owner.root.IsScratch() {
		content = shadow.Of(nil, span.Size()) // no step will ask what it holds
	}
	m.invalidateHostCopy(owner)
	return m.put(owner, span, event.At.Object.Format.AllowChanges(content, false))
}

func (m *Model) transfer(who actor, t command.Transfer) error {
	who.snapshotsReads = true
	switch {
	case m.isWithItself(t.From, t.To):
		return m.transferWithItself(who, t, t.From, t.To)
	case m.isWithItself(t.To, t.From):
		return m.transferWithItself(who, t, t.To, t.From)
	}
	if err := m.access(who, t.From, false); err != nil {
		return err
	}
	content, err := m.Content(t.From)
	if err != nil {
		return err
	}
	return m.write(who, command.Event{At: t.To, From: t.From.Underlying()}, t.From.Object.Format.AllowChanges(content, false))
}

func (m *Model) launch(who actor, l command.Launch) error {
	who.snapshotsReads = l.ExpectsShadow
	for _, at := range l.Reads {
		if err := m.access(who, at, false); err != nil {
			return err
		}
	}
	for _, effect := range l.Writes {
		content := effect.Data
		if _, unknown := content.FirstUnknown(); unknown && !l.IsCopy() {
			content = shadow.MadeBy(makerOf(l, effect.At.Object), content.Size())
		}
		event := command.Event{At: effect.At, From: effect.From}
		if !l.IsCopy() {
			event.Source = content[0].Source
		}
		if err := m.write(who, event, content); err != nil {
			return err
		}
	}
	return nil
}

func makerOf(l command.Launch, written *command.Object) *shadow.Maker {
	isFloatImage := func(at command.Place) bool { return at.Object.Format.Class() == pixel.Float }
	return &shadow.Maker{
		TakesFloatImage: slices.ContainsFunc(l.Reads, isFloatImage),
		UndefinedInput:  l.UndefinedInput,
		Source:          l.Kernel.Source, Options: l.Kernel.Options, Device: l.Op.Queue.Device,
		Format: written.Format.Format, PixelSize: written.Format.Size,
	}
}
