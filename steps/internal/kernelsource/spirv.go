package kernelsource

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/clplan/clplan/device"
)

// Module is what a SPIR-V module asks of a device, and the kernels that it has.
type Module struct {
	// Version is spelled as devices list it, such as SPIR-V_1.2.
	Version      string
	AddressBits  int64
	Capabilities []uint32
	// Kernels has each kernel's parameters. One of a type that is not known here is left empty.
	Kernels map[string][]device.Parameter
}

// The opcodes, as in the SPIR-V specification.
const (
	opMemoryModel  = 14
	opEntryPoint   = 15
	opCapability   = 17
	opTypeInt      = 21
	opTypeFloat    = 22
	opTypeVector   = 23
	opTypeImage    = 25
	opTypeSampler  = 26
	opTypePointer  = 32
	opTypeFunction = 33
	opFunction     = 54
)

// instruction is the words of one instruction. The first holds its length and its opcode.
type instruction []byte

// word is 0 past the end, so that a malformed module is left for the driver to refuse.
func (in instruction) word(index int) uint32 {
	if 4*index+4 > len(in) {
		return 0
	}
	return binary.LittleEndian.Uint32(in[4*index:])
}

// ReadModule reports false if the bytes are not SPIR-V.
func ReadModule(content []byte) (Module, bool) {
	const magic, headerBytes = 0x07230203, 20
	header := instruction(content)
	if len(content) < headerBytes || header.word(0) != magic {
		return Module{}, false
	}
	r := moduleReader{names: map[uint32]string{}, types: map[uint32]device.Parameter{}, signatures: map[uint32][]device.Parameter{}}
	r.Version = fmt.Sprintf("SPIR-V_%d.%d", header.word(1)>>16&0xFF, header.word(1)>>8&0xFF)
	r.Kernels = map[string][]device.Parameter{}
	for rest := instruction(content[headerBytes:]); ; {
		length := 4 * int(rest.word(0)>>16)
		if length == 0 || length > len(rest) {
			return r.Module, true
		}
		r.read(rest[:length])
		rest = rest[length:]
	}
}

// moduleReader's maps go by ids. names are those of the entry points, and signatures the types of functions.
type moduleReader struct {
	Module
	names      map[uint32]string
	types      map[uint32]device.Parameter
	signatures map[uint32][]device.Parameter
}

func (r *moduleReader) read(in instruction) {
	switch in.word(0) & 0xFFFF {
	case opCapability:
		r.Capabilities = append(r.Capabilities, in.word(1))
	case opMemoryModel:
		r.AddressBits = map[uint32]int64{1: 32, 2: 64}[in.word(1)]
	case opEntryPoint:
		r.names[in.word(2)], _, _ = strings.Cut(string(in[min(12, len(in)):]), "\x00")
	case opTypeFunction:
		parameters := []device.Parameter{}
		for i := 3; 4*i < len(in); i++ {
			parameters = append(parameters, r.types[in.word(i)])
		}
		r.signatures[in.word(1)] = parameters
	case opFunction:
		if name, isKernel := r.names[in.word(2)]; isKernel {
			r.Kernels[name] = r.signatures[in.word(4)]
		}
	default:
		if parameter := r.parameterOf(in); parameter.Type != "" {
			r.types[in.word(1)] = parameter
		}
	}
}

// parameterOf describes a type as clGetKernelArgInfo would, but for the sign of integers and what a pointer points to.
func (r *moduleReader) parameterOf(in instruction) device.Parameter {
	value := func(name string) device.Parameter { return device.Parameter{Space: "private", Type: name} }
	switch in.word(0) & 0xFFFF {
	case opTypeInt:
		return value(map[uint32]string{8: "char", 16: "short", 32: "int", 64: "long"}[in.word(2)])
	case opTypeFloat:
		return value(map[uint32]string{16: "half", 32: "float", 64: "double"}[in.word(2)])
	case opTypeVector:
		return value(fmt.Sprint(r.types[in.word(2)].Type, in.word(3)))
	case opTypeSampler:
		return value("sampler_t")
	case opTypePointer:
		const function = 7 // a struct is passed as a pointer to the function's own memory
		if in.word(2) == function {
			return value("struct")
		}
		return device.Parameter{Space: map[uint32]string{0: "constant", 4: "local", 5: "global"}[in.word(2)], Type: "memory"}
	case opTypeImage:
		name := "image" + map[uint32]string{0: "1d", 1: "2d", 2: "3d", 5: "1d_buffer"}[in.word(3)]
		if in.word(5) == 1 {
			name += "_array"
		}
		if in.word(4) == 1 {
			name += "_depth"
		}
		return device.Parameter{Space: "global", Access: map[uint32]string{0: "read_only", 1: "write_only", 2: "read_write"}[in.word(9)], Type: name + "_t"}
	}
	return device.Parameter{}
}
