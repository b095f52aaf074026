package verbs

import (
	"fmt"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
)

// knowledge is what can be said of the answer to a query, before it is asked.
type knowledge struct {
	// answer is nil if clplan does not know it.
	answer *command.Answer
	// whyNoWant says why a plan may not state the answer, and unclear why a driver may be right to differ from the plan.
	whyNoWant, unclear string
}

func numberAnswer(anyOf ...uint64) *command.Answer { return &command.Answer{Numbers: anyOf} }

func textAnswer(text string) *command.Answer { return &command.Answer{Text: &text} }

func knownNumber[T ~int | ~int64 | ~uint64](number T) knowledge {
	return knowledge{answer: numberAnswer(uint64(number))}
}

func knownHandle(handle command.HandleAnswer) knowledge {
	return knowledge{answer: &command.Answer{Handle: &handle}}
}

func always(number int) func(*lower.Step, command.Subject) knowledge {
	return func(*lower.Step, command.Subject) knowledge { return knownNumber(number) }
}

func onlyAuthorKnows(*lower.Step, command.Subject) knowledge { return knowledge{} }

func staleCount(*lower.Step, command.Subject) knowledge {
	return knowledge{whyNoWant: "OpenCL calls this count stale at once, and a driver may count its own uses too"}
}

func knowContext(*lower.Step, command.Subject) knowledge {
	return knownHandle(command.HandleAnswer{Name: "the context", IsContext: true})
}

func knowMemType(_ *lower.Step, of command.Subject) knowledge {
	if of.Object.Kind == command.Buffer {
		return knownNumber(bufferType)
	}
	return knownNumber(bufferType + 1 + int(of.Object.Type))
}

// knowMemFlags ignores the flags that apply without having been given, except those that a sub-buffer must report.
func knowMemFlags(_ *lower.Step, of command.Subject) knowledge {
	object := of.Object
	var ignored device.MemFlags
	if !object.Flags.Any(kernelAccess) {
		ignored |= device.ReadWrite
	}
	if object.Parent != nil {
		ignored |= object.Parent.Flags &^ (kernelAccess | hostAccess)
		ignored |= hostPointerFlags | device.AllocHostPtr
	}
	if object.Kind == command.Image {
		ignored |= object.Inherited
	}
	// For these, the specification says both that no flags mean READ_WRITE and that the parent's are inherited.
	if object.Kind == command.Image && object.Type != device.Image1DBuffer && object.Flags == object.Inherited {
		ignored |= device.ReadWrite
	}
	known := knownNumber(object.Flags)
	known.answer.Ignored = uint64(ignored | object.Inherited&hostAccess)
	return known
}

func knowMemSize(_ *lower.Step, of command.Subject) knowledge {
	if of.Object.Kind == command.Image {
		return knowledge{whyNoWant: "a driver may pad an image"}
	}
	return knownNumber(of.Object.Size())
}

func knowHostPointer(_ *lower.Step, of command.Subject) knowledge {
	root, offset := of.Object.Root()
	switch {
	case !root.Flags.Any(device.UseHostPtr):
		return knownNumber(0)
	case root.Kind != of.Object.Kind:
		return knowledge{} // an image inherits the flag, but was given no pointer
	}
	name := root.Backing.Name
	if offset != 0 {
		name = fmt.Sprintf("byte %d of %s", offset, name)
	}
	return knownHandle(command.HandleAnswer{Name: name, Subject: command.Subject{Object: root.Backing}, Offset: offset})
}

func knowParent(_ *lower.Step, of command.Subject) knowledge {
	parent := of.Object.Parent
	if parent == nil {
		return knownNumber(0)
	}
	return knownHandle(command.HandleAnswer{Name: parent.Name, Subject: command.Subject{Object: parent}})
}

func knowOffset(_ *lower.Step, of command.Subject) knowledge { return knownNumber(of.Object.Offset) }

func knowFormat(_ *lower.Step, of command.Subject) knowledge {
	return knownNumber(command.FormatNumber(of.Object.Format.Format))
}

func knowPixelSize(_ *lower.Step, of command.Subject) knowledge { return knownNumber(of.Object.Unit()) }

func knowWidth(_ *lower.Step, of command.Subject) knowledge { return knownNumber(of.Object.Extent[0]) }

// knowExtent takes the axis that holds the answer for each type of image. For other types the answer is 0.
func knowExtent(axes map[device.ImageType]int) func(*lower.Step, command.Subject) knowledge {
	return func(_ *lower.Step, of command.Subject) knowledge {
		axis, has := axes[of.Object.Type]
		if !has {
			return knownNumber(0)
		}
		return knownNumber(of.Object.Extent[axis])
	}
}

var driversPitch = knowledge{unclear: "older specifications let a driver report the pitch that it has chosen for its own copy of an image"}

func knowRowPitch(*lower.Step, command.Subject) knowledge { return driversPitch }

func knowSlicePitch(_ *lower.Step, of command.Subject) knowledge {
	switch of.Object.Type {
	case device.Image3D, device.Image1DArray, device.Image2DArray:
		return driversPitch
	}
	return knownNumber(0)
}

func knowDevice(_ *lower.Step, of command.Subject) knowledge {
	return knownHandle(command.HandleAnswer{Name: fmt.Sprintf("the context's device %d", of.Queue.Device), IsDevice: true, Device: of.Queue.Device})
}

func knowQueueProperties(s *lower.Step, of command.Subject) knowledge {
	const outOfOrder, profiling, onDevice, onDeviceDefault = 1, 2, 4, 8
	queue := of.Queue
	var properties uint64
	if queue.OutOfOrder {
		properties |= outOfOrder
	}
	if queue.Profiling && s.Devices[queue.Device].Profiles() {
		properties |= profiling
	}
	known := knownNumber(properties)
	if queue.OnDevice {
		// A device has one default queue, which may have been made before.
		known = knownNumber(properties | onDevice | onDeviceDefault)
		known.answer.Ignored = profiling
	}
	return known
}

func knowQueueSize(*lower.Step, command.Subject) knowledge {
	return knowledge{whyNoWant: "the driver chooses it"}
}

func knowQueue(_ *lower.Step, of command.Subject) knowledge {
	queue := of.Op.Queue
	if queue == nil {
		return knownNumber(0)
	}
	return knownHandle(command.HandleAnswer{Name: "the queue " + queue.Name, Subject: command.Subject{Queue: queue}})
}

// knowCommandType finds the constant that is spelled like the function.
func knowCommandType(s *lower.Step, of command.Subject) knowledge {
	function := "User"
	if of.Op.Queue != nil {
		function = strings.TrimSuffix(strings.TrimPrefix(of.Op.Call, "clEnqueue"), "WithWaitList")
	}
	if function == "SVMMigrateMem" && !s.Devices[of.Op.Queue.Device].AtLeast(3, 0) {
		return knowledge{whyNoWant: "before OpenCL 3.0 this command had no type"}
	}
	for _, named := range commandAnswer.Names {
		if strings.EqualFold(strings.ReplaceAll(named.Name, "_", ""), function) {
			return knownNumber(named.Value)
		}
	}
	return knowledge{}
}

func knowStatus(s *lower.Step, of command.Subject) knowledge {
	const complete, running, submitted, queued = 0, 1, 2, 3
	op := of.Op
	isUserEvent := op.Queue == nil
	anyState := numberAnswer(queued, submitted, running, complete)
	switch {
	case op.Fate != command.Completes:
		return knowFailedStatus(s, op)
	case isUserEvent && s.OnThread():
		return knowledge{answer: numberAnswer(submitted, complete), whyNoWant: "another thread may set the event at any time"}
	case s.Model.Complete(op) && op.Blocking:
		return knowledge{answer: anyState, unclear: "a blocking call has to have moved its data when it returns, which may be before its event says so"}
	case s.Model.Complete(op):
		return knownNumber(complete)
	case isUserEvent && s.Model.NeedsSetting(op):
		return knownNumber(submitted)
	case !isUserEvent && !s.OnThread() && s.Model.BlockedByUserEvent(op):
		return knowledge{answer: numberAnswer(queued, submitted), whyNoWant: "a command that waits for a user event may be QUEUED or SUBMITTED, which clplan checks by itself"}
	}
	return knowledge{answer: anyState, whyNoWant: "the event may or may not be complete; wait for it first"}
}

// knowFailedStatus is for a user event that is set to an error, and for the commands that this may terminate.
func knowFailedStatus(s *lower.Step, op *command.Op) knowledge {
	const signBit = 1 << 31
	var known knowledge
	if op.Fate == command.Fails && s.Model.Complete(op) {
		known.answer = &command.Answer{Numbers: []uint64{signBit}, Ignored: signBit - 1, Shown: "an error"}
	}
	if known.answer == nil || op.Queue != nil {
		known.whyNoWant = "OpenCL does not say when, or with which error, a failed user event ends this"
	}
	return known
}

func knowDeviceCount(s *lower.Step, _ command.Subject) knowledge { return knownNumber(len(s.Devices)) }

func knowSource(_ *lower.Step, of command.Subject) knowledge {
	if of.Program.From != command.FromSource {
		return knowledge{whyNoWant: "a program that was not made from source may or may not have it"}
	}
	return knowledge{answer: textAnswer(of.Program.Source)}
}

// wasOnlyLoaded reports whether a program is a binary that has not been built, compiled or linked since.
func wasOnlyLoaded(p *command.Program) bool {
	return command.MakeProgram{Program: p}.Call() == "clCreateProgramWithBinary"
}

func knowBuildStatus(_ *lower.Step, of command.Subject) knowledge {
	if wasOnlyLoaded(of.Program) {
		return knowledge{}
	}
	return knownNumber(0)
}

func knowOptions(_ *lower.Step, of command.Subject) knowledge {
	known := knowledge{whyNoWant: "clplan adds options of its own, and checks the answer by itself"}
	if p := of.Program; p.From == command.FromSource {
		known.answer = textAnswer(*p.Options)
	} else {
		known.whyNoWant = "only those of a program that was made from source are checked, and by clplan itself"
	}
	return known
}

func knowLog(*lower.Step, command.Subject) knowledge {
	return knowledge{whyNoWant: "each compiler has its own words; give build a log to match"}
}

func knowBinaryType(_ *lower.Step, of command.Subject) knowledge {
	const compiledObject, library, executable = 1, 2, 4
	switch p := of.Program; {
	case p.Kind == command.Executable:
		return knownNumber(executable)
	case p.Kind == command.Library:
		return knownNumber(library)
	case p.Opaque && wasOnlyLoaded(p):
		return knowledge{answer: numberAnswer(compiledObject, library)}
	}
	return knownNumber(compiledObject)
}
