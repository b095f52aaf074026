package verbs

import (
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
)

// Bit 6 of the memory flags has two names.
const (
	immutableName      = "IMMUTABLE_EXT"
	persistentName     = "USE_PERSISTENT_MEM_AMD"
	immutableExtension = "cl_ext_immutable_memory_objects"
)

func lacksImmutable(d device.Info) bool { return !slices.Contains(d.Extensions(), immutableExtension) }

func lacksPersistent(d device.Info) bool {
	return !strings.Contains(d.PlatformVendor, "Advanced Micro Devices")
}

// readFlagBitSix works out what bit 6 means for an object: what the plan calls it, or as a raw mask, what the device does.
func readFlagBitSix(s *lower.Step, object *command.Object) {
	v := s.Arg("flags")
	noImmutable := slices.ContainsFunc(s.Devices, lacksImmutable)
	noPersistent := slices.ContainsFunc(s.Devices, lacksPersistent)
	switch {
	case !object.Flags.Any(device.ImmutableEXT):
	case namesFlag(v, immutableName) && namesFlag(v, persistentName):
		s.Refuse(v, "%s and %s are two meanings of one bit; keep one", immutableName, persistentName)
	case namesFlag(v, immutableName), !namesFlag(v, persistentName) && !noImmutable:
		object.Immutable = true
		if noImmutable {
			s.SkipCase(immutableName + " needs the extension " + immutableExtension)
		}
	case object.Parent != nil && (namesFlag(v, persistentName) || !s.Nominal):
		s.RefuseUnlessExpected(v, "this kind of object takes the flag 0x40 only as %s", immutableName)
	case noPersistent && namesFlag(v, persistentName):
		s.SkipUnlessExpected(persistentName + " needs AMD's driver; others reject it or ignore it")
	case noPersistent:
		s.SkipUnlessExpected("the flag 0x40 needs the extension " + immutableExtension + ", or AMD's driver")
	}
	if parent := object.Parent; parent != nil && parent.Immutable {
		if object.Kind == command.Image && !object.Immutable {
			s.RefuseUnlessExpected(v, "%s is %s, so an image over it needs that flag too", parent.Name, immutableName)
		}
		object.Immutable = true
	}
	if object.Immutable {
		judgeImmutable(s, object)
	}
}

func judgeImmutable(s *lower.Step, object *command.Object) {
	v := s.Arg("flags")
	given := object.Flags &^ object.Inherited
	if writable := given & (device.ReadWrite | device.WriteOnly | device.HostWriteOnly); writable != 0 {
		s.RefuseUnlessExpected(v, "%s is %s, so it cannot be %s", object.Name, immutableName, writable)
	}
	if object.Parent == nil && !given.Any(hostPointerFlags) {
		s.RefuseUnlessExpected(v, "%s needs USE_HOST_PTR or COPY_HOST_PTR, since nothing can be written later", immutableName)
	}
	// Kernels may only read it. As an inherited flag, READ_ONLY is in effect without being passed to the driver.
	object.Inherited = object.Inherited&^kernelAccess | device.ReadOnly&^given
	object.Flags = given | object.Inherited
}
