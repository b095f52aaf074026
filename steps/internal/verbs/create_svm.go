package verbs

import (
	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var createSVM = lower.Verb{
	Verb: syntax.Verb{
		Name:    "create-svm",
		Summary: "Allocates shared virtual memory, for `copy`, `read`, `write`, `fill`, maps and kernels.",
		Args: []syntax.Arg{
			nameArg(syntax.SVM),
			sizeArg,
			{Name: "flags", Role: syntax.Flags, Doc: "`SVM_FINE_GRAIN_BUFFER`, `SVM_ATOMICS`, and an access flag such as `READ_ONLY`. Default: coarse-grained.", Choices: device.MemFlagNames()},
			dataArgWith("Its first contents, untimed. Default: undefined."),
		},
	},
	Lower: lowerCreateSVM,
}

func lowerCreateSVM(s *lower.Step) {
	if s.ExpectedToFail() || len(s.ExpectedCodes) > 1 {
		s.RefuseStep("clSVMAlloc gives no error code to expect")
	}
	svm := linearObject(s, command.SVM, 1)
	svm.Flags = readMemFlags(s, s.Arg("flags"), kernelAccess|svmFlags)
	if svm.Flags&svmFlags == device.SVMAtomics {
		s.Refuse(s.Arg("flags"), "SVM_ATOMICS needs SVM_FINE_GRAIN_BUFFER")
	}
	for _, d := range s.Devices {
		if !d.SharesMemory(0) {
			s.SkipCase("the device has no shared virtual memory")
		} else if !d.SharesMemory(svm.Flags) {
			s.SkipCase("the device has no SVM that is " + (svm.Flags & svmFlags).String())
		}
	}
	createObject(s, svm)
}
