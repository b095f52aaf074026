package verbs

import (
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

const usmExtension = "cl_intel_unified_shared_memory"

// The kinds of USM: their names, and the device's property that says whether it has each.
var (
	usmKindNames    = []string{"host", "device", "shared"}
	usmKinds        = []command.USMKind{command.HostUSM, command.DeviceUSM, command.SharedUSM}
	usmCapabilities = []string{"host_mem_capabilities_intel", "device_mem_capabilities_intel", "single_device_shared_mem_capabilities_intel"}
)

var createUSM = lower.Verb{
	Verb: syntax.Verb{
		Name:    "create-usm",
		Summary: "Allocates unified shared memory, with `" + usmExtension + "`. It can stand wherever SVM can.",
		Args: []syntax.Arg{
			nameArg(syntax.SVM),
			sizeArg,
			{Name: "kind", Role: syntax.Option, Doc: "`host`, `device` or `shared`. The last two belong to the device of the step's queue. Default: `shared`.", Choices: usmKindNames},
			dataArgWith("Its first contents, untimed. Default: undefined."),
		},
	},
	Lower: lowerCreateUSM,
}

func lowerCreateUSM(s *lower.Step) {
	const accessCapability = 1
	usm := linearObject(s, command.SVM, 1)
	kind := len(usmKinds) - 1
	if s.Has("kind") {
		kind = s.Choice(s.Arg("kind"), "kind of USM", usmKindNames)
	}
	usm.USM = usmKinds[kind]
	if usm.USM != command.HostUSM {
		usm.Device = s.DeviceIndex()
	}
	for i, d := range s.Devices {
		switch {
		case usm.USM != command.HostUSM && i != usm.Device:
		case !d.Has(usmExtension):
			s.SkipCase("the device has no " + usmExtension)
		case d.Properties.Numbers[usmCapabilities[kind]]&accessCapability == 0:
			s.SkipCase("the device has no USM of the kind " + usmKindNames[kind])
		}
	}
	createObject(s, usm)
}

// adaptMapToUSM fits a map or an unmap to USM, which has no such call. A marker takes its place.
func adaptMapToUSM(s *lower.Step, object *command.Object, op *command.Op, row *command.Row) {
	if !object.IsUSM() {
		return
	}
	if object.USM == command.DeviceUSM {
		s.RefuseStep("%s is USM of the kind device, which the CPU cannot reach; use read, write or copy", object.Name)
	}
	if s.ExpectedToFail() {
		s.RefuseStep("USM has no call to map or unmap it, so there is no error to expect")
	}
	op.IsMarker = true
	op.Blocking = false
	row.Bytes = 0
}

// judgeUSMMigration follows the extension, whose call takes one allocation.
func judgeUSMMigration(s *lower.Step, m command.Migrate) {
	for _, object := range m.Objects {
		if object.IsUSM() && len(m.Objects) > 1 {
			s.Refuse(s.Arg("objects"), "the call for USM takes one allocation, so migrate %s in a step of its own", object.Name)
			return
		}
	}
}
