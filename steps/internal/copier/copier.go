// Package copier describes the kernels of kernel-copy: which ones there are, what each asks of its
// memory, and its source. The verb and the generator of plans both go by it.
package copier

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/kernels"
)

// Name is that of the kernel in every source.
const Name = "copy_data"

// The ways of moving an element. kernels/copy.cl has each under its name in capitals.
const (
	Assign    = "assign"
	Vload     = "vload"
	Struct    = "struct"
	Async     = "async"
	Strided   = "strided"
	Atomic    = "atomic"
	Contended = "contended"
)

// The kinds of memory that a kernel can go through.
const (
	Global   = "global"
	Constant = "constant"
	Local    = "local"
)

// The choices for a Kernel's fields. The first of each is the default.
var (
	Ways     = []string{Assign, Vload, Struct, Async, Strided, Atomic, Contended}
	Memories = []string{Global, Constant, Local}
	// Types has no floats, since a kernel need not keep the bits of a NaN or a denormal.
	Types = slices.DeleteFunc(slices.Clone(data.Types), func(t data.Type) bool { return t.Class == data.Float })
)

// Kernel is one way to copy bytes. Each takes a build of its own.
type Kernel struct {
	Via, Memory string
	Type        data.Type
}

// DefaultType is the narrowest type that a way can move.
func DefaultType(via string) data.Type {
	switch via {
	case Vload:
		return typeNamed("uchar2")
	case Atomic, Contended:
		return typeNamed("uint")
	}
	return data.Byte
}

func typeNamed(name string) data.Type {
	return Types[slices.IndexFunc(Types, func(t data.Type) bool { return t.Name == name })]
}

// Check says why there is no such kernel, if there is none.
func (k Kernel) Check() error {
	switch {
	case k.Via == Vload && k.Type.Lanes == 1:
		return fmt.Errorf("vload takes a vector type, such as %s4", k.Type.Name)
	case k.UsesAtomics() && k.Type.Name != "uint":
		return fmt.Errorf("%s takes only the type uint", k.Via)
	case k.isAsync() && k.Memory != Global:
		return fmt.Errorf("%s always goes from global memory to local memory and back, so leave memory out", k.Via)
	case k.Via == Contended && k.Memory == Local:
		return errors.New("contended has work-groups compete, which they cannot do in local memory")
	}
	return nil
}

func (k Kernel) isAsync() bool { return k.Via == Async || k.Via == Strided }

// UsesAtomics reports whether the kernel calls atomic functions.
func (k Kernel) UsesAtomics() bool { return k.Via == Atomic || k.Via == Contended }

// ReadsTarget reports whether the kernel also reads the bytes that it writes.
func (k Kernel) ReadsTarget() bool { return k.UsesAtomics() && k.Memory != Local }

// ElementSize is how many bytes the kernel copies for each element.
func (k Kernel) ElementSize() int64 {
	switch k.Via {
	case Vload:
		return k.Type.Lanes * k.Type.ScalarSize
	case Struct: // a byte on each side of the value, each padded to the value's size
		return 3 * k.Type.Size()
	}
	return k.Type.Size()
}

// Alignment is what the address of the first element must be a multiple of.
func (k Kernel) Alignment() int64 {
	if k.Via == Vload {
		return k.Type.ScalarSize
	}
	return k.Type.Size()
}

// Share is how many elements a work-group copies for each of its items.
func (k Kernel) Share() int64 {
	if k.isAsync() {
		return 3
	}
	return 1
}

// LocalMemory is how many bytes of it a work-group of a size needs.
func (k Kernel) LocalMemory(group int64) int64 {
	if k.Memory != Local && !k.isAsync() {
		return 0
	}
	return group * k.Share() * k.ElementSize()
}

// Source is the kernel's program.
func (k Kernel) Source() string {
	body := kernels.Read("warnings.cl") + "\n" + kernels.Read("copy.cl")
	from := Global
	if k.Memory == Constant {
		from = Constant
	}
	defines := []string{
		strings.ToUpper(k.Via),
		"TYPE " + k.Type.Name,
		"SCALAR " + strings.TrimRight(k.Type.Name, "0123456789"),
		fmt.Sprint("LANES ", k.Type.Lanes),
		fmt.Sprint("LOAD vload", k.Type.Lanes),
		fmt.Sprint("STORE vstore", k.Type.Lanes),
		fmt.Sprint("ITEM_SIZE ", k.ElementSize()),
		fmt.Sprint("SHARE ", k.Share()),
		"FROM " + from,
	}
	if k.LocalMemory(1) > 0 {
		defines = append(defines, "STAGED")
	}
	if k.Via == Struct || k.Via == Assign && k.Type.Lanes == 3 {
		defines = append(defines, "PADDED")
	}
	return "#define " + strings.Join(defines, "\n#define ") + "\n" + body
}
