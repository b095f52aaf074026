package verbs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/kernelsource"
	"github.com/clplan/clplan/steps/internal/lower"
)

// requireIL skips the case on a device that need not take the module.
func requireIL(s *lower.Step, module kernelsource.Module, isSPIRV bool) {
	for i := range s.Devices {
		d := &s.Devices[i]
		switch {
		case d.Properties.Texts["il_version"] == "":
			s.SkipCase("the device takes no intermediate language, such as SPIR-V")
		case !isSPIRV && !s.ExpectsStatus() && !hasOtherIL(d):
			s.Refuse(s.Arg("il"), "this file is not a SPIR-V module; its text form must be assembled first")
		case isSPIRV && lackOf(module, d) != "":
			s.SkipUnlessExpected(lackOf(module, d))
		}
	}
}

func hasOtherIL(d *device.Info) bool {
	return slices.ContainsFunc(strings.Fields(d.Properties.Texts["il_version"]), func(il string) bool { return !strings.HasPrefix(il, "SPIR-V_") })
}

// lackOf says what the device lacks, or is empty. It knows the optional capabilities that kernels mostly use.
func lackOf(module kernelsource.Module, d *device.Info) string {
	versions := d.Properties.Texts["il_version"]
	if !slices.Contains(strings.Fields(versions), module.Version) {
		return fmt.Sprintf("the module is %s, and the device takes %s", module.Version, versions)
	}
	if bits := d.Properties.Numbers["address_bits"]; module.AddressBits != 0 && module.AddressBits != bits {
		return fmt.Sprintf("the module has addresses of %d bits, and the device of %d", module.AddressBits, bits)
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
		if !optional.has && slices.Contains(module.Capabilities, optional.capability) {
			return "the module needs the capability " + optional.name
		}
	}
	return ""
}
