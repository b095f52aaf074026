package model

import (
	"cmp"
	"fmt"

	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// A USE_HOST_PTR object may live in a copy on the device. Its host memory is
// current only where it is mapped, or has been read into itself: that is what
// the host memory's own store then knows.

func (m *Model) isLent(at command.Place) bool {
	borrower := m.objects[at.Object].lentTo
	return borrower != nil && at.Span().Offset < borrower.root.Footprint()
}

// mappingOver finds a mapping that makes part of lent host memory current, or nil.
func (m *Model) mappingOver(at command.Place) *command.Object {
	return m.objects[at.Object].lentTo.mappings.all.oldestAt(at, func(mapping *command.Object) bool {
		_, mapped := mapping.Of.Stored()
		return mapping.Lender() != nil && mapped.Contains(at.Span())
	})
}

func (m *Model) judgeCurrent(at command.Place) error {
	host := m.objects[at.Object]
	content, err := host.store.Read(at.Span())
	if _, undefined := content.FirstUndefined(); undefined {
		return fmt.Errorf("%s is lent to %s by USE_HOST_PTR, and is current only where %[2]s is mapped, or has been read into it",
			at.Object.Name, host.lentTo.root.Name)
	}
	return err
}

func (m *Model) accessLent(who actor, at command.Place, writes bool) error {
	if mapping := m.mappingOver(at); mapping != nil {
		return m.access(who, mapping.Whole(), writes)
	}
	borrower := m.objects[at.Object].lentTo
	if err := cmp.Or(m.judgeCurrent(at), m.touchState(borrower, who, borrower.root.Whole(), writes), m.touch(who, at, writes)); err != nil || !writes {
		return err
	}
	// The object may or may not see this, until it is written from here.
	return m.put(borrower, at.Span(), shadow.Of(nil, at.Size()))
}

// invalidateHostCopy follows a change to an object, which its host memory need not see.
func (m *Model) invalidateHostCopy(borrower *state) {
	if borrower.lender != nil {
		m.discard(borrower.lender, borrower.root.Footprint())
	}
}

// isWithItself reports whether a transfer is between an object and its own host memory, byte for byte.
func (m *Model) isWithItself(host, object command.Place) bool {
	_, span := object.Stored()
	return !object.Object.OnHost() && m.objects[host.Object].lentTo == m.objects[object.Object] && span.Joined() == host.Span().Joined()
}

// transferWithItself is the read that brings host memory up to date, or the write that publishes it.
func (m *Model) transferWithItself(who actor, t command.Transfer, host, object command.Place) error {
	lender := m.objects[host.Object]
	borrower := m.objects[object.Object]
	from := borrower
	to := lender
	if host == t.From {
		from, to = to, from
		if m.mappingOver(host) == nil && m.judgeCurrent(host) != nil {
			return m.judgeCurrent(host)
		}
	}
	content, err := from.store.Read(host.Span())
	return cmp.Or(err, m.access(who, object.Object.Whole(), true), m.touch(who, host, to == lender), m.put(to, host.Span(), content))
}
