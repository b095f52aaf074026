package export

import (
	"fmt"

	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/steps/internal/call"
)

const bytePointer = "uint8_t *"

// partOf starts the name of something that clplan makes for one of the plan's objects.
var partOf = lazy.NewRegexp(`^the (host memory|buffer) of `)

// scratchNames are the arrays for the handles that the plan has not named.
var scratchNames = map[call.Type]string{call.Event: "event", call.Host: "host", call.Buffer: "relay"}

// cTypes has, for each type of handle, the word that ends its variables' names, and their type in C.
var cTypes = [call.Types]struct{ suffix, declaration string }{
	call.Buffer:  {"buffer", "cl_mem"},
	call.Image:   {"image", "cl_mem"},
	call.Host:    {"host", bytePointer},
	call.Mapping: {"map", bytePointer},
	call.SVM:     {"svm", bytePointer},
	call.Queue:   {"queue", "cl_command_queue"},
	call.Event:   {"event", "cl_event"},
	call.Sampler: {"sampler", "cl_sampler"},
	call.Kernel:  {"kernel", "cl_kernel"},
	call.Program: {"program", "cl_program"},
}

// variables gives each handle a place in the C program.
type variables struct {
	names map[*call.Handle]string
	// types has the C type of every variable so far, and inUse says which of them hold something.
	types map[string]string
	inUse map[string]bool
	// lengths are those of the arrays that hold events and clplan's own memory.
	lengths [call.Types]int
	// ofThread ends the names of the variables that a thread makes, so that no other has them.
	ofThread string
}

// variable names a handle when it is first met. One that the plan has not named lies in an array, at its slot.
func (v *variables) variable(h *call.Handle) code {
	if name, named := v.names[h]; named {
		return text(name)
	}
	cType := cTypes[h.Type]
	if h.Type != call.Event && (h.Object == nil || !h.Object.IsScratch()) {
		v.names[h] = v.newName(partOf.ReplaceAllString(h.Name, ""), cType.suffix, cType.declaration)
		return text(v.names[h])
	}
	v.lengths[h.Type] = max(v.lengths[h.Type], h.Slot+1)
	return form("$[$]", text(scratchNames[h.Type]), number(int64(h.Slot)))
}

// pitch is the variable in which the driver puts a pitch of a mapped image.
func (v *variables) pitch(p call.Pitch) code {
	name := v.variable(p.Mapping).text + "_pitch"
	if p.Slice {
		name = v.variable(p.Mapping).text + "_slice_pitch"
	}
	v.types[name] = "size_t"
	return text(name)
}

// newName reserves an identifier, which a later loop gets again once it is free.
func (v *variables) newName(wanted, suffix, cType string) string {
	suffix += v.ofThread
	first := cName(wanted, suffix)
	if first == scratchNames[call.Host] {
		first = "the_" + first
	}
	name := first
	for n := 2; v.inUse[name]; n++ {
		name = fmt.Sprintf("%s%d", first, n)
	}
	v.inUse[name] = true
	v.types[name] = cType
	return name
}

// dropVariable frees the name of a handle, which may be nil.
func (v *variables) dropVariable(h *call.Handle) {
	delete(v.inUse, v.names[h])
	delete(v.names, h)
}
