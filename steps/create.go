package steps

import (
	"fmt"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
)

// The arguments that images and buffers share.
var (
	nameArg     = arg{name: "name", doc: "What later steps call it.", required: true}
	flagsArg    = arg{name: "flags", doc: "Memory flags, by name or as a raw bit mask. With `of`, those left out are inherited.", choices: memFlagNames}
	hostArg     = arg{name: "host", doc: "Host memory for `USE_HOST_PTR` or `COPY_HOST_PTR`. Default: clplan supplies it."}
	initialData = arg{name: "data", doc: "Its first contents, untimed. Default: those of `of` or `host`, else undefined.", choices: dataArg.choices, fields: dataArg.fields}
)

// create creates an image, a buffer or SVM that is described but for its host memory.
func (s *step) create(object *command.Object) {
	if s.has("host") && !s.failed {
		if object.Backing = s.object(s.arg("host"), command.Host, command.Mapping); !object.Flags.Any(hostPointerFlags) {
			s.invalid(s.arg("host"), "host needs the flag USE_HOST_PTR or COPY_HOST_PTR")
		}
	}
	if !s.failed {
		s.readSharedFlag(object)
	}
	if s.failed {
		return
	}
	s.judgeBacking(object)
	owner := object
	if object.Type == device.Image1DBuffer && object.Parent == nil {
		owner = command.Scratch(command.Buffer, max(object.Size(), 1))
		owner.Name, owner.Flags, owner.Backing = "the buffer of "+object.Name, object.Flags, object.Backing
		owner.Inherited = object.Inherited
		owner.Immutable = object.Immutable
		kept := kernelAccess | hostAccess
		if object.Immutable {
			kept |= device.ImmutableEXT
		}
		object.Flags, object.Backing, object.Parent = object.Flags&kept, nil, owner
	}
	if object.Type == device.Image1DBuffer && !s.failed {
		s.requireAlignedHostMemory(object)
	}
	if owner.Parent == nil {
		s.requireRoom(owner)
	}
	supplies := owner.Flags.Any(hostPointerFlags) && owner.Backing == nil && owner.Parent == nil
	if supplies {
		s.supplyHostMemory(owner, object)
	}
	if owner != object {
		s.emit(command.Row{}, command.Allocate{Object: owner})
		s.scratches = append(s.scratches, owner)
	}
	allocate := command.Allocate{Object: object}
	s.emit(command.Row{Call: allocate.Call()}, allocate)
	if s.has("data") && !supplies {
		s.emit(command.Row{}, command.Store{To: object.Whole(), Data: s.data(s.arg("data"), object.Whole()), Queue: s.queueFor(object)})
	}
	if supplies && !owner.Flags.Any(device.UseHostPtr) && !s.failed {
		s.release(owner.Backing) // the driver has copied it, or is wrong
		s.scratches = s.scratches[1:]
	}
	s.define(definition{name: name{objectName, object.Name}, object: object, supplied: s.scratches})
}

// queueFor is where an object's first data goes: a view's follows what the plan has enqueued on its memory.
func (s *step) queueFor(object *command.Object) *command.Queue {
	if s.has("of") && object.Parent != nil {
		return s.queue()
	}
	return s.privateQueue()
}

// supplyHostMemory hands the data over through the host pointer, as a program would.
func (s *step) supplyHostMemory(owner, object *command.Object) {
	host := command.Scratch(command.Host, max(object.Footprint(), 1))
	host.Name, host.Untouched, owner.Backing = "the host memory of "+object.Name, s.doomed(), host
	if s.prepareScratch(host); s.has("data") && !s.doomed() {
		s.emit(command.Row{}, command.Store{To: object.Whole().Shaped(host, 0, object.Pitch), Data: s.data(s.arg("data"), object.Whole())})
	}
}

func (s *step) judgeBacking(object *command.Object) {
	switch host := object.Backing; {
	case host == nil:
	case host.Kind == command.Mapping && (host.HasPixels() || object.Flags.Any(device.UseHostPtr)):
		s.refuse(s.arg("host"), "of mappings, only one of a buffer can be the host memory, and only for COPY_HOST_PTR")
	case host.Size() < object.Footprint():
		s.refuse(s.arg("host"), "%s has %d bytes, but %s needs %d", host.Name, host.Size(), object.Name, object.Footprint())
	case !host.Whole().AlignedTo(object.Unit()):
		s.refuse(s.arg("host"), "host memory for %s must start at a multiple of its pixel size, %d bytes", object.Name, object.Unit())
	}
}

// requireAlignedHostMemory skips the case if the device need not take the host memory under a 1d-buffer image.
func (s *step) requireAlignedHostMemory(image *command.Object) {
	root, _ := image.Root()
	alignment := s.largest("image_base_address_alignment") * image.Unit()
	if alignment > 0 && root.Flags.Any(device.UseHostPtr) && !root.Whole().AlignedTo(alignment) {
		s.skip(fmt.Sprintf("the host memory of an image's buffer must start at a multiple of %d bytes on this device, and that of %s does not", alignment, image.Name))
	}
}

// viewOf reads the flags of a view of a buffer, which inherits those left out and can only narrow them.
func (s *step) viewOf(parent, view *command.Object) {
	v := s.arg("flags")
	given := s.memFlags(v, kernelAccess|hostAccess|device.ImmutableEXT)
	for _, set := range []device.MemFlags{kernelAccess, hostAccess} {
		own, theirs := given&set, parent.Flags&set
		if own == 0 {
			view.Inherited |= theirs
		} else if own != theirs && own != device.HostNoAccess && theirs&^device.ReadWrite != 0 {
			s.invalid(v, "%s is %s, so a view of it cannot be %s", parent.Name, theirs, own)
		}
	}
	view.Parent, view.Flags = parent, given|view.Inherited
}

// largest is the largest answer to a query over the context's devices.
func (s *step) largest(query string) (most int64) {
	for _, d := range s.devices {
		most = max(most, d.Properties.Numbers[query])
	}
	return most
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
		}
	}
}
