package verbs

import (
	"fmt"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// The arguments that images and buffers share.
var (
	sizeArg     = syntax.Arg{Name: "size", Role: syntax.Size, Doc: "Its size in bytes, such as `4096` or `16MiB`.", Required: true}
	flagsArg    = syntax.Arg{Name: "flags", Role: syntax.Flags, Doc: "Memory flags, by name or as a raw bit mask. With `of`, flags that are left out are inherited from that buffer.", Choices: memFlagNames}
	hostArg     = syntax.Arg{Name: "host", Role: syntax.Backing, Doc: "Host memory for `USE_HOST_PTR` or `COPY_HOST_PTR`. Default: clplan supplies it."}
	initialData = dataArgWith("Its first contents, untimed. Default: those of `of` or `host`, else undefined.")
)

// createObject creates an image, a buffer or SVM. It reads the arguments host and data; the caller has read the others.
func createObject(s *lower.Step, object *command.Object) {
	if s.Has("host") && !s.Failed() {
		object.Backing = s.Object(s.Arg("host"), command.Host, command.Mapping)
		if !object.Flags.Any(hostPointerFlags) {
			s.RefuseAs(command.UnwantedPointer, s.Arg("host"), "host needs the flag USE_HOST_PTR or COPY_HOST_PTR")
		}
	}
	if !s.Failed() {
		readFlagBitSix(s, object)
	}
	if s.Failed() {
		return
	}
	judgeBacking(s, object)
	owner := object
	if object.Type == device.Image1DBuffer && object.Parent == nil {
		owner = command.Scratch(command.Buffer, max(object.Size(), 1))
		owner.Name = "the buffer of " + object.Name
		owner.Flags = object.Flags
		owner.Backing = object.Backing
		owner.Inherited = object.Inherited
		owner.Immutable = object.Immutable
		kept := kernelAccess | hostAccess
		if object.Immutable {
			kept |= device.ImmutableEXT
		}
		object.Flags &= kept
		object.Backing = nil
		object.Parent = owner
	}
	if object.Type == device.Image1DBuffer && !s.Failed() {
		requireAlignedHostMemory(s, object)
	}
	if owner.Parent == nil {
		requireRoom(s, owner)
	}
	supplies := owner.Flags.Any(hostPointerFlags) && owner.Backing == nil && owner.Parent == nil
	if supplies {
		supplyHostMemory(s, owner, object)
	}
	if owner != object {
		s.Emit(command.Row{}, command.Allocate{Object: owner})
		s.AddScratch(owner)
	}
	allocate := command.Allocate{Object: object}
	s.Emit(command.Row{Call: allocate.Call()}, allocate)
	if s.Has("data") && !supplies {
		s.Emit(command.Row{}, command.Store{To: object.Whole(), Data: s.Data(s.Arg("data"), object.Whole()), Queue: queueFor(s, object)})
	}
	if supplies && !owner.Flags.Any(device.UseHostPtr) && !s.Failed() {
		s.ReleaseScratch(owner.Backing) // The driver must have copied it by now.
	}
	s.DefineObject(object)
}

// queueFor is the queue for an object's first data. A view's data must follow what the plan has enqueued on its memory.
func queueFor(s *lower.Step, object *command.Object) *command.Queue {
	if s.Has("of") && object.Parent != nil {
		return s.Queue()
	}
	return s.PrivateQueue()
}

// supplyHostMemory hands the data over through the host pointer, as a program would.
func supplyHostMemory(s *lower.Step, owner, object *command.Object) {
	host := command.Scratch(command.Host, max(object.Footprint(), 1))
	host.Name = "the host memory of " + object.Name
	host.Untouched = s.ExpectedToFail()
	owner.Backing = host
	s.PrepareScratch(host)
	if s.Has("data") && !s.ExpectedToFail() {
		s.Emit(command.Row{}, command.Store{To: object.Whole().Shaped(host, 0, object.Pitch), Data: s.Data(s.Arg("data"), object.Whole())})
	}
}

// judgeBacking refuses host memory that does not suit the object.
func judgeBacking(s *lower.Step, object *command.Object) {
	host := object.Backing
	switch {
	case host == nil:
	case host.Kind == command.Mapping && (host.HasPixels() || object.Flags.Any(device.UseHostPtr)):
		s.Refuse(s.Arg("host"), "of mappings, only one of a buffer can be the host memory, and only for COPY_HOST_PTR")
	case host.Kind == command.Mapping && host.Of.Object.IsUSM():
		s.Refuse(s.Arg("host"), "%s is a mapping of USM, which only the CPU may use", host.Name)
	case host.Size() < object.Footprint():
		s.Refuse(s.Arg("host"), "%s has %d bytes, but %s needs %d", host.Name, host.Size(), object.Name, object.Footprint())
	case !host.Whole().AlignedTo(object.Unit()):
		s.Refuse(s.Arg("host"), "host memory for %s must start at a multiple of its pixel size, %d bytes", object.Name, object.Unit())
	}
}

// requireAlignedHostMemory skips the case if the device need not take the host memory under a 1d-buffer image.
func requireAlignedHostMemory(s *lower.Step, image *command.Object) {
	root, _ := image.Root()
	alignment := largestOnAnyDevice(s, "image_base_address_alignment") * image.Unit()
	if alignment > 0 && root.Flags.Any(device.UseHostPtr) && !root.Whole().AlignedTo(alignment) {
		s.SkipUnlessExpected(fmt.Sprintf("the host memory of an image's buffer must start at a multiple of %d bytes on this device, and that of %s does not", alignment, image.Name))
	}
}

// makeViewOf reads the flags of a view of a buffer, which inherits those left out and can only narrow them.
func makeViewOf(s *lower.Step, parent, view *command.Object) {
	v := s.Arg("flags")
	given := readMemFlags(s, v, kernelAccess|hostAccess|device.ImmutableEXT)
	for _, set := range []device.MemFlags{kernelAccess, hostAccess} {
		own := given & set
		theirs := parent.Flags & set
		if own == 0 {
			view.Inherited |= theirs
		} else if own != theirs && own != device.HostNoAccess && theirs&^device.ReadWrite != 0 {
			s.RefuseAs(command.WiderAccess, v, "%s is %s, so a view of it cannot be %s", parent.Name, theirs, own)
		}
	}
	view.Parent = parent
	view.Flags = given | view.Inherited
}

// largestOnAnyDevice is the largest answer to a query over the context's devices.
func largestOnAnyDevice(s *lower.Step, query string) (most int64) {
	for _, d := range s.Devices {
		most = max(most, d.Properties.Numbers[query])
	}
	return most
}

// requireRoom skips the case unless every device can hold the object beside the others.
func requireRoom(s *lower.Step, object *command.Object) {
	_, total := s.Model.Allocated()
	total += object.Size()
	for _, d := range s.Devices {
		limits := d.Properties.Numbers
		switch {
		case object.Size() > limits["max_mem_alloc_size"]:
			s.SkipUnlessExpected(fmt.Sprintf("%s needs %d bytes, and the device allocates at most %d", object.Name, object.Size(), limits["max_mem_alloc_size"]))
		case total > limits["global_mem_size"]:
			s.SkipUnlessExpected(fmt.Sprintf("the objects need %d bytes together, and the device has %d", total, limits["global_mem_size"]))
		}
	}
}

// linearObject reads the name and the size of an object that counts in bytes.
func linearObject(s *lower.Step, kind command.Kind, size int64) *command.Object {
	object := command.Scratch(kind, size)
	object.Name = s.NewName(lower.ObjectName, s.Arg("name"))
	object.Extent = s.Extent(object, s.Arg("size"), object.Extent)
	return object
}

func nameArg(kind syntax.Kind) syntax.Arg {
	return syntax.Arg{Name: "name", Doc: "What later steps call it.", Required: true, Role: syntax.Makes, Kind: kind}
}

// dataArgWith is the argument data, with another description.
func dataArgWith(doc string) syntax.Arg {
	arg := lower.DataArg
	arg.Doc = doc
	return arg
}
