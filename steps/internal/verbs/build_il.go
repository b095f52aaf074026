package verbs

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/lower"
)

// requireIL skips the case on a device that need not take the module.
func requireIL(s *lower.Step, module []byte) {
	needs, isSPIRV := readSPIRV(module)
	for i := range s.Devices {
		d := &s.Devices[i]
		switch {
		case d.Properties.Texts["il_version"] == "":
			s.SkipCase("the device takes no intermediate language, such as SPIR-V")
		case !isSPIRV && !s.ExpectsStatus() && !hasOtherIL(d):
			s.Refuse(s.Arg("il"), "this file is not a SPIR-V module; its text form must be assembled first")
		case isSPIRV && needs.lackOf(d) != "":
			s.SkipUnlessExpected(needs.lackOf(d))
		}
	}
}

func hasOtherIL(d *device.Info) bool {
	return slices.ContainsFunc(strings.Fields(d.Properties.Texts["il_version"]), func(il string) bool { return !strings.HasPrefix(il, "SPIR-V_") })
}

// moduleNeeds is what the start of a SPIR-V module asks of a device.
type moduleNeeds struct {
	// version is spelled as devices list it, such as SPIR-V_1.2.
	version      string
	addressBits  int64
	capabilities []uint32
}

func readSPIRV(module []byte) (needs moduleNeeds, isSPIRV bool) {
	const magic, headerWords = 0x07230203, 5
	const opMemoryModel, opCapability = 14, 17
	word := func(index int) uint32 { return binary.LittleEndian.Uint32(module[4*index:]) }
	if len(module) < 4*headerWords || word(0) != magic {
		return needs, false
	}
	needs.version = fmt.Sprintf("SPIR-V_%d.%d", word(1)>>16&0xFF, word(1)>>8&0xFF)
	// An instruction's first word holds its length and its opcode.
	for at := headerWords; at+1 < len(module)/4 && word(at)>>16 > 0; at += int(word(at) >> 16) {
		switch word(at) & 0xFFFF {
		case opCapability:
			needs.capabilities = append(needs.capabilities, word(at+1))
		case opMemoryModel:
			needs.addressBits = map[uint32]int64{1: 32, 2: 64}[word(at+1)]
		}
	}
	return needs, true
}

// lackOf says what the device lacks, or is empty. It knows the optional capabilities that kernels mostly use.
func (n moduleNeeds) lackOf(d *device.Info) string {
	versions := d.Properties.Texts["il_version"]
	if !slices.Contains(strings.Fields(versions), n.version) {
		return fmt.Sprintf("the module is %s, and the device takes %s", n.version, versions)
	}
	if bits := d.Properties.Numbers["address_bits"]; n.addressBits != 0 && n.addressBits != bits {
		return fmt.Sprintf("the module has addresses of %d bits, and the device of %d", n.addressBits, bits)
	}
	for _, optional := range []struct {
		capability uint32
		name       string
		has        bool
	}{
		{9, "Float16", d.Has("cl_khr_fp16")},
		{10, "Float64", d.Has("cl_khr_fp64")},
		{12, "Int64Atomics", d.Has("cl_khr_int64_base_atomics")},
		{13, "ImageBasic", d.Properties.Bools["image_support"]},
		{38, "GenericPointer", !d.AtLeast(3, 0) || d.Properties.Bools["generic_address_space_support"]},
	} {
		if !optional.has && slices.Contains(n.capabilities, optional.capability) {
			return "the module needs the capability " + optional.name
		}
	}
	return ""
}
