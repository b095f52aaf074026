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
}

type state struct {
	store    *shadow.Store // nil for a mapping, which shows another object's
	mappings []*command.Object
	lentTo   *command.Object // the USE_HOST_PTR object over this host memory
	uses     []use
}

// New returns a model with no objects.
func New() *Model { return &Model{map[*command.Object]*state{}, newOrder()} }

// Apply judges one command and takes on its effects.
func (m *Model) Apply(c command.Command) error {
	switch a := c.Action.(type) {
	case command.Allocate:
		return m.allocate(c.Step, a.Object)
	case command.Release:
		m.release(a.Object)
	case command.Store:
		return m.write(m.waitingActor(c.Step, a.To, a.Queue), a.To, a.Data)
	case command.Check:
		_, err := m.read(m.waitingActor(c.Step, a.At, a.Queue), a.At)
		return err
	case command.Transfer:
		return m.transfer(c.Step, a)
	case command.Map:
		return m.mapObject(m.order.enqueue(c.Step, a.Op), a.Mapping)
	case command.Unmap:
		return m.unmap(m.order.enqueue(c.Step, a.Op), a.Mapping)
	case command.Launch:
		return m.launch(m.order.enqueue(c.Step, a.Op), a)
	case command.Wait:
		for _, op := range a.Ops {
			m.order.host.join(m.order.ops[op])
		}
	case command.Finish:
		m.order.host.join(m.order.queues[a.Queue])
	case command.Forget:
		delete(m.order.ops, a.Op)
	}
	return nil
}

// waitingActor is the host, which for a place on the device goes through a queue and waits.
func (m *Model) waitingActor(step *command.Step, at command.Place, queue *command.Queue) actor {
	if !at.Object.OnHost() {
		m.order.host.join(m.order.queues[queue])
	}
	return m.order.enqueue(step, nil)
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

func (m *Model) write(who actor, at command.Place, content shadow.Content) error {
	store, span, err := m.locate(at)
	if err := cmp.Or(err, m.access(who, at, true)); err != nil {
		return err
	}
	return store.Write(span, content)
}

func (m *Model) allocate(step *command.Step, object *command.Object) error {
	own := &state{store: shadow.NewStore(object.Size())}
	if host := object.Backing; host != nil {
		start := command.Place{Object: host, Box: device.Box{Region: [3]int64{object.Size(), 1, 1}}}
		lends := object.Flags.Any(device.UseHostPtr)
		if owner := m.objects[host].lentTo; owner != nil && lends {
			return fmt.Errorf("%s already backs %s; two objects over the same host memory are undefined", host.Name, owner.Name)
		}
		if err := m.access(m.order.enqueue(step, nil), start, lends); err != nil {
			return err
		}
		content, err := m.Content(start)
		if err := cmp.Or(err, own.store.Write(object.Whole().Span(), content)); err != nil {
			return err
		}
		if lends {
			m.objects[host].lentTo = object
		}
	}
	m.objects[object] = own
	return nil
}

func (m *Model) release(object *command.Object) {
	// The driver need not have written the object's last contents back.
	if host := m.objects[object.Backing]; host != nil && host.lentTo == object {
		host.lentTo, host.store = nil, shadow.NewStore(object.Backing.Size())
	}
	delete(m.objects, object)
}

func (m *Model) transfer(step *command.Step, t command.Transfer) error {
	who := m.order.enqueue(step, t.Op)
	if err := judgeTransfer(t); err != nil {
		return err
	}
	content, err := m.read(who, t.From)
	if err != nil {
		return err
	}
	return m.write(who, t.To, content)
}

func (m *Model) launch(who actor, l command.Launch) error {
	for _, at := range l.Reads {
		if err := m.access(who, at, false); err != nil {
			return err
		}
	}
	for _, effect := range l.Writes {
		if err := m.write(who, effect.At, effect.Data); err != nil {
			return err
		}
	}
	return nil
}
