package lower

import (
	"slices"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/pixel"
	"github.com/clplan/clplan/steps/internal/shadow"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// PointerFields are the keys of a pointer into SVM or USM.
var PointerFields = []syntax.Arg{
	{Name: "object", Role: syntax.Uses, Doc: "A pointer into this SVM or USM."},
	{Name: "offset", Doc: "How many bytes into `object` the pointer points. Default: 0."},
}

var pointersForm = syntax.Arg{
	Name: "pointers", Role: syntax.Uses, Fields: PointerFields,
	Doc: "Addresses of 8 bytes, repeated to fill. Each is the name of SVM or USM, `{object: s, offset: 64}`, or `null`.",
}

// Pointer reads a mapping with PointerFields.
func (s *Step) Pointer(v plan.Value) command.Pointer {
	if !s.NoError(v.Only(syntax.Names(PointerFields)...)) {
		return command.Pointer{}
	}
	if v.Field("object").IsNull() {
		s.Refuse(v, "a pointer needs object")
		return command.Pointer{}
	}
	object := s.Object(v.Field("object"), command.SVM)
	offset := s.Int(v.Field("offset"), 0, 0, MaxBytes)
	if object != nil && offset >= object.Size() {
		s.Refuse(v.Field("offset"), "byte %d lies outside %s, which has %s", offset, object.Name, DescribeSize(object))
	}
	return command.Pointer{Object: object, Offset: offset}
}

// pointerTable reads the list of the data form pointers.
func (s *Step) pointerTable(v plan.Value, at command.Place) data.Source {
	var pointers []command.Pointer
	for _, item := range v.Items() {
		switch {
		case item.IsNull():
			pointers = append(pointers, command.Pointer{})
		case item.IsMapping():
			pointers = append(pointers, s.Pointer(item))
		default:
			pointers = append(pointers, command.Pointer{Object: s.Object(item, command.SVM)})
		}
	}
	size := command.PointerSize * int64(len(pointers))
	switch {
	case s.failed:
	case size == 0:
		s.Refuse(v, "pointers needs at least one")
	case size > at.Size():
		s.Refuse(v, "these pointers take %d bytes, but there is room for %d", size, at.Size())
	case s.InOverlap():
		s.Refuse(v, "an overlap cannot hold pointers; write the table before it")
	}
	for _, d := range s.Devices {
		if d.Properties.Numbers["address_bits"] != 8*command.PointerSize {
			s.SkipCase("a table of pointers needs a device with addresses of 64 bits")
		}
	}
	if s.failed {
		return nil
	}
	table := command.NewPointerTable(pointers)
	s.Prepare(command.TakeAddresses{Table: table})
	return table
}

func holdsPointers(content shadow.Content) bool {
	return slices.ContainsFunc(content, func(run shadow.Run) bool {
		_, isTable := pixel.Strict(run.Source).(*command.PointerTable)
		return isTable
	})
}
