package call

import "github.com/clplan/clplan/steps/internal/command"

// This file has the calls for USM, and for pointers that a kernel finds in memory.

// TakeAddresses gives a table its bytes. Each of the Addresses is an Address or NULL.
type TakeAddresses struct {
	isAction
	Table     *command.PointerTable
	Addresses []Arg
}

func (l *Lowerer) takeAddresses(table *command.PointerTable) {
	take := TakeAddresses{Table: table}
	for _, pointer := range table.Pointers {
		address := null
		if pointer.Object != nil {
			address = Address{Memory: l.objects[pointer.Object], Offset: pointer.Offset}
		}
		take.Addresses = append(take.Addresses, address)
	}
	l.add(take)
}

func allocateUSMCall(object *command.Object) Call {
	function := command.Allocate{Object: object}.Call()
	size := Number(object.Size())
	const defaultAlignment = Number(0)
	if object.USM == command.HostUSM {
		return newCall(function, Context{}, null, size, defaultAlignment, Status{})
	}
	return newCall(function, Context{}, Device(object.Device), null, size, defaultAlignment, Status{})
}

func (l *Lowerer) migrateUSMCall(m command.Migrate, flags Constant) Call {
	c := newCall(m.Call(), l.objects[m.Objects[0]], Number(m.Objects[0].Size()), flags)
	switch {
	case l.current.Attempt != nil:
	case m.Objects[0].USM != command.SharedUSM:
		c.SkipIfInvalid = "the driver migrates only shared USM, which is all that the extension promises"
	case m.Flags == 0:
		c.SkipIfInvalid = "the driver migrates USM only with flags, as the extension required before its version 1.2.0"
	}
	return c
}

func (l *Lowerer) pointerArgumentCall(index Number, arg command.Arg) Call {
	args := []Arg{currentKernel, index, Address{Memory: l.objects[arg.Object], Offset: arg.Offset}}
	if arg.Object.IsUSM() {
		return newCall("clSetKernelArgMemPointerINTEL", args...)
	}
	return Call{Function: "clSetKernelArgSVMPointer", Args: args, Since: 200}
}

// indirectSet names one of a kernel's two sets of indirect pointers.
type indirectSet struct {
	kernel command.Kernel
	isUSM  bool
}

// setIndirect tells the driver which allocations the kernel reaches through pointers in memory.
func (l *Lowerer) setIndirect(launch *command.Launch) {
	if launch.Indirect == nil && l.indirectSets == nil {
		return
	}
	if l.indirectSets == nil {
		l.indirectSets = map[indirectSet]bool{}
	}
	kernel := launch.Kernel
	kernel.Origin = nil
	for _, set := range []indirectSet{{kernel, false}, {kernel, true}} {
		var pointers Handles
		for _, object := range launch.Indirect {
			if object.IsUSM() == set.isUSM {
				pointers = append(pointers, l.objects[object])
			}
		}
		invoke := Invoke{Call: execInfoCall(set, pointers)}
		switch {
		case pointers != nil:
			l.indirectSets[set] = true
			l.add(invoke)
		case l.indirectSets[set]:
			// A kernel keeps its last set, whose memory may have been freed. Older specifications refuse an empty one.
			invoke.Excused = invalidValue
			invoke.Excuse = Skip{Reason: "the driver cannot empty the set of indirect pointers that an earlier launch gave the kernel"}
			l.add(invoke)
		}
	}
}

func execInfoCall(set indirectSet, pointers Handles) Call {
	name := Constant{"CL_KERNEL_EXEC_INFO_SVM_PTRS", 0x11B6}
	if set.isUSM {
		name = numbered("CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL", 0x4203)
	}
	size := Number(command.PointerSize * len(pointers))
	return Call{Function: "clSetKernelExecInfo", Args: []Arg{currentKernel, name, size, pointers}, Since: 200}
}
