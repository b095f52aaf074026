package steps

import (
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
)

// The names of a sampler's modes, with the default first, and their constants.
var (
	filterNames     = []string{"NEAREST", "LINEAR"}
	filterCodes     = []uint32{0x1140, 0x1141}
	addressingNames = []string{"CLAMP_TO_EDGE", "NONE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"}
	addressingCodes = []uint32{0x1131, 0x1130, 0x1132, 0x1133, 0x1134}
)

var samplerFields = []arg{
	{name: "filter", doc: "Default: `NEAREST`.", choices: filterNames},
	{name: "address", doc: "Default: `CLAMP_TO_EDGE`.", choices: addressingNames},
	{name: "normalized", doc: "Default: `false`."},
}

var argumentFields = []arg{
	{name: "value", doc: "A number or a list of them, with `type`."},
	{name: "hex", doc: "Bytes in memory order, for a struct."},
	{name: "local", doc: "This many bytes of local memory."},
	{name: "sampler", doc: "A sampler: `{filter: NEAREST, address: CLAMP_TO_EDGE, normalized: false}` are the defaults.", fields: samplerFields},
	{name: "type", doc: "The OpenCL C type of `value`.", choices: typeNames},
}

// argument reads one of a kernel's args.
func (s *step) argument(v plan.Value) command.Arg {
	a := command.Arg{Pos: v.Pos()}
	switch {
	case v.IsNull():
	case isNumber(v) || v.IsList():
		s.refuse(v, "a number needs its type, as in {type: int, value: %s}", v)
	case !v.IsMapping():
		a.Object = s.object(v, onDevice...)
	case s.ok(v.Only(argNames(argumentFields)...)):
		switch form := s.form(v, argumentFields[:4]); form {
		case "value":
			a.Value, a.Type = s.typedValue(v)
		case "hex":
			a.Value = s.hexBytes(v.Field(form))
		case "local":
			a.IsLocal = true
			a.Local = s.count(v.Field(form), 0, 0, maxBytes)
			if a.Local == 0 && !s.failed {
				s.invalid(v.Field(form), "expected at least 1, found 0")
			}
		case "sampler":
			a.Sampler = s.sampler(v.Field(form))
		}
	}
	return a
}

func (s *step) typedValue(v plan.Value) ([]byte, data.Type) {
	if v.Field("type").IsNull() {
		s.refuse(v, "a value needs its type, such as type: int")
		return nil, data.Type{}
	}
	t, err := parseType(v.Field("type"))
	if !s.ok(err) {
		return nil, data.Type{}
	}
	encoded := s.numbers(v.Field("value"), t)
	if !s.failed && int64(len(encoded)) != t.Size() {
		s.refuse(v.Field("value"), "%s takes %d numbers", t.Name, t.Lanes)
	}
	return encoded, t
}

func (s *step) sampler(v plan.Value) *device.SamplerState {
	s.ok(v.Only(argNames(samplerFields)...))
	addressing := s.choice(v.Field("address"), "addressing mode", addressingNames, "CL_ADDRESS_", "CLK_ADDRESS_")
	state := &device.SamplerState{
		Normalized: s.boolean(v.Field("normalized"), false),
		Addressing: addressingCodes[addressing],
		Filter:     filterCodes[s.choice(v.Field("filter"), "filter", filterNames, "CL_FILTER_", "CLK_FILTER_")],
	}
	if strings.HasSuffix(addressingNames[addressing], "REPEAT") && !state.Normalized {
		s.refuse(v, "%s is defined only with normalized: true", addressingNames[addressing])
	}
	if !s.devices[s.queue().Device].Properties.Bools["image_support"] {
		s.lack("the device has no images, and so no samplers")
	}
	return state
}
