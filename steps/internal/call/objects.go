package call

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
)

// The statuses that can mean that the device lacks something.
const formatNotSupported, invalidValue = -10, -30

var typeOfKind = [...]Type{command.Buffer: Buffer, command.Image: Image, command.Host: Host, command.Mapping: Mapping, command.SVM: SVM}

func (l *Lowerer) newMemory(object *command.Object) *Handle {
	handle := l.newHandle(typeOfKind[object.Kind], strings.TrimPrefix(object.Name, "the mapping of "))
	handle.Object = object
	handle.Parent = l.objects[object.Parent]
	l.objects[object] = handle
	return handle
}

func (l *Lowerer) allocate(object *command.Object) {
	spare, evicted := l.spares.take(object)
	l.freeAll(evicted)
	if spare != nil {
		l.objects[object] = spare
		return
	}
	handle := l.newMemory(object)
	if object.Kind == command.Host {
		l.add(AllocateHost{Memory: handle})
		return
	}
	// A band's relay buffer is made in the middle of another command, whose row is not about it.
	_, own := l.current.Action.(command.Allocate)
	create := Invoke{Call: l.createCall(object), Timed: own}
	create.Makes = handle
	l.requireSupport(object, &create)
	l.add(create)
	if !l.takesEffect() {
		delete(l.objects, object)
		l.releaseNow(handle)
	} else if object.Flags.Any(device.UseHostPtr) && object.Backing != nil {
		l.add(Lend{Host: l.objects[object.Backing], Object: handle})
	}
}

// requireSupport skips the case if the device lacks the object's format, or flags that clplan has no name for.
func (l *Lowerer) requireSupport(object *command.Object, create *Invoke) {
	attempt := l.current.Attempt
	switch {
	case object.Kind != command.Image:
	case attempt == nil:
		l.add(RequireFormat{Image: object})
	case !slices.Contains(attempt.Codes, formatNotSupported):
		// Of two things that are wrong, a driver may name either.
		create.Excused = formatNotSupported
		create.Excuse = RequireFormat{Image: object}
	}
	unnamed := object.Flags &^ object.Inherited &^ (device.SVMAtomics<<1 - 1)
	if attempt == nil && unnamed != 0 && object.Kind != command.SVM {
		create.Excused = invalidValue
		create.Excuse = Skip{Reason: fmt.Sprintf("the driver does not take the flags %s", unnamed)}
	}
}

func (l *Lowerer) createCall(object *command.Object) Call {
	function := command.Allocate{Object: object}.Call()
	flags := memFlags(object.Flags &^ object.Inherited)
	size := Number(object.Size())
	host := null
	if object.Backing != nil {
		host = Address{Memory: l.objects[object.Backing]}
	}
	switch {
	case object.Kind == command.Image:
		order, channelType := FormatConstants(object.Format.Format)
		format := Struct{"cl_image_format", []Field{{"image_channel_order", 4, order}, {"image_channel_data_type", 4, channelType}}}
		return newCall(function, Context{}, flags, format, l.imageDescription(object), host, Status{})
	case object.IsUSM():
		return allocateUSMCall(object)
	case object.Kind == command.SVM:
		return Call{Function: function, Args: []Arg{Context{}, flags, size, Number(0)}, Since: 200}
	case object.Parent != nil:
		region := Struct{"cl_buffer_region", []Field{{"origin", 8, Number(object.Offset)}, {"size", 8, size}}}
		return newCall(function, l.objects[object.Parent], flags, Constant{"CL_BUFFER_CREATE_TYPE_REGION", 0x1220}, region, Status{})
	}
	return newCall(function, Context{}, flags, size, host, Status{})
}

func (l *Lowerer) imageDescription(image *command.Object) Struct {
	var height, depth, layers int64
	switch image.Type {
	case device.Image2D:
		height = image.Extent[1]
	case device.Image3D:
		height = image.Extent[1]
		depth = image.Extent[2]
	case device.Image2DArray:
		height = image.Extent[1]
		layers = image.Extent[2]
	case device.Image1DArray:
		layers = image.Extent[1]
	}
	var buffer Arg = Number(0)
	if image.Parent != nil {
		buffer = l.objects[image.Parent]
	}
	return Struct{"cl_image_desc", []Field{
		{"image_type", 4, imageTypeConstant(image.Type)},
		{"image_width", 8, Number(image.Extent[0])},
		{"image_height", 8, Number(height)},
		{"image_depth", 8, Number(depth)},
		{"image_array_size", 8, Number(layers)},
		{"image_row_pitch", 8, Number(image.Pitch[0])},
		{"image_slice_pitch", 8, Number(image.Pitch[1])},
		{"num_mip_levels", 4, Number(0)},
		{"num_samples", 4, Number(0)},
		{"buffer", 8, buffer},
	}}
}

var releaseFunctions = [Types]string{
	Buffer: "clReleaseMemObject", Image: "clReleaseMemObject", Queue: "clReleaseCommandQueue", Event: "clReleaseEvent", Sampler: "clReleaseSampler",
	Program: "clReleaseProgram",
}

// Release is the call that releases an OpenCL object, or frees SVM.
func Release(h *Handle) Call {
	if h.Type == Reference {
		return Call{Function: releaseFunctions[h.Parent.Type], Args: []Arg{h.Parent}, Ends: h}
	}
	if h.Type == SVM && h.Object.IsUSM() {
		return Call{Function: command.Release{Object: h.Object}.Call(), Args: []Arg{Context{}, h}, Ends: h}
	}
	if h.Type == SVM {
		return Call{Function: "clSVMFree", Args: []Arg{Context{}, h}, Ends: h, Void: true, Since: 200}
	}
	return Call{Function: releaseFunctions[h.Type], Args: []Arg{h}, Ends: h}
}

func (l *Lowerer) release(object *command.Object) {
	l.checkUndestroyed(object)
	handle := l.objects[object]
	if object.Kind == command.SVM {
		l.catchUp(nil)
	}
	if object.IsScratch() {
		l.freeAll(l.spares.keep(handle))
	} else if !l.releaseHandle(handle) {
		return
	}
	delete(l.objects, object)
}

// releaseHandle lowers a release command, and reports whether it takes effect. Only a plan's own release has a row.
func (l *Lowerer) releaseHandle(h *Handle) bool {
	if l.current.Row.Call == "" {
		l.free(h)
		return true
	}
	if !l.invoke(Release(h)) {
		return false
	}
	l.dropHandle(h)
	return true
}

// free is a release of clplan's own. It is put off while a user event is unset, since it would then be undefined.
func (l *Lowerer) free(h *Handle) {
	switch {
	case h.Type == Host:
		l.add(FreeHost{Memory: h})
		l.dropHandle(h)
	case len(l.unset) > 0:
		l.held = append(l.held, h)
	default:
		l.releaseNow(h)
	}
}

func (l *Lowerer) freeAll(handles []*Handle) {
	for _, h := range handles {
		l.free(h)
	}
}

func (l *Lowerer) releaseNow(h *Handle) {
	if h.Type == Program {
		l.add(ReleaseKernels{Program: h})
	}
	l.add(Invoke{Call: Release(h)})
	l.dropHandle(h)
}
