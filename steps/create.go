package steps

import (
	"fmt"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
)

// The arguments that images and buffers share.
var (
	nameArg     = arg{name: "name", doc: "What later steps call it.", required: true}
	flagsArg    = arg{name: "flags", doc: "Memory flags, by name or as a raw bit mask.", choices: device.MemFlagNames()}
	hostArg     = arg{name: "host", doc: "Host memory for `USE_HOST_PTR` or `COPY_HOST_PTR`. Default: clplan supplies it."}
	initialData = arg{name: "data", doc: "Its first contents, untimed. Default: those of `host`, else undefined.", choices: dataArg.choices, fields: dataArg.fields}
)

// createMemory creates an image or a buffer whose name, extent and format are set.
func (s *step) createMemory(object *command.Object, call string) {
	object.Flags = s.memFlags(s.arg("flags"))
	takesHost := object.Flags.Any(device.UseHostPtr | device.CopyHostPtr)
	if s.has("host") {
		if object.Backing = s.object(s.arg("host"), command.Host); !takesHost && !s.failed {
			s.refuse(s.arg("host"), "host needs the flag USE_HOST_PTR or COPY_HOST_PTR")
		}
	}
	if s.failed {
		return
	}
	s.judgeBacking(object)
	s.requireRoom(object)
	row := command.Row{Call: call}
	if takesHost && object.Backing == nil {
		s.createOverOwnMemory(object, row)
	} else {
		s.emit(row, command.Allocate{Object: object})
		if s.has("data") {
			s.emit(command.Row{}, command.Store{To: object.Whole(), Data: s.data(s.arg("data"), object.Whole()), Queue: s.privateQueue()})
		}
	}
	s.defineObject(object)
}

// createOverOwnMemory hands the data over through the host pointer, as a program would.
func (s *step) createOverOwnMemory(object *command.Object, row command.Row) {
	object.Backing = command.Scratch(command.Host, object.Size())
	object.Backing.Name = "the host memory of " + object.Name
	s.requireHostRoom(object.Backing)
	s.emit(command.Row{}, command.Allocate{Object: object.Backing})
	if s.has("data") {
		s.emit(command.Row{}, command.Store{To: object.Backing.Whole(), Data: s.data(s.arg("data"), object.Whole())})
	}
	s.emit(row, command.Allocate{Object: object})
	s.define(definition{name: name{backingName, object.Name}, object: object.Backing})
}

func (s *step) judgeBacking(object *command.Object) {
	switch host := object.Backing; {
	case host == nil:
	case host.Size() < object.Size():
		s.refuse(s.arg("host"), "%s has %d bytes, but %s needs %d", host.Name, host.Size(), object.Name, object.Size())
	case !host.Whole().AlignedTo(object.Unit()):
		s.refuse(s.arg("host"), "host memory for %s must start at a multiple of its pixel size, %d bytes", object.Name, object.Unit())
	}
}

// requireRoom skips the case unless every device can hold the object beside the others.
func (s *step) requireRoom(object *command.Object) {
	_, total := s.model.Allocated()
	total += object.Size()
	for _, d := range s.devices {
		limits := d.Properties.Numbers
		switch {
		case object.Size() > limits["max_mem_alloc_size"]:
			s.skip(fmt.Sprintf("%s needs %d bytes, and the device allocates at most %d", object.Name, object.Size(), limits["max_mem_alloc_size"]))
		case total > limits["global_mem_size"]:
			s.skip(fmt.Sprintf("the objects need %d bytes together, and the device has %d", total, limits["global_mem_size"]))
		case object.Flags.Any(device.UsePersistentMemAMD) && !strings.Contains(d.PlatformVendor, "Advanced Micro Devices"):
			s.skip("USE_PERSISTENT_MEM_AMD needs AMD's driver; others reject it or ignore it")
		}
	}
}
