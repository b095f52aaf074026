package model

import (
	"cmp"
	"fmt"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// Allocated is the bytes that live objects take.
func (m *Model) Allocated() (onHost, onDevice int64) {
	return m.allocated[command.Host], m.allocated[command.Buffer] + m.allocated[command.Image] + m.allocated[command.SVM]
}

func (m *Model) allocate(who actor, object *command.Object) error {
	if object.Parent != nil {
		m.objects[object] = m.objects[object.Parent]
		m.objects[object].views++
		return nil
	}
	own := &state{root: object, store: shadow.NewStore(object.Footprint()), views: 1}
	if object.Backing != nil {
		if err := m.takeFromHost(who, own); err != nil {
			return err
		}
	}
	m.objects[object] = own
	m.allocated[object.Kind] += object.Footprint()
	return nil
}

func (m *Model) takeFromHost(who actor, own *state) error {
	object := own.root
	host := m.objects[object.Backing]
	lends := object.Flags.Any(device.UseHostPtr)
	if host.lentTo != nil && lends {
		return fmt.Errorf("%s already backs %s; two objects over the same host memory are undefined", host.root.Name, host.lentTo.root.Name)
	}
	all := object.Backing.Stretch(0, object.Footprint())
	if err := m.access(who, all, lends); err != nil {
		return err
	}
	content, err := m.Content(all)
	if err := cmp.Or(err, m.put(own, all.Span(), object.Format.AllowChanges(content, false))); err != nil {
		return err
	}
	from := object.Whole().Shaped(object.Backing, 0, object.Pitch).Underlying()
	own.lastWrite = m.remember(&command.Event{Step: who.step, Call: who.call, At: object.Whole(), From: from})
	own.unread = true
	if lends {
		host.lentTo = own
		own.lender = host
		m.invalidateHostCopy(own)
	}
	return nil
}

// JudgeRelease refuses a release that would leave something undefined.
func (m *Model) JudgeRelease(object *command.Object) error {
	own := m.objects[object]
	isOfObject := func(mapping *command.Object) bool { return mapping.Of.Object == object }
	if mapping := own.mappings.all.oldestOf(object, isOfObject); mapping != nil {
		return fmt.Errorf("%s is still mapped as %s; unmap it first", object.Name, mapping.Name)
	}
	if own.lentTo != nil {
		return fmt.Errorf("%s is still lent to %s by USE_HOST_PTR; release that first", object.Name, own.lentTo.root.Name)
	}
	// OpenCL keeps its own objects until their commands are over, but nothing else.
	if object.Kind != command.Host && object.Kind != command.SVM {
		return nil
	}
	if uses := own.pendingUses(); len(uses) > 0 {
		return fmt.Errorf("%s may still be in use by the %s on line %d; wait for that first", object.Name, uses[0].step.Verb, uses[0].step.Pos.Line)
	}
	return nil
}

func (m *Model) release(object *command.Object) {
	own := m.objects[object]
	delete(m.objects, object)
	own.views--
	if own.views > 0 {
		return
	}
	m.allocated[own.root.Kind] -= own.root.Footprint()
	m.runs -= own.store.Runs() - 1
	if host := own.lender; host != nil {
		// Commands that are still pending keep the object, and so its host memory, in use.
		for _, u := range own.pendingUses() {
			host.uses = append(host.uses, use{u.actor, host.root.Stretch(0, own.root.Footprint()), true})
		}
		host.lentTo = nil
	}
}
