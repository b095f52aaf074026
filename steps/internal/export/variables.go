package export

import (
	"fmt"
	"slices"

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
	// A handle that the plan has named has a variable in names, or one of the elements of generations.
	names       map[*call.Handle]string
	elements    map[*call.Handle]element
	generations map[string]*generations
	// types has the C type of every variable so far, and inUse says which of them hold something.
	types map[string]string
	inUse map[string]bool
	// lengths are those of the arrays that hold events and clplan's own memory.
	lengths [call.Types]int
	// ofThread ends the names of the variables that a thread makes, so that no other has them.
	ofThread string
}

func newVariables() variables {
	return variables{
		names:       map[*call.Handle]string{},
		elements:    map[*call.Handle]element{},
		generations: map[string]*generations{},
		types:       map[string]string{},
		inUse:       map[string]bool{},
	}
}

// variable names a handle when it is first met. One that the plan has not named lies in an array, at its slot.
func (p *Program) variable(h *call.Handle) code {
	if name, named := p.names[h]; named {
		return text(name)
	}
	if e, named := p.elements[h]; named {
		return e.in(e.of.name)
	}
	if h.Type == call.Event || h.Object != nil && h.Object.IsScratch() {
		p.lengths[h.Type] = max(p.lengths[h.Type], h.Slot+1)
		return form("$[$]", text(scratchNames[h.Type]), number(int64(h.Slot)))
	}
	cType := cTypes[h.Type]
	wanted := partOf.ReplaceAllString(h.Name, "")
	if p.isOfALoop(h) {
		p.elements[h] = p.newElement(wanted, cType.suffix, cType.declaration)
	} else {
		p.names[h] = p.newName(wanted, cType.suffix, cType.declaration)
	}
	return p.variable(h)
}

// pitch is the variable in which the driver puts a pitch of a mapped image.
func (p *Program) pitch(pitch call.Pitch) code {
	ending := "_pitch"
	if pitch.Slice {
		ending = "_slice_pitch"
	}
	mapping := p.variable(pitch.Mapping)
	e, isElement := p.elements[pitch.Mapping]
	if !isElement {
		p.types[mapping.text+ending] = "size_t"
		return text(mapping.text + ending)
	}
	if !slices.Contains(e.of.pitches, e.of.name+ending) {
		e.of.pitches = append(e.of.pitches, e.of.name+ending)
	}
	return e.in(e.of.name + ending)
}

// newName reserves an identifier, which a later loop gets again once it is free.
func (v *variables) newName(wanted, suffix, cType string) string {
	name := v.reserveName(wanted, suffix+v.ofThread, func(name string) bool { return v.inUse[name] })
	v.types[name] = cType
	return name
}

// unusedName reserves for good an identifier that no variable has had.
func (v *variables) unusedName(wanted, suffix string) string {
	return v.reserveName(wanted, suffix, func(name string) bool { return v.inUse[name] || v.types[name] != "" })
}

func (v *variables) reserveName(wanted, suffix string, isTaken func(name string) bool) string {
	first := cName(wanted, suffix)
	if first == scratchNames[call.Host] {
		first = "the_" + first
	}
	name := first
	for n := 2; isTaken(name); n++ {
		name = fmt.Sprintf("%s%d", first, n)
	}
	v.inUse[name] = true
	return name
}

// dropVariable frees the name of a handle, which may be nil.
func (v *variables) dropVariable(h *call.Handle) {
	if e, isElement := v.elements[h]; isElement {
		e.of.slots.Free(e.index)
		delete(v.elements, h)
	}
	delete(v.inUse, v.names[h])
	delete(v.names, h)
}
