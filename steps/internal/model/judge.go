package model

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// Judge finds what makes a call invalid, so that a driver must refuse it or may do anything.
func (m *Model) Judge(action command.Action) error {
	if err := cmp.Or(judgeImmutable(action), m.judgeWaitList(command.OpOf(action))); err != nil {
		return err
	}
	switch a := action.(type) {
	case command.Transfer:
		return judgeTransfer(a)
	case command.Map:
		return m.judgeMap(a.Mapping)
	case command.SetEvent:
		if m.Complete(a.Op) {
			return command.SetTwice.Errorf("this user event has been set already")
		}
	}
	return nil
}

func judgeTransfer(t command.Transfer) error {
	from := t.From.Object
	to := t.To.Object
	isEmpty := t.From.Size() == 0 // in a step that expects an error
	overlaps := !isEmpty && t.From.Overlaps(t.To)
	switch {
	case overlaps && from == to && t.From.Pitch == t.To.Pitch:
		return command.Overlap.Errorf("the source and the destination overlap")
	case overlaps:
		return errors.New("the source and the destination overlap")
	case from.HasPixels() && to.HasPixels() && from.Format != to.Format:
		return command.FormatMismatch.Errorf("%s is %s but %s is %s, and a copy converts nothing", from.Name, from.Format, to.Name, to.Format)
	case from.OnHost() && to.OnHost():
		return nil
	case from.OnHost():
		return judgeHostAccess(to, false, true)
	case to.OnHost():
		return judgeHostAccess(from, true, false)
	case from != to && from.Aliases(to):
		return fmt.Errorf("%s and %s are views of the same memory, so a copy between them is undefined", from.Name, to.Name)
	case from == to && t.From.Rect && !isEmpty:
		return judgeRectWithin(t.From.Span(), t.To.Span())
	}
	return nil
}

// judgeRectWithin applies the specification's own test, which takes some spans that share no byte to overlap.
func judgeRectWithin(a, b shadow.Span) error {
	// fitsGap reports whether one stretch lies in the gap that the other leaves in each period.
	fitsGap := func(size, period int64) bool {
		apart := max(a.Offset%period, b.Offset%period) - min(a.Offset%period, b.Offset%period)
		return apart >= size && apart+size <= period
	}
	switch {
	case a.Pitch != b.Pitch || a.SlicePitch != b.SlicePitch:
		return errors.New("within one buffer, both sides of a rectangular copy must have the same pitches")
	case a.End() <= b.Offset || b.End() <= a.Offset || fitsGap(a.Width, a.Pitch) || fitsGap((a.Rows-1)*a.Pitch+a.Width, a.SlicePitch):
		return nil
	}
	return errors.New(`the source and the destination overlap, by the test in the specification's "Checking for Memory Copy Overlap"`)
}

func (m *Model) judgeMap(mapping *command.Object) error {
	of := mapping.Of
	writes := mapping.Access.Writes()
	if of.Size() == 0 {
		return judgeHostAccess(of.Object, mapping.Access&device.MapRead != 0, writes)
	}
	isSVM := of.Object.Kind == command.SVM
	overlaps := func(other *command.Object) bool { return (writes || other.Access.Writes()) && other.Of.Overlaps(of) }
	other := m.objects[of.Object].mappings.rivals(writes || isSVM).oldestAt(of, func(other *command.Object) bool {
		return overlaps(other) || isSVM && other.Of.Origin == of.Origin
	})
	switch {
	case other == nil:
		return judgeHostAccess(of.Object, mapping.Access&device.MapRead != 0, writes)
	case overlaps(other):
		return fmt.Errorf("this overlaps the mapping %s, and only mappings for reading may overlap", other.Name)
	}
	return fmt.Errorf("%s maps the same address, and OpenCL does not say that such mappings of SVM are counted", other.Name)
}

func judgeHostAccess(object *command.Object, reads, writes bool) error {
	switch {
	case reads && !command.HostMayRead(object.Flags):
		return command.HostBarred.Errorf("%s is %s, so the host may not read it; use verify, or copy it to another object", object.Name, object.Flags)
	case writes && !command.HostMayWrite(object.Flags):
		return command.HostBarred.Errorf("%s is %s, so the host may not write it; copy into it from another object", object.Name, object.Flags)
	}
	return nil
}
