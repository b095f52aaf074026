package verbs

import (
	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
)

// question is one that query can ask, with what can be said of its answer.
type question struct {
	command.Question
	know func(*lower.Step, command.Subject) knowledge
}

// The functions that answer.
const (
	memInfo     = "clGetMemObjectInfo"
	imageInfo   = "clGetImageInfo"
	queueInfo   = "clGetCommandQueueInfo"
	eventInfo   = "clGetEventInfo"
	programInfo = "clGetProgramInfo"
	buildInfo   = "clGetProgramBuildInfo"
)

// The types of answers.
var (
	uintAnswer   = command.AnswerType{Form: command.AsNumber, Size: 4}
	sizeAnswer   = command.AnswerType{Form: command.AsNumber, Size: 8}
	formatAnswer = command.AnswerType{Form: command.AsFormat, Size: 8}
	handleAnswer = command.AnswerType{Form: command.AsHandle, Size: 8}
	stringAnswer = command.AnswerType{Form: command.AsText}
	namesAnswer  = command.AnswerType{Form: command.AsNames}

	boolAnswer       = enumeration(0, "FALSE", "TRUE")
	memTypeAnswer    = enumeration(bufferType, "BUFFER", "IMAGE2D", "IMAGE3D", "IMAGE2D_ARRAY", "IMAGE1D", "IMAGE1D_ARRAY", "IMAGE1D_BUFFER")
	statusAnswer     = enumeration(0, "COMPLETE", "RUNNING", "SUBMITTED", "QUEUED")
	buildAnswer      = enumeration(-3, "IN_PROGRESS", "ERROR", "NONE", "SUCCESS")
	binaryTypeAnswer = enumeration(0, "NONE", "COMPILED_OBJECT", "LIBRARY", "", "EXECUTABLE")
	commandAnswer    = enumeration(0x11F0, "NDRANGE_KERNEL", "TASK", "NATIVE_KERNEL", "READ_BUFFER", "WRITE_BUFFER", "COPY_BUFFER",
		"READ_IMAGE", "WRITE_IMAGE", "COPY_IMAGE", "COPY_IMAGE_TO_BUFFER", "COPY_BUFFER_TO_IMAGE", "MAP_BUFFER", "MAP_IMAGE",
		"UNMAP_MEM_OBJECT", "MARKER", "ACQUIRE_GL_OBJECTS", "RELEASE_GL_OBJECTS", "READ_BUFFER_RECT", "WRITE_BUFFER_RECT",
		"COPY_BUFFER_RECT", "USER", "BARRIER", "MIGRATE_MEM_OBJECTS", "FILL_BUFFER", "FILL_IMAGE",
		"SVM_FREE", "SVM_MEMCPY", "SVM_MEMFILL", "SVM_MAP", "SVM_UNMAP", "SVM_MIGRATE_MEM")

	memFlagsAnswer   = bitField(device.MemFlagNames()...)
	queueFlagsAnswer = bitField("OUT_OF_ORDER_EXEC_MODE_ENABLE", "PROFILING_ENABLE", "ON_DEVICE", "ON_DEVICE_DEFAULT")
)

// bufferType is CL_MEM_OBJECT_BUFFER. The types of images follow it.
const bufferType = 0x10F0

// questions is all that query can ask.
var questions = []question{
	ask(memInfo, "MEM_TYPE", 0x1100, memTypeAnswer, knowMemType),
	ask(memInfo, "MEM_FLAGS", 0x1101, memFlagsAnswer, knowMemFlags),
	ask(memInfo, "MEM_SIZE", 0x1102, sizeAnswer, knowMemSize),
	ask(memInfo, "MEM_HOST_PTR", 0x1103, handleAnswer, knowHostPointer),
	ask(memInfo, "MEM_MAP_COUNT", 0x1104, uintAnswer, staleCount),
	ask(memInfo, "MEM_REFERENCE_COUNT", 0x1105, uintAnswer, staleCount),
	ask(memInfo, "MEM_CONTEXT", 0x1106, handleAnswer, knowContext),
	ask(memInfo, "MEM_ASSOCIATED_MEMOBJECT", 0x1107, handleAnswer, knowParent),
	ask(memInfo, "MEM_OFFSET", 0x1108, sizeAnswer, knowOffset),
	ask(memInfo, "MEM_USES_SVM_POINTER", 0x1109, boolAnswer, always(0)).since(200),

	ask(imageInfo, "IMAGE_FORMAT", 0x1110, formatAnswer, knowFormat),
	ask(imageInfo, "IMAGE_ELEMENT_SIZE", 0x1111, sizeAnswer, knowPixelSize),
	ask(imageInfo, "IMAGE_ROW_PITCH", 0x1112, sizeAnswer, knowRowPitch),
	ask(imageInfo, "IMAGE_SLICE_PITCH", 0x1113, sizeAnswer, knowSlicePitch),
	ask(imageInfo, "IMAGE_WIDTH", 0x1114, sizeAnswer, knowWidth),
	ask(imageInfo, "IMAGE_HEIGHT", 0x1115, sizeAnswer, knowExtent(map[device.ImageType]int{device.Image2D: 1, device.Image2DArray: 1, device.Image3D: 1})),
	ask(imageInfo, "IMAGE_DEPTH", 0x1116, sizeAnswer, knowExtent(map[device.ImageType]int{device.Image3D: 2})),
	ask(imageInfo, "IMAGE_ARRAY_SIZE", 0x1117, sizeAnswer, knowExtent(map[device.ImageType]int{device.Image1DArray: 1, device.Image2DArray: 2})),
	ask(imageInfo, "IMAGE_BUFFER", 0x1118, handleAnswer, knowParent),
	ask(imageInfo, "IMAGE_NUM_MIP_LEVELS", 0x1119, uintAnswer, always(0)),
	ask(imageInfo, "IMAGE_NUM_SAMPLES", 0x111A, uintAnswer, always(0)),

	ask(queueInfo, "QUEUE_CONTEXT", 0x1090, handleAnswer, knowContext),
	ask(queueInfo, "QUEUE_DEVICE", 0x1091, handleAnswer, knowDevice),
	ask(queueInfo, "QUEUE_REFERENCE_COUNT", 0x1092, uintAnswer, staleCount),
	ask(queueInfo, "QUEUE_PROPERTIES", 0x1093, queueFlagsAnswer, knowQueueProperties),
	ask(queueInfo, "QUEUE_SIZE", 0x1094, uintAnswer, knowQueueSize).since(200),

	ask(eventInfo, "EVENT_COMMAND_QUEUE", 0x11D0, handleAnswer, knowQueue),
	ask(eventInfo, "EVENT_COMMAND_TYPE", 0x11D1, commandAnswer, knowCommandType),
	ask(eventInfo, "EVENT_REFERENCE_COUNT", 0x11D2, uintAnswer, staleCount),
	ask(eventInfo, "EVENT_COMMAND_EXECUTION_STATUS", 0x11D3, statusAnswer, knowStatus),
	ask(eventInfo, "EVENT_CONTEXT", 0x11D4, handleAnswer, knowContext),

	ask(programInfo, "PROGRAM_REFERENCE_COUNT", 0x1160, uintAnswer, staleCount),
	ask(programInfo, "PROGRAM_CONTEXT", 0x1161, handleAnswer, knowContext),
	ask(programInfo, "PROGRAM_NUM_DEVICES", 0x1162, uintAnswer, knowDeviceCount),
	ask(programInfo, "PROGRAM_SOURCE", 0x1164, stringAnswer, knowSource),
	ask(programInfo, "PROGRAM_NUM_KERNELS", 0x1167, sizeAnswer, onlyAuthorKnows),
	ask(programInfo, "PROGRAM_KERNEL_NAMES", 0x1168, namesAnswer, onlyAuthorKnows),
	ask(buildInfo, "PROGRAM_BUILD_STATUS", 0x1181, buildAnswer, knowBuildStatus),
	ask(buildInfo, "PROGRAM_BUILD_OPTIONS", 0x1182, stringAnswer, knowOptions),
	ask(buildInfo, "PROGRAM_BUILD_LOG", 0x1183, stringAnswer, knowLog),
	ask(buildInfo, "PROGRAM_BINARY_TYPE", 0x1184, binaryTypeAnswer, knowBinaryType),
}

func ask(function, name string, code uint64, t command.AnswerType, know func(*lower.Step, command.Subject) knowledge) question {
	return question{command.Question{Function: function, Name: name, Code: code, Type: t}, know}
}

func (q question) since(version int) question {
	q.Since = version
	return q
}

func questionNames() []string {
	names := make([]string, len(questions))
	for i, q := range questions {
		names[i] = q.Name
	}
	return names
}

// enumeration is a 32-bit type whose constants count up from first. An empty name leaves a gap.
func enumeration(first int, names ...string) command.AnswerType {
	t := command.AnswerType{Form: command.AsConstant, Size: 4}
	for i, name := range names {
		if name != "" {
			t.Names = append(t.Names, command.NamedNumber{Name: name, Value: uint64(uint32(first + i))})
		}
	}
	return t
}

// bitField is a mask whose lowest bits have the names.
func bitField(names ...string) command.AnswerType {
	t := command.AnswerType{Form: command.AsFlags, Size: 8}
	for bit, name := range names {
		t.Names = append(t.Names, command.NamedNumber{Name: name, Value: 1 << bit})
	}
	return t
}
