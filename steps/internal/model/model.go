// Package model follows commands without a driver. It refuses what OpenCL
// leaves undefined, so that no driver is blamed for it, and advances the
// shadow as each command is enqueued.
package model

import (
	"cmp"
	"fmt"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// Model is the state of one case.
type Model struct {
	objects map[*command.Object]*state
	order   order
	history []*command.Event
	// allocated sums the objects' sizes, by kind.
	allocated map[command.Kind]int64
}

type state struct {
	store    *shadow.Store // nil for a mapping, which shows another object's
	mappings []*command.Object
	lentTo   *command.Object // the USE_HOST_PTR object over this host memory
	uses     []use
	// mapping is the map that made this mapping.
	mapping use
	// lastWrite replaced before, and is unread until something reads the object.
	lastWrite *command.Event
	before    shadow.Content
	unread    bool
}

// New returns a model with no objects.
func New() *Model {
	return &Model{objects: map[*command.Object]*state{}, order: newOrder(), allocated: map[command.Kind]int64{}}
}

// Allocated is the bytes that live objects take.
func (m *Model) Allocated() (onHost, onDevice int64) {
	return m.allocated[command.Host], m.allocated[command.Buffer] + m.allocated[command.Image]
}

// Apply judges one command and takes on its effects.
func (m *Model) Apply(c command.Command) error {
	switch a := c.Action.(type) {
	case command.Allocate:
		return m.allocate(c, a.Object)
	case command.Release:
		m.release(a.Object)
	case command.Store:
		event := command.Event{At: a.To, Source: a.Data[0].Source}
		if a.Scramble {
			event.Kind = command.Scrambled
		}
		return m.write(m.waitingActor(c, a.To, a.Queue), event, a.Data)
	case command.Check:
		_, err := m.read(m.waitingActor(c, a.At, a.Queue), a.At)
		return err
	case command.Transfer:
		return m.transfer(c, a)
	case command.Map:
		return m.mapObject(m.order.enqueue(c, a.Op), a.Mapping)
	case command.Unmap:
		return m.unmap(m.order.enqueue(c, a.Op), a.Mapping)
	case command.Launch:
		return m.launch(m.order.enqueue(c, a.Op), a)
	case command.Wait:
		for _, op := range a.Ops {
			m.order.learn(m.order.ops[op])
		}
	case command.Finish:
		m.order.learn(m.order.queues[a.Queue])
	case command.Forget:
		delete(m.order.ops, a.Op)
	}
	return nil
}

// waitingActor is the host, which for a place on the device goes through a queue and waits.
func (m *Model) waitingActor(c command.Command, at command.Place, queue *command.Queue) actor {
	if !at.Object.OnHost() {
		m.order.learn(m.order.queues[queue])
	}
	return m.order.enqueue(c, nil)
}

// Content is what the place should hold once everything enqueued so far is over.
func (m *Model) Content(at command.Place) (shadow.Content, error) {
	store, span, err := m.locate(at)
	if err != nil {
		return nil, err
	}
	return store.Read(span), nil
}

// Learn fills in what is unknown of a place, on the strength of a check.
func (m *Model) Learn(at command.Place, content shadow.Content) error {
	store, span, err := m.locate(at)
	if err != nil {
		return err
	}
	return store.Write(span, store.Read(span).Or(content))
}

func (m *Model) locate(at command.Place) (*shadow.Store, shadow.Span, error) {
	if owner := m.objects[at.Object].lentTo; owner != nil {
		_, err := m.mappingOverLent(at)
		return m.objects[owner].store, at.Span(), err
	}
	at = at.Underlying()
	return m.objects[at.Object].store, at.Span(), nil
}

func (m *Model) read(who actor, at command.Place) (shadow.Content, error) {
	if err := m.access(who, at, false); err != nil {
		return nil, err
	}
	return m.Content(at)
}

func (m *Model) write(who actor, event command.Event, content shadow.Content) error {
	store, span, err := m.locate(event.At)
	if err := cmp.Or(err, m.access(who, event.At, true)); err != nil {
		return err
	}
	event.Step, event.Call, event.At = who.step, who.call, event.At.Underlying()
	state := m.objects[event.At.Object]
	state.lastWrite, state.before, state.unread = m.remember(&event), store.Read(span), true
	return store.Write(span, content)
}

func (m *Model) allocate(c command.Command, object *command.Object) error {
	own := &state{store: shadow.NewStore(object.Size())}
	if host := object.Backing; host != nil {
		start := command.Place{Object: host, Box: device.Box{Region: [3]int64{object.Size(), 1, 1}}}
		lends := object.Flags.Any(device.UseHostPtr)
		if owner := m.objects[host].lentTo; owner != nil && lends {
			return fmt.Errorf("%s already backs %s; two objects over the same host memory are undefined", host.Name, owner.Name)
		}
		if err := m.access(m.order.enqueue(c, nil), start, lends); err != nil {
			return err
		}
		content, err := m.Content(start)
		if err := cmp.Or(err, own.store.Write(object.Whole().Span(), content)); err != nil {
			return err
		}
		own.lastWrite = m.remember(&command.Event{Step: c.Step, Call: c.Row.Call, At: object.Whole(), From: start})
		own.unread = true
		if lends {
			m.objects[host].lentTo = object
		}
	}
	m.objects[object] = own
	m.allocated[object.Kind] += object.Size()
	return nil
}

func (m *Model) release(object *command.Object) {
	// The driver need not have written the object's last contents back.
	if host := m.objects[object.Backing]; host != nil && host.lentTo == object {
		host.lentTo, host.store = nil, shadow.NewStore(object.Backing.Size())
	}
	delete(m.objects, object)
	m.allocated[object.Kind] -= object.Size()
}

func (m *Model) transfer(c command.Command, t command.Transfer) error {
	who := m.order.enqueue(c, t.Op)
	if err := judgeTransfer(t); err != nil {
		return err
	}
	content, err := m.read(who, t.From)
	if err != nil {
		return err
	}
	return m.write(who, command.Event{At: t.To, From: t.From.Underlying()}, content)
}

func (m *Model) launch(who actor, l command.Launch) error {
	for _, at := range l.Reads {
		if err := m.access(who, at, false); err != nil {
			return err
		}
	}
	for _, effect := range l.Writes {
		if err := m.write(who, command.Event{At: effect.At, Source: effect.Data[0].Source}, effect.Data); err != nil {
			return err
		}
	}
	return nil
}
