package verbs

import (
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// The names of a sampler's modes, with the default first, and their constants.
var (
	filterNames     = []string{"NEAREST", "LINEAR"}
	filterCodes     = []uint32{0x1140, 0x1141}
	addressingNames = []string{"CLAMP_TO_EDGE", "NONE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"}
	addressingCodes = []uint32{0x1131, 0x1130, 0x1132, 0x1133, 0x1134}
)

var samplerFields = []syntax.Arg{
	{Name: "filter", Doc: "Default: `NEAREST`.", Choices: filterNames},
	{Name: "address", Doc: "Default: `CLAMP_TO_EDGE`.", Choices: addressingNames},
	{Name: "normalized", Doc: "Default: `false`."},
}

var argumentFields = []syntax.Arg{
	{Name: "value", Doc: "A number or a list of them, with `type`."},
	{Name: "hex", Doc: "Bytes in memory order, for a struct."},
	{Name: "local", Doc: "This many bytes of local memory."},
	{Name: "sampler", Doc: "A sampler: `{filter: NEAREST, address: CLAMP_TO_EDGE, normalized: false}` are the defaults.", Fields: samplerFields},
	{Name: "type", Doc: "The OpenCL C type of `value`.", Choices: lower.TypeNames},
	lower.PointerFields[0],
	lower.PointerFields[1],
}

// readArgument reads one of a kernel's args.
func readArgument(s *lower.Step, v plan.Value) command.Arg {
	a := command.Arg{Pos: v.Pos()}
	switch {
	case v.IsNull():
	case lower.IsNumber(v) || v.IsList():
		s.Refuse(v, "a number needs its type, as in {type: int, value: %s}", v)
	case !v.IsMapping():
		a.Object = s.Object(v, onDevice...)
	case !v.Field("object").IsNull() || !v.Field("offset").IsNull():
		pointer := s.Pointer(v)
		a.Object = pointer.Object
		a.Offset = pointer.Offset
	case s.NoError(v.Only(syntax.Names(argumentFields)...)):
		switch form := s.OneOf(v, syntax.Names(argumentFields[:4])); form {
		case "value":
			a.Value, a.Type = typedValue(s, v)
		case "hex":
			a.Value = s.HexBytes(v.Field(form))
		case "local":
			a.IsLocal = true
			a.Local = s.Int(v.Field(form), 0, 0, lower.MaxBytes)
			if a.Local == 0 && !s.Failed() {
				s.RefuseUnlessExpected(v.Field(form), "expected at least 1, found 0")
			}
		case "sampler":
			a.Sampler = readSampler(s, v.Field(form))
		}
	}
	return a
}

func typedValue(s *lower.Step, v plan.Value) ([]byte, data.Type) {
	if v.Field("type").IsNull() {
		s.Refuse(v, "a value needs its type, such as type: int")
		return nil, data.Type{}
	}
	t, err := lower.ParseType(v.Field("type"))
	if !s.NoError(err) {
		return nil, data.Type{}
	}
	encoded := s.Numbers(v.Field("value"), t)
	if !s.Failed() && int64(len(encoded)) != t.Size() {
		s.Refuse(v.Field("value"), "%s takes %d numbers", t.Name, t.Lanes)
	}
	return encoded, t
}

func readSampler(s *lower.Step, v plan.Value) *device.SamplerState {
	s.NoError(v.Only(syntax.Names(samplerFields)...))
	addressing := s.Choice(v.Field("address"), "addressing mode", addressingNames, "CL_ADDRESS_", "CLK_ADDRESS_")
	state := &device.SamplerState{
		Normalized: s.Bool(v.Field("normalized"), false),
		Addressing: addressingCodes[addressing],
		Filter:     filterCodes[s.Choice(v.Field("filter"), "filter", filterNames, "CL_FILTER_", "CLK_FILTER_")],
	}
	if strings.HasSuffix(addressingNames[addressing], "REPEAT") && !state.Normalized {
		s.Refuse(v, "%s is defined only with normalized: true", addressingNames[addressing])
	}
	if !s.Device().Properties.Bools["image_support"] {
		s.SkipCase("the device has no images, and so no samplers")
	}
	return state
}
