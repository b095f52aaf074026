package device

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/clplan/clplan/device/internal/cl"
)

// ImageType is one of the six kinds of image.
type ImageType int

// The kinds of image, in the order of their codes.
const (
	Image2D ImageType = iota
	Image3D
	Image2DArray
	Image1D
	Image1DArray
	Image1DBuffer
)

// ImageTypeNames lists the kinds of image as plans name them, by ImageType.
func ImageTypeNames() []string {
	return []string{"2d", "3d", "2d-array", "1d", "1d-array", "1d-buffer"}
}

func (t ImageType) String() string { return ImageTypeNames()[t] }

// Dimensions counts a pixel's coordinates. An array's layer is its last.
func (t ImageType) Dimensions() int { return [...]int{2, 3, 3, 1, 2, 1}[t] }

func (t ImageType) code() uintptr { return cl.MemObjectImage2D + uintptr(t) }

// ImageShape describes an image to create.
type ImageShape struct {
	Type   ImageType
	Format Format
	// Extent has a number for each of the type's dimensions. Pitch is that of rows and of slices, or 0.
	Extent [3]int64
	Pitch  [2]int64
	// Over is the buffer that holds the pixels, if one does.
	Over Memory
}

// imageDescription is a cl_image_desc.
type imageDescription struct {
	kind                         uint32
	width, height, depth, layers int64
	pitch                        [2]int64
	mipLevels, samples           uint32
	buffer                       uintptr
}

// CreateImage creates an image. With UseHostPtr, host must lie outside the Go heap.
func (c *Context) CreateImage(flags MemFlags, shape ImageShape, host []byte) (Memory, error) {
	codes := shape.Format.Codes()
	d := imageDescription{kind: uint32(shape.Type.code()), width: shape.Extent[0], pitch: shape.Pitch, buffer: shape.Over.handle}
	switch shape.Type {
	case Image2D:
		d.height = shape.Extent[1]
	case Image3D:
		d.height = shape.Extent[1]
		d.depth = shape.Extent[2]
	case Image2DArray:
		d.height = shape.Extent[1]
		d.layers = shape.Extent[2]
	case Image1DArray:
		d.layers = shape.Extent[1]
	}
	handle, err := create(cl.CreateImage, c.handle, uintptr(flags), uintptr(unsafe.Pointer(&codes)), uintptr(unsafe.Pointer(&d)), uintptr(first(host)))
	return Memory{handle: handle, image: true}, err
}

// PixelSize is the size in bytes that the driver gives an image's pixels.
func (m Memory) PixelSize() (int64, error) {
	size, err := query[uint64](cl.GetImageInfo, m.handle, cl.ImageElementSize)
	return int64(size), err
}

type formatQuery struct {
	kind   ImageType
	access MemFlags
}

// Formats lists the formats that every device has for a kind of image and the kernel access in flags.
func (c *Context) Formats(kind ImageType, flags MemFlags) ([]Format, error) {
	asked := formatQuery{kind, flags & (ReadOnly | WriteOnly)}
	if asked.access != ReadOnly && asked.access != WriteOnly {
		asked.access = ReadWrite
	}
	if formats, known := c.formats[asked]; known {
		return formats, nil
	}
	formats, err := c.commonFormats(asked)
	if err == nil {
		c.formats[asked] = formats
	}
	return formats, err
}

// commonFormats asks each device on its own, since a context lists the formats that any of its devices has.
func (c *Context) commonFormats(asked formatQuery) ([]Format, error) {
	common, err := c.listedFormats(asked)
	if err != nil || len(c.devices) == 1 {
		return common, err
	}
	for _, d := range c.devices {
		alone, err := Open(d)
		if err != nil {
			return nil, err
		}
		own, err := alone.listedFormats(asked)
		if err := errors.Join(err, alone.Release()); err != nil {
			return nil, err
		}
		common = slices.DeleteFunc(common, func(f Format) bool { return !slices.Contains(own, f) })
	}
	return common, nil
}

func (c *Context) listedFormats(asked formatQuery) ([]Format, error) {
	var count uint32
	err := call(cl.GetSupportedImageFormats, c.handle, uintptr(asked.access), asked.kind.code(), 0, 0, uintptr(unsafe.Pointer(&count)))
	if err != nil || count == 0 {
		return nil, err
	}
	codes := make([][2]uint32, count)
	err = call(cl.GetSupportedImageFormats, c.handle, uintptr(asked.access), asked.kind.code(), uintptr(count), uintptr(first(codes)), 0)
	formats := make([]Format, count)
	for i := range codes {
		formats[i] = formatOf(codes[i])
	}
	return formats, err
}
