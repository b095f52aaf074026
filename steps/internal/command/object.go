package command

import (
	"cmp"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/pixel"
)

// Kind is where an object lives.
type Kind int

// The kinds of objects.
const (
	Buffer Kind = iota
	Image
	Host
	Mapping
	SVM
)

func (k Kind) String() string {
	return [...]string{"a buffer", "an image", "host memory", "a mapping", "SVM or USM"}[k]
}

// Object is memory that commands act on.
type Object struct {
	// Name is empty for clplan's own scratch memory, which may be reused.
	Name string
	Kind Kind
	// Extent is in pixels where there is a Format, and otherwise in bytes along the first axis.
	Extent [3]int64
	Format pixel.Format
	Type   device.ImageType
	// Pitch is that of an image's rows and slices in its host memory or buffer, with 0 for tightly packed.
	Pitch [2]int64
	// Flags are in effect, and Inherited are those of them that come from the Parent.
	Flags, Inherited device.MemFlags
	// Immutable is set where bit 6 of the flags, its own or its Parent's, means IMMUTABLE_EXT.
	Immutable bool
	// Backing is the host memory given with USE_HOST_PTR or COPY_HOST_PTR.
	Backing *Object
	// A sub-buffer, or an image over a buffer, starts Offset bytes into its Parent.
	Parent *Object
	Offset int64

	// USM is set on an object of the kind SVM that is USM. Unless that is HostUSM, it belongs to Device.
	USM    USMKind
	Device int

	// Host memory starts Misalign bytes past a multiple of Align.
	Align, Misalign int64
	Untouched       bool

	// A mapping shows the place Of.
	Of     Place
	Access device.MapFlags
}

// Scratch returns a nameless buffer or piece of host memory.
func Scratch(kind Kind, size int64) *Object { return &Object{Kind: kind, Extent: [3]int64{size, 1, 1}} }

// IsScratch reports whether any other scratch object of its kind and size could stand in for the object.
func (o *Object) IsScratch() bool { return *o == *Scratch(o.Kind, o.Extent[0]) }

// OnHost reports whether the CPU can touch the object directly.
func (o *Object) OnHost() bool { return o.Kind == Host || o.Kind == Mapping }

// HasPixels reports whether the object is an image or a mapping of one.
func (o *Object) HasPixels() bool { return o.Format.Size != 0 }

// HasLayers reports whether the object's rows are the layers of a 1D array, which lie a slice pitch apart.
func (o *Object) HasLayers() bool { return o.Type == device.Image1DArray }

// KernelType is an image's type in OpenCL C.
func (o *Object) KernelType() string {
	name := "image" + strings.ReplaceAll(o.Type.String(), "-", "_")
	if o.Format.IsDepth() {
		name += "_depth"
	}
	return name + "_t"
}

// Unit is the size in bytes of what Extent counts.
func (o *Object) Unit() int64 { return max(o.Format.Size, 1) }

// Size is the object's size in bytes, tightly packed.
func (o *Object) Size() int64 { return o.Whole().Size() }

// Footprint is the bytes that the object takes at its pitches, the last row's padding included.
func (o *Object) Footprint() int64 {
	_, slice := strides(o.Pitch, o.Extent[0]*o.Unit(), o.Extent[1], o.HasLayers())
	return slice * o.Extent[2]
}

// strides works out the distances between rows and between slices, as OpenCL does for a pitch of 0.
func strides(pitch [2]int64, width, rows int64, layers bool) (row, slice int64) {
	if layers {
		pitch = [2]int64{cmp.Or(pitch[1], pitch[0])}
	}
	row = cmp.Or(pitch[0], width)
	return row, cmp.Or(pitch[1], row*rows)
}

// Root is the object whose memory this one is a view of, and where in it the view starts.
func (o *Object) Root() (root *Object, offset int64) {
	for ; o.Parent != nil; o = o.Parent {
		offset += o.Offset
	}
	return o, offset
}

// Whole is all of the object.
func (o *Object) Whole() Place { return Place{Object: o, Box: device.Box{Region: o.Extent}} }

// Stretch is size bytes of an object that has no pixels.
func (o *Object) Stretch(offset, size int64) Place {
	return Place{Object: o, Box: device.Box{Origin: [3]int64{offset}, Region: [3]int64{size, 1, 1}}}
}

// Aliases reports whether two objects are views, in part or whole, of the same bytes.
func (o *Object) Aliases(other *Object) bool {
	root, start := o.Root()
	otherRoot, otherStart := other.Root()
	return root == otherRoot && start < otherStart+other.Footprint() && otherStart < start+o.Footprint()
}

// HostMayRead reports whether reads and read mappings are allowed under the flags.
func HostMayRead(flags device.MemFlags) bool {
	return !flags.Any(device.HostWriteOnly | device.HostNoAccess)
}

// HostMayWrite reports whether writes and write mappings are allowed under the flags.
func HostMayWrite(flags device.MemFlags) bool {
	return !flags.Any(device.HostReadOnly | device.HostNoAccess)
}

// Lender is the host memory that a mapping must lie in, if OpenCL promises one.
func (o *Object) Lender() *Object {
	root, _ := o.Of.Object.Root()
	if !root.Flags.Any(device.UseHostPtr) || root.Kind != o.Of.Object.Kind {
		return nil
	}
	return root.Backing
}
