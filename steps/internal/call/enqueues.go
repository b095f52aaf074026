package call

import (
	"fmt"

	"github.com/clplan/clplan/steps/internal/command"
)

// enqueueCall is the call of a command.Enqueue, without its queue, its wait list and its event.
func (l *Lowerer) enqueueCall(action command.Enqueue) Call {
	switch a := action.(type) {
	case command.Barrier:
		return newCall("clEnqueueBarrierWithWaitList")
	case command.Marker:
		return newCall("clEnqueueMarkerWithWaitList")
	case command.Migrate:
		return l.migrateCall(a)
	}
	panic(fmt.Sprintf("no call for the command %T", action))
}

func (l *Lowerer) migrateCall(m command.Migrate) Call {
	objects := make(Handles, len(m.Objects))
	for i, object := range m.Objects {
		objects[i] = l.objects[object]
	}
	flags := namedMask(m.Flags, "CL_MIGRATE_MEM_OBJECT_HOST", "CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED")
	if len(objects) > 0 && m.Objects[0].IsUSM() {
		return l.migrateUSMCall(m, flags)
	}
	if len(objects) > 0 && objects[0].Type == SVM {
		return Call{Function: m.Call(), Args: []Arg{Number(len(objects)), objects, null, flags}, Since: 210}
	}
	return newCall(m.Call(), Number(len(objects)), objects, flags)
}

// namedMask spells a mask whose lowest bits have the given names.
func namedMask(value uint64, names ...string) Constant {
	var flags []Constant
	for bit, name := range names {
		if value&(1<<bit) != 0 {
			flags = append(flags, Constant{name, 1 << bit})
		}
	}
	if rest := value >> len(names) << len(names); rest != 0 {
		flags = append(flags, Constant{fmt.Sprintf("%#x", rest), rest})
	}
	return mask(flags)
}
