package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clplan/clplan/steps/internal/call"
)

// cTypes has, for each type of handle, the word that ends its variables' names, and their type in C.
var cTypes = [call.Types]struct{ suffix, declaration string }{
	call.Buffer:  {"buffer", "cl_mem"},
	call.Image:   {"image", "cl_mem"},
	call.Host:    {"host", "struct memory"},
	call.Mapping: {"map", "struct memory"},
	call.SVM:     {"svm", "bytes_in_svm"},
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
		v.names[h] = v.newName(h.Name, cType.suffix, cType.declaration)
		return text(v.names[h])
	}
	v.lengths[h.Type] = max(v.lengths[h.Type], h.Slot+1)
	if h.Type == call.Event {
		return form("event[$]", number(int64(h.Slot)))
	}
	return form("own_$[$]", text(cType.suffix), number(int64(h.Slot)))
}

// newName reserves an identifier, which a later loop gets again once it is free.
func (v *variables) newName(wanted, suffix, cType string) string {
	suffix += v.ofThread
	name := cName(wanted, suffix)
	for n := 2; v.inUse[name]; n++ {
		name = fmt.Sprintf("%s%d", cName(wanted, suffix), n)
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

func (p *Program) declareVariables() string {
	byType := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(p.types)) {
		byType[p.types[name]] = append(byType[p.types[name]], name)
	}
	for _, t := range []call.Type{call.Buffer, call.Host} {
		if cType := cTypes[t]; p.lengths[t] > 0 {
			byType[cType.declaration] = append(byType[cType.declaration], fmt.Sprintf("own_%s[%d]", cType.suffix, p.lengths[t]))
		}
	}
	if p.mostRepeats > 0 {
		byType["cl_event"] = []string{fmt.Sprintf("launched[EVENTS][%d]", p.mostRepeats)}
	}
	out := "\n"
	if byType[cTypes[call.SVM].declaration] != nil {
		out += "typedef uint8_t *bytes_in_svm;\n"
	}
	for _, cType := range slices.Sorted(maps.Keys(byType)) {
		out += wrap(fmt.Sprintf("static %s %s;", cType, strings.Join(byType[cType], ", ")), "", ", ")
	}
	return out
}
