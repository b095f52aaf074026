package oracle

import (
	"slices"
	"strings"

	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/kernelsource"
)

// Element is what a kernel's pointer points to. With neither a Type nor a Struct, the source does not plainly say.
type Element struct {
	Type   data.Type
	Struct *Struct
}

// Struct is the numbers in a struct. Its other bytes are padding or pointers, which mean nothing on another device.
type Struct struct {
	size    int64
	members []member
}

// member is so many bytes of scalars.
type member struct {
	offset, length int64
	scalar         data.Type
}

// MemberAt finds the scalar that holds a byte of an array of such structs, and where it starts.
func (s *Struct) MemberAt(position int64) (t data.Type, start int64, found bool) {
	inStruct := position % s.size
	for _, m := range s.members {
		if inStruct >= m.offset && inStruct < m.offset+m.length {
			return m.scalar, position - (inStruct-m.offset)%m.scalar.ScalarSize, true
		}
	}
	return data.Type{}, 0, false
}

// ElementsOf has an Element for each argument of a kernel.
func ElementsOf(k command.Kernel) []Element {
	elements := make([]Element, k.Arguments)
	code := kernelsource.WithOptionMacros(k.Source, k.Options)
	pointees := kernelsource.Pointees(code, k.Name)
	if len(pointees) != len(elements) {
		return elements
	}
	for i, name := range pointees {
		if name == "" {
			continue
		}
		name = kernelsource.UnderlyingType(code, name, isBasic)
		if t, found := basicType(name); found {
			elements[i].Type = t
		} else if s, _ := layOut(code, name, 0); s != nil {
			elements[i] = s.simplified()
		}
	}
	return elements
}

func basicType(name string) (data.Type, bool) {
	name = strings.TrimPrefix(name, "signed ")
	name = strings.Replace(name, "unsigned ", "u", 1)
	name = strings.TrimPrefix(name, "atomic_")
	name = strings.TrimSuffix(name, " int") // as in long int
	if name == "unsigned" {
		name = "uint"
	}
	at := slices.IndexFunc(data.Types, func(t data.Type) bool { return t.Name == name })
	if at < 0 {
		return data.Type{}, false
	}
	return data.Types[at], true
}

func isBasic(name string) bool {
	_, found := basicType(name)
	return found
}

// ScalarOf is the type of one lane.
func ScalarOf(t data.Type) data.Type {
	scalar, _ := basicType(strings.TrimRight(t.Name, "0123456789"))
	return scalar
}

// layOut places the numbers of any type as OpenCL C does. It returns nil for a type that it cannot make out.
func layOut(code, name string, depth int) (s *Struct, alignment int64) {
	const deepest = 8
	const pointerSize = 8
	const mostMembers = 4096
	if name == kernelsource.Pointer {
		return &Struct{size: pointerSize}, pointerSize
	}
	name = kernelsource.UnderlyingType(code, name, isBasic)
	if t, found := basicType(name); found {
		return &Struct{size: t.Size(), members: []member{{0, t.Lanes * t.ScalarSize, ScalarOf(t)}}}, t.Size()
	}
	declared := kernelsource.Members(code, name)
	if declared == nil || depth > deepest {
		return nil, 0
	}
	s = &Struct{}
	for _, d := range declared {
		inner, innerAlignment := layOut(code, d.Type, depth+1)
		if inner == nil || d.Count > mostMembers || len(s.members) > mostMembers {
			return nil, 0
		}
		alignment = max(alignment, innerAlignment)
		s.size = roundUp(s.size, innerAlignment)
		for range d.Count {
			for _, m := range inner.members {
				s.add(member{s.size + m.offset, m.length, m.scalar})
			}
			s.size += inner.size
		}
	}
	s.size = roundUp(s.size, alignment)
	return s, alignment
}

func roundUp(n, unit int64) int64 { return (n + unit - 1) / unit * unit }

func (s *Struct) add(m member) {
	last := len(s.members) - 1
	if last >= 0 && s.members[last].scalar == m.scalar && s.members[last].offset+s.members[last].length == m.offset {
		s.members[last].length += m.length
	} else {
		s.members = append(s.members, m)
	}
}

// simplified takes a struct that is all of one type, such as a complex number, for plain numbers.
func (s *Struct) simplified() Element {
	if len(s.members) == 1 && s.members[0].length == s.size {
		return Element{Type: s.members[0].scalar}
	}
	return Element{Struct: s}
}
