package model

import (
	"fmt"
	"slices"

	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/pixel"
)

// Pointees lists the objects whose addresses an object is known to hold.
func (m *Model) Pointees(holder *command.Object) []*command.Object {
	if !m.hasPointerTables {
		return nil
	}
	var pointees []*command.Object
	content, _ := m.Content(holder.Whole()) // memory in too many pieces to follow is taken to hold none
	for _, run := range content {
		table, isTable := pixel.Strict(run.Source).(*command.PointerTable)
		if !isTable {
			continue
		}
		for _, pointer := range table.Within(run.Position, run.Length) {
			if pointer.Object != nil && !slices.Contains(pointees, pointer.Object) {
				pointees = append(pointees, pointer.Object)
			}
		}
	}
	return pointees
}

// judgePointers refuses a launch that could follow a pointer to memory which it has not been given.
// That is undefined, and the shadow would not know that the memory may have changed.
func (m *Model) judgePointers(l command.Launch) error {
	if l.Bundled {
		return nil
	}
	for _, at := range l.Reads {
		for _, pointee := range m.Pointees(at.Object) {
			switch {
			case m.objects[pointee] == nil:
				return fmt.Errorf("%s holds a pointer to %s, which has been released; overwrite the pointer first", at.Object.Name, pointee.Name)
			case !slices.Contains(l.Reads, pointee.Whole()):
				return fmt.Errorf("%s holds a pointer to %s, which a kernel may follow only if the driver is told; add %[2]s to indirect", at.Object.Name, pointee.Name)
			}
		}
	}
	return nil
}
